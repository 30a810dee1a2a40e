//! Building a C or C++ program with its own Makefile.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::compiler::Workspace;
use super::files::{Files, is_machine_code};
use super::hand_in::LARGEST_SOURCE;
use super::sources::Sources;
use crate::config::BuildMethod;
use crate::files::ignored::is_ignored;
use crate::text::text_file::read_start;
use crate::text::wording::few;

/// Holds a script for each compiler's name, first on the `PATH`.
const WRAPPERS: &str = ".compilers";
/// Each of those scripts leaves this file, as proof that the problem's flags were applied.
pub const WRAPPER_MARK: &str = ".compilers/used";
/// Stands for a folder with no file of the project in it, such as `obj/`.
pub const FOLDER_MARK: &str = ".keep";

/// A compiler that is called by its path or with its version, as `/usr/bin/gcc` and `g++-12` are.
static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"(?m-u)(^|[\s=@;&(])(?:/[\w./-]*bin/)?(gcc|g\+\+|cc|c\+\+)(?:-[0-9][0-9.]*)?([ \t]|$)";
    Regex::new(pattern).expect("the pattern is valid")
});

pub fn is_makefile(name: &OsStr) -> bool {
    ["makefile", "gnumakefile", "makefile.txt"].iter().any(|usual| name.eq_ignore_ascii_case(usual))
}

/// Whether it is a Makefile, or a file that one may include.
pub fn is_for_make(name: &OsStr) -> bool {
    is_makefile(name) || name.as_encoded_bytes().ends_with(b".mk")
}

fn topmost<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Option<&'a PathBuf> {
    let makefiles = paths.filter(|path| path.file_name().is_some_and(is_makefile));
    makefiles.min_by_key(|path| path.iter().count())
}

/// The text files in and below the Makefile's folder. An old build is left out, since `make`
/// would take it for up to date.
pub fn project(paths: &[PathBuf]) -> Option<Vec<PathBuf>> {
    let folder = topmost(paths.iter())?.parent()?;
    let is_text = |path: &&PathBuf| {
        path.metadata().is_ok_and(|about| about.len() <= LARGEST_SOURCE.0)
            && read_start(path, 4096).is_ok_and(|start| !start.contains(&0))
    };
    Some(paths.iter().filter(|path| path.starts_with(folder)).filter(is_text).cloned().collect())
}

/// The folders below the Makefile's that hold none of the `project`'s files.
pub fn empty_folders(project: &[PathBuf]) -> Vec<PathBuf> {
    let Some(top) = topmost(project.iter()).and_then(|makefile| makefile.parent()) else {
        return Vec::new();
    };
    let walk = walkdir::WalkDir::new(top).min_depth(1).into_iter();
    let folders =
        walk.filter_entry(|entry| entry.file_type().is_dir() && !is_ignored(entry.file_name()));
    let is_empty = |folder: &PathBuf| !project.iter().any(|file| file.starts_with(folder));
    folders.flatten().map(walkdir::DirEntry::into_path).filter(is_empty).collect()
}

/// The Makefile that builds `sources`, if one does.
pub fn makefile<'a>(sources: &'a Sources<'_>) -> Option<&'a PathBuf> {
    if sources.options.method != BuildMethod::Make || !sources.language()?.is_c_or_cpp() {
        return None;
    }
    topmost(sources.own_files().map(|(name, _)| name))
}

/// The command that runs `make`, and the files that it needs. Each of `compilers` is the names by
/// which a Makefile may call a compiler, the real one, and the flags to add to every call.
pub fn job(
    sources: &Sources<'_>,
    (make, makefile): (&Path, &Path),
    compilers: &[([&str; 2], String, Vec<String>)],
) -> (Vec<OsString>, Files) {
    let mut files = sources.files.clone();
    for (_, text) in files.iter_mut().filter(|(name, _)| name.file_name().is_some_and(is_for_make))
    {
        text.retain(|byte| *byte != b'\r');
        *text = COMPILER.replace_all(text, &b"${1}${2}${3}"[..]).into_owned();
    }
    for (names, tool, flags) in compilers {
        let quoted = |words: &[String]| shlex::try_join(words.iter().map(String::as_str));
        let [tool, flags] =
            [std::slice::from_ref(tool), flags].map(|words| quoted(words).unwrap_or_default());
        let script = format!(
            "#!/bin/sh\n: >\"$HOME/{WRAPPER_MARK}\"\nexec {tool} \"$@\" -I\"$HOME/_include\" {flags}\n"
        );
        files.extend(
            names.map(|name| (Path::new(WRAPPERS).join(name), script.clone().into_bytes())),
        );
    }
    let folder = Path::new(".").join(makefile.parent().unwrap_or(Path::new("")));
    let script = format!(r#"PATH=$HOME/{WRAPPERS}:$PATH; cd "$1" && exec "$0" -s -f "$2""#);
    let name = makefile.file_name().unwrap_or_default();
    let words: [&OsStr; 6] =
        ["/bin/sh".as_ref(), "-c".as_ref(), script.as_ref(), make.as_ref(), folder.as_ref(), name];
    (words.map(OsString::from).into(), files)
}

/// The program that `make` has built. Of several, it is the one that is named like the `entry`
/// source, or else the only one that is not named as a test.
pub fn product(workspace: &Workspace<'_>, entry: &Path) -> Result<PathBuf, String> {
    let is_program = |name: &PathBuf| {
        let is_part = name.extension().is_some_and(|own| own == "o" || own == "so");
        let mut start = [0; 4];
        !is_part
            && workspace.open(name).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && is_machine_code(&start)
    };
    let all: Vec<PathBuf> = workspace.files().into_iter().filter(is_program).collect();
    let is_test = |name: &&PathBuf| name.to_string_lossy().to_lowercase().contains("test");
    let others: Vec<&PathBuf> = all.iter().filter(|name| !is_test(name)).collect();
    let named = all.iter().find(|name| name.file_stem() == entry.file_stem());
    match (named, &all[..], &others[..]) {
        (_, [], _) => Err("`make` built no program".to_owned()),
        (Some(only), ..) | (_, [only], _) | (_, _, &[only]) => Ok(only.clone()),
        _ => Err(format!(
            "`make` built several programs ({}); name the one to run `{}`",
            few(all.iter().map(|name| name.display())),
            entry.file_stem().unwrap_or_default().display()
        )),
    }
}
