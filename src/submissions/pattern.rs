//! `--pattern`: a glob with `{author}` and the like in it.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use regex::{Regex, RegexBuilder};

use super::item::Item;
use super::placement::Placement;
use crate::report::Author;
use crate::units::contest_time::Moment;

const FIELDS: [&str; 5] = ["author", "id", "problem", "attempt", "time"];

#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    /// With `{problem}` left open.
    regex: String,
}

pub struct Matcher {
    /// The first takes only a known name for the problem, so `a_b_sum` splits where it should.
    regexes: Vec<Regex>,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut regex, mut rest) =
            (String::new(), text.trim_start_matches("./").trim_end_matches('/'));
        while let Some(c) = rest.chars().next() {
            let wildcards =
                [("**/", "(?:.*/)?"), ("**", ".*"), ("*", "[^/]*"), ("?", "[^/]"), ("\\", "/")];
            let (length, piece) = if c == '{' {
                let field = rest[1..]
                    .split_once('}')
                    .map(|(field, _)| field)
                    .filter(|field| FIELDS.contains(field));
                let field = field
                    .ok_or("the fields are {author}, {id}, {problem}, {attempt} and {time}")?;
                let body = if field == "problem" { "{problem}" } else { "[^/]+?" };
                let name = format!("(?P<{field}>");
                (
                    field.len() + 2,
                    if regex.contains(&name) {
                        "[^/]+?".to_owned()
                    } else {
                        format!("{name}{body})")
                    },
                )
            } else if let Some((glob, piece)) =
                wildcards.iter().find(|(glob, _)| rest.starts_with(glob))
            {
                (glob.len(), (*piece).to_owned())
            } else {
                (c.len_utf8(), regex::escape(&c.to_string()))
            };
            regex += &piece;
            rest = &rest[length..];
        }
        Ok(Self { text: text.to_owned(), regex })
    }
}

impl Pattern {
    pub fn matcher<'a>(
        &self,
        problems: impl Iterator<Item = &'a String>,
    ) -> Result<Matcher, regex::Error> {
        let known: Vec<String> = problems.map(|name| regex::escape(name)).collect();
        let build = |problem: &str| {
            let regex = self.regex.replace("{problem}", problem);
            // It may stop at a folder.
            RegexBuilder::new(&format!("^(?:{regex})(?:/.*)?$")).case_insensitive(true).build()
        };
        Ok(Matcher { regexes: vec![build(&known.join("|"))?, build("[^/]+?")?] })
    }
}

impl Matcher {
    /// The pattern may leave out folders at the top: equally many for every file, and the same
    /// ones for all of an author's. Otherwise `a/src/` and `b/src/` would be one person's.
    pub fn place_all(&self, items: &[Item], everyone: &str) -> Vec<Option<Placement>> {
        let least_skipped = |regex: &Regex| {
            let skipped = |Item { parts, .. }: &Item| {
                (0..parts.len()).find(|depth| regex.is_match(&parts[*depth..].join("/")))
            };
            items.iter().filter(|item| item.kind.is_work()).filter_map(skipped).min()
        };
        let depth = self.regexes.iter().find_map(least_skipped).unwrap_or(0);
        let places: Vec<Option<Placement>> = items
            .iter()
            .map(|item| {
                self.place(item.parts.get(depth..).filter(|parts| !parts.is_empty())?, everyone)
            })
            .collect();
        let mut ways: BTreeMap<Author, BTreeSet<&[String]>> = BTreeMap::new();
        for (item, place) in items.iter().zip(&places).filter(|(item, _)| item.kind.is_work()) {
            place.iter().for_each(|place| {
                _ = ways.entry(place.author.clone()).or_default().insert(&item.parts[..depth])
            });
        }
        let is_one_person = |place: &Placement| {
            place.author.name == everyone
                || ways.get(&place.author).is_none_or(|ways| ways.len() == 1)
        };
        places.into_iter().map(|place| place.filter(is_one_person)).collect()
    }

    /// With no field for the author, everything is `everyone`'s.
    fn place(&self, parts: &[String], everyone: &str) -> Option<Placement> {
        let path = parts.join("/");
        let found = self.regexes.iter().find_map(|regex| regex.captures(&path))?;
        let field = |name: &str| found.name(name).map(|text| text.as_str().to_owned());
        // What lies below the author's own part of the path is the author's to name.
        let who = found.name("author").or(found.name("id"));
        let first_inner =
            who.map_or(0, |who| path[..who.end()].matches('/').count() + 1).min(parts.len() - 1);
        let place = Placement {
            author: Author {
                name: field("author").or(field("id")).unwrap_or_else(|| everyone.to_owned()),
                id: field("id"),
                ..Author::default()
            },
            stated_problem: field("problem"),
            upload: field("attempt").unwrap_or_default(),
            inner: parts[first_inner..].to_vec(),
            ..Placement::default()
        };
        let Some(time) = field("time") else { return Some(place) };
        let number = place.upload.parse().unwrap_or(0);
        Some(place.at(Moment::parse(&time, None).ok()?, number))
    }
}
