//! The part of a text that a regular expression captures.

use std::str::FromStr;

use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Extract {
    as_written: Regex,
    in_any_case: Regex,
}

impl Extract {
    pub fn pattern(&self) -> &str {
        self.as_written.as_str()
    }

    /// A line for each match: its groups with spaces between, or all of it if there are no groups.
    pub fn apply(&self, text: &[u8], ignore_case: bool) -> Vec<u8> {
        let regex = if ignore_case { &self.in_any_case } else { &self.as_written };
        let mut lines = Vec::new();
        for captures in regex.captures_iter(text) {
            let groups = captures.iter().skip(usize::from(captures.len() > 1)).flatten();
            lines.extend(groups.map(|group| group.as_bytes()).collect::<Vec<_>>().join(&b' '));
            lines.push(b'\n');
        }
        lines
    }
}

impl FromStr for Extract {
    type Err = String;

    fn from_str(pattern: &str) -> Result<Self, String> {
        let build = |ignore_case: bool| {
            let mut builder = RegexBuilder::new(pattern);
            builder.unicode(false).multi_line(true).crlf(true).case_insensitive(ignore_case);
            builder.build().map_err(|error| format!("is not a regular expression: {error}"))
        };
        Ok(Self { as_written: build(false)?, in_any_case: build(true)? })
    }
}

impl TryFrom<String> for Extract {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        pattern.parse()
    }
}

impl From<Extract> for String {
    fn from(extract: Extract) -> Self {
        extract.pattern().to_owned()
    }
}
