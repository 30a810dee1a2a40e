//! A problem's statement, wherever its layout keeps it. Only the text and the pictures that it
//! names are taken, since an editorial often lies beside them.

use std::path::{Path, PathBuf};

use super::draft::Draft;
use crate::files::paths::name_of;
use crate::layout::children;
use crate::problem::files_below;
use crate::public;

const FOLDERS: [&str; 4] = ["", "statement", "problem_statement", "statements/.pdf/english"];
const POLYGON_SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];

pub struct Statement {
    pub language: String,
    /// `md`, `tex` or `pdf`.
    pub extension: String,
    pub text: Vec<u8>,
    pub pictures: Vec<PathBuf>,
}

/// One statement for each language, with English first. A warning says if there is none.
pub fn find(draft: &mut Draft<'_>) -> Vec<Statement> {
    let top = draft.problem.own_folder.as_ref().unwrap_or(&draft.problem.place.folder);
    let mut found: Vec<Statement> = of_polygon(draft, top).into_iter().collect();
    for path in FOLDERS.iter().flat_map(|folder| children(&top.join(folder))) {
        let name = name_of(&path);
        let Some((language, extension)) = public::statement_language(&name) else { continue };
        if found.iter().all(|known| known.language != language) && draft.owns(&path) {
            found.push(Statement::new(
                language,
                extension,
                draft.read(&path),
                path.parent().unwrap_or(top),
            ));
        }
    }
    found.sort_by_key(|statement| statement.language != "en");
    if found.is_empty() {
        draft.warn(
            "the export has no statement, since the problem has no statement.md, .tex or .pdf",
        );
    }
    found
}

/// The first of a problem's statements, for a judge that shows one.
pub fn find_one(draft: &mut Draft<'_>) -> Option<Statement> {
    let mut all = find(draft).into_iter();
    let first = all.next();
    for other in all {
        draft.leave_out(
            format_args!("the statement in `{}`", other.language),
            "one language is exported",
        );
    }
    first
}

/// Polygon keeps a statement in sections, since its whole one needs a style file of its own.
fn of_polygon(draft: &mut Draft<'_>, top: &Path) -> Option<Statement> {
    let folders = children(&top.join("statement-sections"));
    let folder = folders.iter().find(|folder| folder.ends_with("english")).or(folders.first())?;
    let mut text = b"\\problemname{}\n".to_vec();
    for (name, heading) in POLYGON_SECTIONS {
        let path = folder.join(format!("{name}.tex"));
        if path.is_file() && draft.owns(&path) {
            let heading = if heading.is_empty() {
                String::new()
            } else {
                format!("\\section*{{{heading}}}\n")
            };
            text.extend(
                format!("\n{heading}")
                    .bytes()
                    .chain(draft.read(&path))
                    .filter(|byte| *byte != b'\r'),
            );
            text.push(b'\n');
        }
    }
    for other in folders.iter().filter(|other| *other != folder) {
        draft.leave_out(
            format_args!("the statement in {}", name_of(other)),
            "one language is exported",
        );
    }
    if !folder.ends_with("english") {
        draft.warn(format!("the statement in {} is filed as English", name_of(folder)));
    }
    Some(Statement::new("en", "tex", text, folder))
}

impl Statement {
    fn new(language: &str, extension: &str, text: Vec<u8>, folder: &Path) -> Self {
        let pictures = public::pictures(&text, children(folder));
        Self { language: language.to_owned(), extension: extension.to_owned(), text, pictures }
    }

    /// The text less the heading that Markdown starts with, for a judge that shows the title itself.
    pub fn body(&self) -> &[u8] {
        let has_title = self.extension == "md" && self.text.starts_with(b"# ");
        let start = if has_title { memchr::memchr(b'\n', &self.text) } else { None };
        start.map_or(&self.text, |start| self.text[start..].trim_ascii_start())
    }

    pub fn add_pictures(&self, draft: &mut Draft<'_>, folder: &str) {
        for path in &self.pictures {
            if draft.owns(path) {
                draft.copy(Path::new(folder).join(name_of(path)), path);
            }
        }
    }
}

/// Copies the files that contestants may download into `folder`.
pub fn add_attachments(draft: &mut Draft<'_>, folder: &str) {
    for own in ["attachments", "additional_file"].map(|name| draft.problem.place.folder.join(name))
    {
        let files = if own.is_dir() { files_below(&own) } else { Ok(Vec::new()) };
        for (name, path) in
            files.inspect_err(|error| draft.unreadable(&own, error)).unwrap_or_default()
        {
            if draft.owns(&path) {
                draft.copy(Path::new(folder).join(name), &path);
            }
        }
    }
}
