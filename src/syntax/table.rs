//! The keys of `syntaxes.toml`, and which of its tables a file is read by.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

/// How one language is written.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Syntax {
    pub name: String,
    /// Other names of languages that are written the same way.
    languages: Words,
    extensions: Words,
    pub(super) line_comments: Vec<String>,
    /// A line comment starts only where a word could, so `$#` is none.
    pub(super) comments_start_words: bool,
    pub(super) block_comments: Vec<(String, String)>,
    pub(super) nested_comments: bool,
    /// The first that fits is taken.
    pub(super) quotes: Vec<Quote>,
    /// Words that belong to a string that they touch.
    pub(super) string_prefixes: Words,
    /// The letters of such a prefix that make `{` start code.
    pub(super) format_prefixes: String,
    pub(super) raw_strings: Option<RawStrings>,
    /// `'a` is a name.
    pub(super) lifetimes: bool,
    pub(super) regex_literals: bool,
    pub(super) digit_separator: Option<char>,
    /// A line that starts with `#` is the preprocessor's.
    pub directives: bool,
    pub ignore_case: bool,
    /// Those of more than one character.
    pub(super) operators: Words,
    pub(super) keywords: Words,
    /// Keywords too.
    pub primitive_types: Words,
    /// Keywords that can be left out with little or no change of meaning.
    pub modifiers: Words,
    pub blocks: Blocks,
    /// A `;` is optional.
    pub lines_end_statements: bool,
    /// The function that a program starts in; a script has none.
    pub entry: Option<String>,
    /// A function is defined with no keyword, as `name(...) {`.
    pub(super) bare_functions: bool,
    pub(super) function_words: Words,
    pub(super) type_words: Words,
    /// What the lines start with that only name libraries.
    pub import_words: Words,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Quote {
    pub open: String,
    /// By default the same as `open`.
    pub close: Option<String>,
    pub multiline: bool,
    /// A backslash is a character like any other.
    pub raw: bool,
    /// What starts code inside the string.
    pub hole: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum RawStrings {
    /// `R"x(...)x"`
    Delimited,
    /// `r#"..."#`
    Hashed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Blocks {
    #[default]
    Braces,
    Indented,
    BeginEnd,
}

/// A set of words, written with spaces between them.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "String")]
pub struct Words(HashSet<Vec<u8>>);

static SYNTAXES: LazyLock<Vec<Syntax>> = LazyLock::new(|| {
    let tables: toml::Table =
        toml::from_str(include_str!("syntaxes.toml")).expect("the syntaxes are valid TOML");
    let syntax = |name: &String| {
        let keys = inherited(&tables, name).try_into().expect("the syntaxes have known keys");
        Syntax { name: name.clone(), ..keys }
    };
    tables.keys().map(syntax).collect()
});

impl Syntax {
    /// The syntax for a file: that of its language if this is known, else that of its extension,
    /// else one that knows only names, numbers, strings and operators.
    pub fn of(language: Option<&str>, path: &Path) -> &'static Self {
        let known = language.and_then(Self::named).or_else(|| Self::by_extension(path));
        known.or_else(|| Self::named("plain")).expect("there is a plain syntax")
    }

    pub fn named(language: &str) -> Option<&'static Self> {
        SYNTAXES
            .iter()
            .find(|syntax| syntax.name == language || syntax.languages.has(language.as_bytes()))
    }

    /// Letter case counts only where it decides, as between `.c` and `.C`.
    pub fn by_extension(path: &Path) -> Option<&'static Self> {
        let extension = path.extension()?.as_encoded_bytes();
        let claims = |extension: &[u8]| SYNTAXES.iter().find(|own| own.extensions.has(extension));
        claims(extension).or_else(|| claims(&extension.to_ascii_lowercase()))
    }

    /// Whether `word` is among `words`, by this language's rule for letter case.
    pub fn is_among(&self, word: &[u8], words: &Words) -> bool {
        if self.ignore_case { words.has(&word.to_ascii_lowercase()) } else { words.has(word) }
    }

    /// Whether two words are the same, by this language's rule for letter case.
    pub fn same(&self, one: &[u8], other: &[u8]) -> bool {
        if self.ignore_case { one.eq_ignore_ascii_case(other) } else { one == other }
    }
}

impl Words {
    pub fn has(&self, word: &[u8]) -> bool {
        self.0.contains(word)
    }
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self(text.split_whitespace().map(|word| word.as_bytes().to_vec()).collect())
    }
}

/// The keys of the table `name`, over those of the table that it is `like`.
fn inherited(tables: &toml::Table, name: &str) -> toml::Table {
    let mut own = tables[name].as_table().expect("a syntax is a table").clone();
    let mut keys = match own.remove("like") {
        Some(like) => inherited(tables, like.as_str().expect("`like` is a name")),
        None => toml::Table::new(),
    };
    keys.extend(own);
    keys
}
