//! Reading `problem.xml`, which is untrusted: bounded in size and depth, with no entities,
//! and with an error that has its line for what cannot be understood.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use crate::config::SettingsError;
use crate::text::text_file::line_at;

const MOST_NODES: u32 = 100_000;
const DEEPEST: usize = 32;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    path: &'a Path,
}

pub fn parse<'a>(path: &Path, text: &'a str) -> Result<Document<'a>, SettingsError> {
    if let Some(offset) = too_deep_at(text) {
        let message = format!(
            "is nested more than {DEEPEST} levels deep; look for tags that are never closed"
        );
        return Err(SettingsError::new(path, Some(line_at(text, offset)), message));
    }
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| {
        if error == roxmltree::Error::NodesLimitReached {
            return SettingsError::new(path, None, format!("has more than {MOST_NODES} nodes"));
        }
        let is_cut_short = matches!(
            error,
            roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream
        );
        let line = if is_cut_short { text.lines().count() as u64 } else { error.pos().row.into() };
        SettingsError::new(path, Some(line), format!("is not XML that can be read: {error}"))
    })
}

/// The parser recurses, so the depth is checked before it starts.
fn too_deep_at(text: &str) -> Option<usize> {
    const MARKUP: &str =
        r#"(?s-u)<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|(<(?:"[^"]*"|'[^']*'|[^>"'])*>)"#;
    let markup = regex::bytes::Regex::new(MARKUP).expect("the pattern is valid");
    let mut depth = 0_usize;
    let mut tags = markup.captures_iter(text.as_bytes()).filter_map(|captures| captures.get(1));
    let deep = tags.find(|tag| {
        depth = match tag.as_bytes() {
            [b'<', b'/', ..] => depth.saturating_sub(1),
            [.., b'/', b'>'] => depth,
            _ => depth + 1,
        };
        depth > DEEPEST
    });
    deep.map(|tag| tag.start())
}

impl<'a> Element<'a> {
    pub fn root(document: &'a Document<'a>, path: &'a Path) -> Self {
        Self { node: document.root_element(), path }
    }

    /// The elements at a path such as `tests/test`.
    pub fn all(self, path: &str) -> Vec<Self> {
        path.split('/').fold(vec![self], |found, name| {
            let children = found.iter().flat_map(|element| element.node.children());
            children
                .filter(|node| node.has_tag_name(name))
                .map(|node| Self { node, ..self })
                .collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).first().copied()
    }

    pub fn needed(self, path: &str) -> Result<Self, SettingsError> {
        self.first(path).ok_or_else(|| {
            self.error(format!("<{}> has no <{path}>; build the package again", self.name()))
        })
    }

    /// `None` for an empty one too.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn parsed<T>(
        self,
        attribute: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, SettingsError> {
        self.attribute(attribute)
            .map(parse)
            .transpose()
            .map_err(|fault| self.error(format!("`{attribute}`: {fault}")))
    }

    /// The text of the child `name`, if there is one.
    pub fn value<T>(
        self,
        name: &str,
        parse: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, SettingsError> {
        let read = |child: Self| {
            parse(child.node.text().unwrap_or_default().trim())
                .map_err(|fault| child.error(format!("<{name}>: {fault}")))
        };
        self.first(name).map(read).transpose()
    }

    pub fn error(self, message: impl Into<String>) -> SettingsError {
        let line = line_at(self.node.document().input_text(), self.node.range().start);
        SettingsError::new(self.path, Some(line), message)
    }

    fn name(self) -> &'a str {
        self.node.tag_name().name()
    }
}
