//! Finding a person in a list by id, login, address or name, however that is spelled.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use crate::report::Author;
use crate::submissions::catalog::key;
use crate::text::wording::{few, nearest};

pub struct Directory<'a> {
    people: Vec<&'a Author>,
    index: HashMap<String, BTreeSet<usize>>,
}

/// Why a name that the teacher typed gives no one person.
pub enum NotFound {
    Nobody(String),
    Several(String),
}

impl<'a> Directory<'a> {
    pub fn new(people: impl IntoIterator<Item = &'a Author>) -> Self {
        let people: Vec<&Author> = people.into_iter().collect();
        let mut index: HashMap<String, BTreeSet<usize>> = HashMap::new();
        for (row, person) in people.iter().enumerate() {
            for key in row_keys(person) {
                index.entry(key).or_default().insert(row);
            }
        }
        Self { people, index }
    }

    /// The one person that the teacher means by `text`: a name, an id, or `name (id)`.
    pub fn find(&self, text: &str) -> Result<usize, NotFound> {
        let all_who = |is_meant: &dyn Fn(&Author) -> bool| -> BTreeSet<usize> {
            (0..self.people.len()).filter(|row| is_meant(self.people[*row])).collect()
        };
        let mut found = all_who(&|person| person.label() == text && person.id.is_some());
        if found.is_empty() {
            found = self.fitting(&Author { name: text.to_owned(), ..Author::default() });
        }
        if found.is_empty() {
            found = all_who(&|person| {
                handle_key(&person.name) == handle_key(text)
                    || person.canvas_id.as_deref() == Some(text)
            });
        }
        let text = &crate::text::wording::clipped(text.as_bytes(), 200);
        match found.first() {
            Some(only) if found.len() == 1 => Ok(*only),
            Some(_) => {
                let labels = few(found.iter().map(|row| self.people[*row].label()));
                Err(NotFound::Several(format!("`{text}` may be any of {labels}; give the id")))
            }
            None => {
                let names = self.people.iter().map(|person| person.name.as_str());
                let near = nearest(text, names).map(|name| format!("; the nearest is `{name}`"));
                let near = near.unwrap_or_default();
                Err(NotFound::Nobody(format!("`{text}` is no author's name or id{near}")))
            }
        }
    }

    /// The people that the surest kind of evidence points to. Weaker evidence breaks a tie.
    pub fn fitting(&self, author: &Author) -> BTreeSet<usize> {
        let name = &author.name;
        // A short number in a name is more likely a counter than an id.
        let ids_in_name = name
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| word.len() >= 4 && word.contains(|c: char| c.is_ascii_digit()));
        let without_numbers: String = name.chars().filter(|c| !c.is_ascii_digit()).collect();
        let is_sites_own = author.canvas_id.is_some() || author.moodle_id.is_some();
        let handle = |text: &str| format!("handle {}", handle_key(text));
        let evidence: [Vec<String>; 8] = [
            author
                .canvas_id
                .iter()
                .map(|id| format!("canvas {id}"))
                .chain(author.moodle_id.iter().map(|id| format!("moodle {id}")))
                .collect(),
            author
                .id
                .iter()
                .filter(|_| !is_sites_own)
                .chain([name])
                .map(|text| handle(text))
                .collect(),
            ids_in_name.map(handle).collect(),
            vec![format!("as written {}", name.to_lowercase())],
            vec![format!("name {}", key(name))],
            vec![format!("plain {}", unaccented(name))],
            vec![
                format!("name {}", key(&without_numbers));
                usize::from(name.len() >= without_numbers.len() + 4)
            ],
            author.id.iter().map(|id| handle(id)).collect(),
        ];
        let differ = |own: &Option<String>, other: &Option<String>| {
            own.is_some() && other.is_some() && own != other
        };
        let is_possible = |row: &&usize| {
            let person = self.people[**row];
            !differ(&author.canvas_id, &person.canvas_id)
                && !differ(&author.moodle_id, &person.moodle_id)
        };
        let found = evidence.map(|keys| -> BTreeSet<usize> {
            keys.iter()
                .filter_map(|key| self.index.get(key))
                .flatten()
                .filter(is_possible)
                .copied()
                .collect()
        });
        let [by_site, by_handle, by_number, .., by_rest_of_name, _] = &found;
        // The number in `Ann Lee 2025` may be somebody's id by chance.
        let disagree = !by_number.is_empty()
            && !by_rest_of_name.is_empty()
            && by_number.is_disjoint(by_rest_of_name);
        if disagree && by_site.is_empty() && by_handle.is_empty() {
            return by_number | by_rest_of_name;
        }
        // So may a site's own number, which therefore only breaks a tie.
        let surest = found[..found.len() - 1]
            .iter()
            .find(|rows| !rows.is_empty())
            .cloned()
            .unwrap_or_default();
        found.iter().fold(
            surest,
            |fitting, rows| if fitting.is_disjoint(rows) { fitting } else { &fitting & rows },
        )
    }
}

impl NotFound {
    pub fn message(self) -> String {
        let (Self::Nobody(message) | Self::Several(message)) = self;
        message
    }
}

fn row_keys(person: &Author) -> impl Iterator<Item = String> {
    let mailbox = person.email.as_ref().and_then(|email| email.split('@').next());
    let handles = [person.id.as_deref(), person.login.as_deref(), person.email.as_deref(), mailbox];
    let name = &person.name;
    // `Ada King Lovelace` is `lovelaceadaking` or `kinglovelaceada` to Canvas.
    let turned =
        name.match_indices([' ', ',']).map(|(at, _)| format!("{}{}", &name[at..], &name[..at]));
    let spellings = turned
        .chain([name.clone()])
        .flat_map(|name| [format!("name {}", key(&name)), format!("plain {}", unaccented(&name))]);
    let sites = [("canvas", &person.canvas_id), ("moodle", &person.moodle_id)];
    let sites = sites.into_iter().filter_map(|(site, id)| Some(format!("{site} {}", id.as_ref()?)));
    handles
        .into_iter()
        .flatten()
        .map(|handle| format!("handle {}", handle_key(handle)))
        .chain(spellings)
        .chain([format!("as written {}", name.to_lowercase())])
        .chain(sites)
}

/// An id as it is compared: without the leading zeros that a spreadsheet drops.
pub fn handle_key(handle: &str) -> String {
    handle.trim_start_matches('0').to_lowercase()
}

fn unaccented(name: &str) -> String {
    key(&name
        .nfkd()
        .filter(|c| !unicode_normalization::char::is_combining_mark(*c))
        .collect::<String>())
}
