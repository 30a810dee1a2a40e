//! The names that course sites give to the files that they export.

use std::sync::LazyLock;

use regex::Regex;

use super::places::Place;
use crate::report::Author;

pub struct Export {
    pub name: &'static str,
    /// Reads one part of a path, given the part above it.
    read: fn(&str, &str) -> Option<Place>,
}

/// From the most distinctive to the least.
pub const EXPORTS: [Export; 4] = [
    Export { name: "Moodle export", read: moodle },
    Export { name: "Blackboard export", read: blackboard },
    Export { name: "Canvas export", read: canvas },
    Export { name: "GitHub Classroom clone", read: classroom },
];

static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"^(.+?)_([0-9]+)_assignsubmission_[a-z]+(?:_(.*))?$",
        r"^(.+)_([^_]+)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(?:_(.+)|\.txt)$",
        r"^(?:(LATE_)?(anon_[0-9A-Za-z]+)|([^A-Z ]*?)_(LATE_|late_)?([1-9][0-9]*))_(?:([1-9][0-9]*)_(.+)|(?:text|link)\.html)$",
        r"^(.+)-[0-9]+(\.[0-9A-Za-z+]+)$",
    ]
    .map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
});

impl Export {
    /// `top` is the name of the folder or zip that `parts` lie in.
    pub fn place(&self, top: &str, parts: &[String]) -> Option<Place> {
        let parents = std::iter::once(top).chain(parts.iter().map(String::as_str));
        let (index, mut place) = parents
            .zip(parts)
            .enumerate()
            .find_map(|(index, (parent, part))| Some((index, (self.read)(part, parent)?)))?;
        place.context.extend(parts[..index].iter().rev().cloned());
        place.inner.extend(parts[index + 1..].iter().cloned());
        Some(place)
    }
}

fn moodle(part: &str, _: &str) -> Option<Place> {
    let found = PATTERNS[0].captures(part)?;
    let id = Some(found[2].to_owned());
    Some(Place {
        author: Author {
            name: found[1].to_owned(),
            moodle_id: id.clone(),
            id,
            ..Author::default()
        },
        inner: found
            .get(3)
            .filter(|name| !name.is_empty())
            .map(|name| name.as_str().to_owned())
            .into_iter()
            .collect(),
        ..Place::default()
    })
}

fn blackboard(part: &str, _: &str) -> Option<Place> {
    let found = PATTERNS[1].captures(part)?;
    let login = Some(found[2].to_owned());
    Some(Place {
        author: Author {
            name: found[2].to_owned(),
            login: login.clone(),
            id: login,
            ..Author::default()
        },
        context: vec![found[1].to_owned()],
        upload: found[3].to_owned(),
        inner: found.get(4).map(|name| name.as_str().to_owned()).into_iter().collect(),
        is_receipt: found.get(4).is_none(),
        ..Place::default()
    })
}

fn canvas(part: &str, _: &str) -> Option<Place> {
    let found = PATTERNS[2].captures(part)?;
    let text = |group: usize| found.get(group).map(|text| text.as_str().to_owned());
    let name = text(2).or(text(3).filter(|name| !name.is_empty())).or(text(5))?;
    Some(Place {
        author: Author { name, id: text(5), canvas_id: text(5), ..Author::default() },
        file_id: text(6).and_then(|id| id.parse().ok()).unwrap_or_default(),
        is_late: text(1).or(text(4)).is_some(),
        inner: text(7).into_iter().collect(),
        ..Place::default()
    })
}

/// Canvas names a second `util.h` `util-1.h`, which its author's `#include` would miss.
pub fn before_resubmission(name: &str) -> Option<String> {
    PATTERNS[3].captures(name).map(|found| format!("{}{}", &found[1], &found[2]))
}

fn classroom(part: &str, parent: &str) -> Option<Place> {
    let slug = parent.trim_end_matches(".zip").strip_suffix("-submissions")?;
    let login = part
        .strip_prefix(slug)?
        .strip_prefix('-')
        .filter(|login| !login.is_empty() && !login.contains('.'))?;
    Some(Place {
        author: Author {
            name: login.to_owned(),
            login: Some(login.to_owned()),
            ..Author::default()
        },
        context: vec![slug.to_owned()],
        ..Place::default()
    })
}
