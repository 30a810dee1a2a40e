//! A glob over slash-separated names. Naming a folder names all that is in it.

use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

#[derive(Clone, Debug)]
pub struct TestGlob {
    pub text: String,
    /// A name such as `a[1` is no glob, but still names itself.
    matcher: Option<GlobMatcher>,
}

impl TestGlob {
    /// `*` also matches `/`.
    pub fn new(text: &str) -> Self {
        Self::build(text, false)
    }

    /// `*` stays within one folder, as in Kattis packages.
    pub fn within_folders(text: &str) -> Self {
        Self::build(text, true)
    }

    fn build(text: &str, literal_separator: bool) -> Self {
        let text = text.trim_end_matches('/');
        let is_plain = !text.contains(['*', '?', '[', '{']);
        let glob = (!is_plain).then(|| {
            GlobBuilder::new(&trim_alternatives(text))
                .literal_separator(literal_separator)
                .empty_alternates(true)
                .build()
        });
        Self {
            text: text.to_owned(),
            matcher: glob.and_then(Result::ok).map(|glob| glob.compile_matcher()),
        }
    }

    pub fn matches(&self, name: &str) -> bool {
        let mut names = Path::new(name).ancestors().filter(|name| !name.as_os_str().is_empty());
        names.any(|name| {
            name.as_os_str() == self.text.as_str()
                || self.matcher.as_ref().is_some_and(|glob| glob.is_match(name))
        })
    }
}

/// People write `{ a, b }` for `{a,b}`, and BAPCtools reads it so.
fn trim_alternatives(glob: &str) -> String {
    const MARKS: [char; 3] = ['{', ',', '}'];
    let (mut trimmed, mut depth) = (String::new(), 0_usize);
    for piece in glob.split_inclusive(MARKS) {
        let (word, mark) = piece.split_at(piece.trim_end_matches(MARKS).len());
        trimmed.extend([if depth == 0 { word } else { word.trim() }, mark]);
        match mark {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    trimmed
}
