//! Telling that a program used other files or streams than the problem gave it. Old solutions often
//! keep a `freopen`, and olympiad ones forget it. Nothing here changes a verdict.

use std::fs::File;
use std::io::Seek;
use std::path::Path;

use super::{Case, Data, Judge};
use crate::config::FileName;
use crate::exec::Scratch;
use crate::problem::Problem;
use crate::program::Program;
use crate::report::Cause;
use crate::syntax::{Source, Syntax, TokenKind};
use crate::text::wording::visible;

/// How the names of the functions and types end that open a file.
const OPENERS: [&str; 9] = [
    "open",
    "file",
    "filereader",
    "fileinputstream",
    "streamreader",
    "read_to_string",
    "readfilesync",
    "assign",
    "ifstream",
];
/// The macros by which a program tells the judge from its author's machine.
const JUDGES_MACROS: [&str; 2] = ["ONLINE_JUDGE", "EVAL"];

/// The evidence is an untouched stdin with a file named in the source, or an empty output with a
/// file left behind.
pub(super) fn misplaced_io(
    judge: &Judge<'_>,
    scratch: &Scratch,
    mut stdin: &File,
    case: &Case,
    output: &Data,
) -> Option<Cause> {
    let (problem, program) = (judge.problem, &judge.program);
    let [own_input, own_output] = [&problem.judging.input_file, &problem.judging.output_file]
        .map(|name| name.as_ref().map(|name| &*name.0));
    let left = if output.size == 0 { scratch.files() } else { Vec::new() };
    let given = if left.is_empty() { None } else { problem.working_files(&case.rules).ok() };
    let is_written = |name: &&str| {
        let is_named = memchr::memmem::find(&program.source_text, name.as_bytes()).is_some();
        let is_filled = |file: File| file.metadata().is_ok_and(|about| about.len() > 0);
        ![own_input, own_output].contains(&Some(*name))
            && given.as_ref().is_none_or(|given| !given.contains_key(Path::new(name)))
            && program.data_files.iter().all(|(own, _)| own != Path::new(name))
            && (is_named || scratch.open(name).is_some_and(is_filled))
    };
    let written = left.iter().filter_map(|name| name.to_str()).find(is_written);

    let stdin_is_untouched =
        case.input.size > 0 && stdin.stream_position().is_ok_and(|position| position == 0);
    let opened =
        if stdin_is_untouched { files_read(program, &macros(program)) } else { Vec::new() };
    let reads_what_it_should =
        opened.iter().any(|name| name.starts_with("/dev/") || Some(name.as_str()) == own_input);
    let read = opened.iter().find(|name| {
        !reads_what_it_should
            && ![written, own_output].contains(&Some(name.as_str()))
            && scratch.open(name).is_none()
    });
    if read.is_none() && written.is_none() {
        return None;
    }
    let shown = |name: &str| visible(name.as_bytes());
    let (input, output) = (read.map(|name| shown(name)), written.map(shown));
    Some(if input.as_ref().and(own_input).is_some() || output.as_ref().and(own_output).is_some() {
        Cause::MisnamedFiles { input, output }
    } else {
        Cause::NamedFiles { input, output }
    })
}

/// A judge's macro with which, or without which, the source would open just the problem's input.
pub(super) fn deciding_macro(problem: &Problem, program: &Program) -> Option<Cause> {
    let wanted: Vec<String> =
        problem.judging.input_file.iter().map(|name| name.0.clone()).collect();
    let defined = macros(program);
    JUDGES_MACROS.into_iter().find_map(|name| {
        memchr::memmem::find(&program.source_text, name.as_bytes())?;
        let mut other: Vec<&str> = defined.iter().copied().filter(|own| *own != name).collect();
        if other.len() == defined.len() {
            other.push(name);
        }
        let fixes =
            files_read(program, &defined) != wanted && files_read(program, &other) == wanted;
        let defines = other.into_iter().map(str::to_owned).collect();
        fixes.then(|| Cause::Macro { name: name.to_owned(), defines })
    })
}

/// A file that the source opens, that lies in the problem's folder, and that it was not given.
pub(super) fn data_file(problem: &Problem, program: &Program, case: &Case) -> Option<Cause> {
    let folder = Some(&problem.place.folder).filter(|folder| folder.is_dir())?;
    let given = problem.working_files(&case.rules).ok()?;
    let name = files_read(program, &macros(program)).into_iter().find(|name| {
        let path = folder.join(name);
        name.parse::<FileName>().is_ok()
            && path.is_file()
            && !given.contains_key(Path::new(name))
            && program.data_files.iter().all(|(own, _)| own != Path::new(name))
            && problem.tests.iter().all(|test| test.input != path && test.answer != path)
    })?;
    Some(Cause::DataFile { name: visible(name.as_bytes()) })
}

/// The code that was compiled.
pub(super) fn code<'a>(program: &'a Program, macros: &[&str]) -> Source<'a> {
    Syntax::of(Some(&program.language), Path::new("")).read(&program.source_text).compiled(macros)
}

pub(super) fn macros(program: &Program) -> Vec<&str> {
    program.macros.iter().map(String::as_str).collect()
}

/// The files that the source opens for reading by a literal name.
fn files_read(program: &Program, macros: &[&str]) -> Vec<String> {
    let source = code(program, macros);
    let text = |at: usize| {
        let quoted = String::from_utf8_lossy(source.word(at));
        let quoted = quoted.trim_start_matches(char::is_alphabetic);
        quoted.trim_matches(['"', '\'']).trim_start_matches("./").replace(r"\\", r"\")
    };
    let is_opener = |at: usize| {
        let word = source.word(at).to_ascii_lowercase();
        OPENERS.iter().any(|ending| word.ends_with(ending.as_bytes()))
    };
    let is_read = |at: &usize| {
        // Pascal names the variable first.
        let is_second = *at >= 3 && source.is(at - 1, ",") && source.is(at - 3, "(");
        let is_assigned = is_second
            && source.word(at.saturating_sub(4)).to_ascii_lowercase().starts_with(b"assign");
        let bracket = if is_assigned { at - 3 } else { at - 1 };
        let is_opened = source.is(bracket, "(")
            && bracket > 0
            && (is_opener(bracket - 1) || source.is(bracket.saturating_sub(2), "ifstream"));
        let has_mode = source.is(at + 1, ",") && source.kind(at + 2) == Some(TokenKind::String);
        is_opened
            && !source.tokens[*at].in_directive
            && !(has_mode && text(at + 2).starts_with(['w', 'a']))
    };
    let strings = (1..source.tokens.len()).filter(|at| source.kind(*at) == Some(TokenKind::String));
    strings.filter(is_read).map(text).filter(|name| !name.is_empty()).collect()
}
