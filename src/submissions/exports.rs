//! The names that course sites give to the files that they export.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::catalog::{Catalog, key, words};
use super::placement::Placement;
use crate::report::Author;
use crate::units::local_time::LocalTime;

pub struct Export {
    pub name: &'static str,
    /// Reads one part of a path, given the part above it.
    read: fn(&str, &str) -> Option<Placement>,
}

/// From the most distinctive to the least.
pub const EXPORTS: [Export; 6] = [
    Export { name: "Moodle export", read: moodle },
    Export { name: "Blackboard export", read: blackboard },
    Export { name: "Autolab export", read: autolab },
    Export { name: "Canvas quiz export", read: canvas_quiz },
    Export { name: "Canvas export", read: canvas },
    Export { name: "GitHub Classroom clone", read: classroom },
];

static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+?)_([0-9]+)_assignsubmission_[a-z]+(?:_(.*))?$"));
static BLACKBOARD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(.+)_([^_]+)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(?:_(.+)|\.txt)$"));
static CANVAS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(LATE_)?(anon_[0-9A-Za-z]+)|([^A-Z ]*?)_(LATE_|late_)?([1-9][0-9]*))_(?:([1-9][0-9]*)_(.+)|(?:text|link)\.html)$",
    )
});
static CANVAS_QUIZ: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^([^A-Z ]*?)([0-9]+)_(question_[0-9]+)_([0-9]+)_(.+)$"));
static AUTOLAB: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([^@ ]+@[^_ ]+)_([0-9]{1,3})_(.+)$"));
static RESUBMISSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+)-[0-9]+(\.[0-9A-Za-z+]+)$"));

impl Export {
    /// `top` is the name of the folder or zip that `parts` lie in.
    pub fn place(&self, top: &str, parts: &[String]) -> Option<Placement> {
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

fn moodle(part: &str, _: &str) -> Option<Placement> {
    let found = fields(&MOODLE, part)?;
    // A team's number is its group's id, which is also some stranger's participant id.
    // Older sites write `Team 1-Jane Doe`, with the participant's.
    let has_member = found[1].split_once('-').is_some_and(|(_, rest)| rest.contains(' '));
    let id = (has_member || !is_named_as_a_team(&found[1])).then(|| found[2].to_owned());
    Some(Placement {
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
        ..Placement::default()
    })
}

fn blackboard(part: &str, _: &str) -> Option<Placement> {
    let found = fields(&BLACKBOARD, part)?;
    let login = Some(found[2].to_owned());
    Some(Placement {
        author: Author {
            name: found[2].to_owned(),
            login: login.clone(),
            id: login,
            ..Author::default()
        },
        context: vec![found[1].to_owned()],
        upload: found[3].to_owned(),
        time: LocalTime::strptime("%Y-%m-%d-%H-%M-%S", &found[3]).ok(),
        inner: found.get(4).map(|name| name.as_str().to_owned()).into_iter().collect(),
        is_receipt: found.get(4).is_none(),
        ..Placement::default()
    })
}

/// Restores logins with an underscore, as in `Lab 1_j_doe`. The assignment's title is the start that
/// every file shares, and the rest is the login.
pub fn fix_blackboard_logins(places: &mut [Option<Placement>], catalog: &Catalog) {
    let is_blackboards =
        |place: &&mut Placement| !place.upload.is_empty() && place.author.login.is_some();
    let mut own: Vec<&mut Placement> = places.iter_mut().flatten().filter(is_blackboards).collect();
    let Some(first) = own.first().map(|place| format!("{}_", place.context[0])) else { return };
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    let Some(title) = starts
        .find(|start| own.iter().all(|place| format!("{}_", place.context[0]).starts_with(start)))
    else {
        return;
    };
    for place in &mut own {
        let rest = place.context[0].get(title.len()..).unwrap_or_default();
        // `Lab_1` and `Lab_sum` are other assignments.
        if rest.starts_with(char::is_alphabetic) && catalog.named(rest).is_none() {
            let login = format!("{rest}_{}", place.author.name);
            place.author = Author {
                name: login.clone(),
                id: Some(login.clone()),
                login: Some(login),
                ..Author::default()
            };
        }
    }
}

/// Whether the names fit Canvas's form by chance: `lab_3_1001_sum.py` and `lab_3_1002_sum.py` are
/// two students' files, and not user 3's.
pub fn only_looks_like_canvas(sources: &[Placement]) -> bool {
    let names: BTreeSet<&[String]> = sources.iter().map(|place| &place.inner[..]).collect();
    names.len() < sources.len()
        && sources.iter().all(|place| place.file_id > 0 && place.author == sources[0].author)
}

fn canvas(part: &str, _: &str) -> Option<Placement> {
    let found = fields(&CANVAS, part)?;
    let text = |group: usize| found.get(group).map(|text| text.as_str().to_owned());
    let name = text(2).or(text(3).filter(|name| !name.is_empty())).or(text(5))?;
    let mut place = from_canvas(name, text(5), text(6), text(7));
    place.is_late = text(1).or(text(4)).is_some();

    // With a third number, the first may end a group's name, as in `team_7_101_9001_sum.c`.
    let third = found.get(7).and_then(|file| file.as_str().split_once('_'));
    if let (Some((file_id, file)), Some(first), false) = (third, text(5), place.is_late)
        && let Ok(third) = file_id.parse::<u64>()
    {
        let is_team = is_named_as_a_team(&place.author.name);
        // A user's id is seldom so short, and a file's seldom so low; if both are, nobody can tell.
        if is_team || (first.len() <= 2 && third > place.file_id) {
            let name = format!("{}_{first}", place.author.name);
            let id = if is_team { text(6) } else { None };
            return Some(from_canvas(name, id, Some(file_id.to_owned()), Some(file.to_owned())));
        }
    }
    Some(place)
}

/// Reads `doe_jane101_question_7_9001_sum.c`, where the user's id follows the name directly.
fn canvas_quiz(part: &str, _: &str) -> Option<Placement> {
    let found = fields(&CANVAS_QUIZ, part)?;
    let text = |group: usize| Some(found[group].to_owned());
    // In `student_1101`, the name has digits of its own.
    let (name, id) = if found[1].ends_with(char::is_alphabetic) {
        (found[1].to_owned(), text(2))
    } else {
        (format!("{}{}", &found[1], &found[2]), None)
    };
    Some(Placement {
        context: vec![found[3].to_owned()],
        ..from_canvas(name, id, text(4), text(5))
    })
}

fn from_canvas(
    name: String,
    id: Option<String>,
    file_id: Option<String>,
    file: Option<String>,
) -> Placement {
    Placement {
        author: Author { name, id: id.clone(), canvas_id: id, ..Author::default() },
        file_id: file_id.and_then(|id| id.parse().ok()).unwrap_or_default(),
        inner: file.into_iter().collect(),
        ..Placement::default()
    }
}

fn is_named_as_a_team(name: &str) -> bool {
    const TEAM: [&str; 7] = ["team", "group", "groupe", "gruppe", "grupo", "equipo", "équipe"];
    words(name).into_iter().any(|word| TEAM.contains(&key(&name[word]).as_str()))
}

/// Reads `ADDRESS_VERSION_handin.c`.
fn autolab(part: &str, _: &str) -> Option<Placement> {
    let found = fields(&AUTOLAB, part)?;
    let email = found[1].to_owned();
    Some(Placement {
        author: Author { name: email.clone(), email: Some(email), ..Author::default() },
        upload: found[2].to_owned(),
        inner: vec![found[3].to_owned()],
        ..Placement::default()
    })
}

/// The name that the author gave: Canvas renames a second `util.h` to `util-1.h`.
pub fn before_resubmission(name: &str) -> Option<String> {
    RESUBMISSION.captures(name).map(|found| format!("{}{}", &found[1], &found[2]))
}

fn classroom(part: &str, parent: &str) -> Option<Placement> {
    let slug = parent.trim_end_matches(".zip").strip_suffix("-submissions")?;
    let login = part
        .strip_prefix(slug)?
        .strip_prefix('-')
        .filter(|login| !login.is_empty() && !login.contains('.'))?;
    Some(Placement {
        author: Author {
            name: login.to_owned(),
            login: Some(login.to_owned()),
            ..Author::default()
        },
        context: vec![slug.to_owned()],
        ..Placement::default()
    })
}

/// Splits a site's file name. Each has an underscore, so other names need no pattern compiled.
fn fields<'a>(name: &LazyLock<Regex>, part: &'a str) -> Option<Captures<'a>> {
    if part.contains('_') { name.captures(part) } else { None }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}
