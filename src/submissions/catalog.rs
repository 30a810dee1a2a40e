//! Telling which problem a name means, whatever its letter case and punctuation.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::problem::Problem;

/// What a course site, a browser or a student adds to the name of a later attempt.
static ATTEMPT: LazyLock<Regex> = LazyLock::new(|| {
    let (numbered, worded) = ("(?:v|try|attempt)?[-_ ]?[0-9]{1,2}", REVISIONS.join("|"));
    Regex::new(&format!(r"(?i-u)(?: ?\([0-9]+\)|[-_ .](?:{numbered}|(?:{worded})[0-9]?))$"))
        .expect("the pattern is valid")
});
pub const REVISIONS: [&str; 6] = ["final", "fixed", "new", "corrected", "revised", "updated"];

pub struct Catalog {
    /// `None` for a name that several problems share.
    by_key: HashMap<String, Option<usize>>,
    pub names: Vec<String>,
    /// By problem, the names of its grader's files, if the jury supplies the `main`.
    pub graders: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    pub problem: usize,
    /// Whether the name says nothing else.
    pub is_exact: bool,
}

impl Catalog {
    /// A name beats an alias, which beats a title.
    pub fn new(problems: &[Problem]) -> Self {
        let kinds: [fn(&Problem) -> Vec<&str>; 4] = [
            |problem| problem.name.rsplit('/').take(1).collect(),
            |problem| problem.title.as_deref().into_iter().collect(),
            |problem| problem.aliases.iter().map(String::as_str).collect(),
            |problem| vec![&problem.name],
        ];
        let mut by_key = HashMap::new();
        for names in kinds {
            let mut of_kind: HashMap<String, Option<usize>> = HashMap::new();
            for (index, problem) in problems.iter().enumerate() {
                for name in names(problem) {
                    let known = of_kind.entry(key(name)).or_insert(Some(index));
                    *known = known.filter(|known| *known == index);
                }
            }
            by_key.extend(of_kind);
        }
        by_key.remove("");
        let grader = |problem: &Problem| {
            let required = problem.build_env.grader.iter().filter(|grader| grader.is_required());
            required
                .flat_map(|grader| grader.files.keys())
                .map(|name| name.display().to_string())
                .collect()
        };
        let names = problems.iter().map(|problem| problem.name.clone()).collect();
        Self { by_key, names, graders: problems.iter().map(grader).collect() }
    }

    pub fn only(&self) -> Option<usize> {
        (self.names.len() == 1).then_some(0)
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        *self.by_key.get(&key(name))?
    }

    /// The last run of `parts` that names a problem in a folder of folders, as `lab1/ex1` does.
    pub fn nested(&self, parts: &[&str]) -> Option<(Range<usize>, usize)> {
        let nested = self.names.iter().enumerate().filter(|(_, name)| name.contains('/'));
        let runs = nested.filter_map(|(problem, name)| {
            let length = name.split('/').count();
            let is_named = |run: &[&str]| run.iter().copied().map(key).eq(name.split('/').map(key));
            let start = parts.windows(length).rposition(is_named)?;
            Some((start..start + length, problem))
        });
        runs.max_by_key(|(run, _)| (run.end, run.len()))
    }

    /// The one problem that `name` mentions: exactly in `Sum (2)` and `sum_v2`, loosely in
    /// `my_sum_final`. `sum_and_max` gives `None`.
    pub fn mention(&self, name: &str) -> Option<Mention> {
        // A browser's `sum (2)` is a copy of `sum`, even where there is a `sum2`.
        let copied = self.named(without_attempt(name)).filter(|_| name.ends_with(')'));
        if let Some(problem) =
            copied.or_else(|| self.named(name)).or_else(|| self.named(without_attempt(name)))
        {
            return Some(Mention { problem, is_exact: true });
        }
        let found = self.places(name);
        let (_, problem) = found.first()?;
        found
            .iter()
            .all(|(_, other)| other == problem)
            .then_some(Mention { problem: *problem, is_exact: false })
    }

    /// Like [`Self::mention`], but Canvas's `sum-2` means `sum` unless a problem has that very name.
    pub fn mention_in_canvas(&self, name: &str) -> Option<Mention> {
        let is_spelled_so = self.names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let first = name
            .rsplit_once('-')
            .filter(|(_, number)| !is_spelled_so && number.parse::<u8>().is_ok());
        first
            .and_then(|(first, _)| self.mention(first))
            .filter(|mention| mention.is_exact)
            .or_else(|| self.mention(name))
    }

    /// Whether more of these names begin with a problem than end with one.
    pub fn comes_first<'a>(&self, names: impl Iterator<Item = &'a str>) -> bool {
        let lead = |name: &str| {
            let (found, end) = (self.places(name), without_attempt(name).len());
            i64::from(found.iter().any(|(place, _)| place.start == 0))
                - i64::from(found.iter().any(|(place, _)| place.end >= end))
        };
        names.map(lead).sum::<i64>() > 0
    }

    /// Splits `alice_sum` or `sum-alice` into who and what. Part of a person's name may be a
    /// problem's name too, so the end where the class puts the problem is tried first.
    pub fn split<'a>(&self, name: &'a str, comes_first: bool) -> Option<(&'a str, Mention)> {
        let found = self.places(name);
        let ends_at = |end: usize| found.iter().find(|(place, _)| place.end == end);
        let at_start = found.iter().find(|(place, _)| place.start == 0);
        let at_end = ends_at(name.len())
            .or_else(|| ends_at(without_attempt(name).len()))
            .filter(|_| !(comes_first && at_start.is_some()));
        let (place, problem) = at_end.or(at_start).or(found.last())?;
        let rest = if place.start == 0 && at_end.is_none() {
            &name[place.end..]
        } else {
            &name[..place.start]
        };
        let is_exact = at_end.is_some() || place.start == 0;
        Some((
            rest.trim_matches([' ', '_', '-', '.', ',']),
            Mention { problem: *problem, is_exact },
        ))
    }

    /// Every run of whole words that names a problem, and lies inside no longer one.
    fn places(&self, name: &str) -> Vec<(Range<usize>, usize)> {
        const MOST_WORDS: usize = 12;
        let words = words(name);
        let mut found: Vec<(Range<usize>, usize)> = Vec::new();
        for (index, first) in words.iter().enumerate() {
            let mut runs =
                words[index..].iter().take(MOST_WORDS).rev().map(|last| first.start..last.end);
            let longest = runs.find_map(|run| Some((run.clone(), self.named(&name[run])?)));
            found
                .extend(longest.filter(|(run, _)| {
                    found.last().is_none_or(|(before, _)| before.end < run.end)
                }));
        }
        found
    }
}

/// A name as it is compared: its letters and digits, in lower case.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn without_attempt(name: &str) -> &str {
    ATTEMPT.find(name).map_or(name, |suffix| &name[..suffix.start()])
}

/// Splits a name into words. One ends at punctuation, before a capital, and where digits begin or end.
/// In a script without capitals, which may have no spaces either, each letter is a word.
pub fn words(name: &str) -> Vec<Range<usize>> {
    let class = |c: char| (c.is_numeric(), c.is_lowercase() || c.is_uppercase());
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    for (at, c) in name.char_indices() {
        let goes_on = class(c) != (false, false)
            && class(previous) == class(c)
            && !(previous.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if goes_on => word.end = at + c.len_utf8(),
            _ => words.push(at..at + c.len_utf8()),
        }
        previous = c;
    }
    words
}
