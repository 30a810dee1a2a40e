//! Making Java run whatever its class, package or file is called: each file gets the name that
//! javac insists on, and the class with `main` is found in what javac wrote.

use std::path::{Path, PathBuf};

use super::sources::Sources;
use crate::syntax::Syntax;

/// javac starts in half the time from an archive of the classes that it loads to compile this.
/// Programs get no such archive: it would favour those that use the classes in it.
pub const WARM_UP: &str = "import java.io.*; import java.util.*;
class Sample { public static void main(String[] words) throws IOException {
    List<Integer> all = new ArrayList<>(); all.sort((a, b) -> a - b);
    for (int one : all) switch (one) { case 1: System.out.println(one + words[0]); } } }";
pub const WRITE_ARCHIVE: [&str; 2] = ["-J-Xlog:disable", "-J-XX:ArchiveClassesAtExit=.cache"];
pub const READ_ARCHIVE: [&str; 2] = ["-J-Xlog:disable", "-J-XX:SharedArchiveFile=.cache"];
pub const BUILDS_BEFORE_ARCHIVE: usize = 2;

pub fn name_files_after_classes(sources: &mut Sources<'_>) {
    for unit in &mut sources.units {
        let Some(class) = sources.files.get(unit).and_then(|source| public_class(source)) else {
            continue;
        };
        let name = unit.with_file_name(format!("{class}.java"));
        if let Some(source) = sources.files.remove(unit) {
            sources.files.insert(name.clone(), source);
        }
        if sources.entry == *unit {
            sources.entry.clone_from(&name);
        }
        *unit = name;
    }
}

fn public_class(source: &[u8]) -> Option<String> {
    let java = Syntax::named("java")?.read(source);
    let mut tokens = (0..java.tokens.len()).map(|at| java.word(at));
    let (mut depth, mut is_public) = (0, false);
    loop {
        match tokens.next()? {
            b"{" => depth += 1,
            b"}" => depth -= 1,
            b"public" if depth == 0 => is_public = true,
            b"class" | b"interface" | b"enum" | b"record" if depth == 0 && is_public => {
                return String::from_utf8(tokens.next()?.to_vec()).ok();
            }
            _ => {}
        }
    }
}

/// The class to run, among compiled `classes`. The entry file's own class is preferred.
pub fn main_class(
    entry: &Path,
    classes: impl Iterator<Item = (PathBuf, Vec<u8>)>,
) -> Option<String> {
    let runnable = classes
        .filter(|(_, bytes)| has_main(bytes) == Some(true))
        .map(|(path, _)| path.with_extension(""));
    let rank = |class: &PathBuf| {
        let name = class.file_name().unwrap_or_default();
        (Some(name) != entry.file_stem(), name != "Main", name.to_string_lossy().contains('$'))
    };
    Some(runnable.min_by_key(rank)?.to_string_lossy().replace('/', "."))
}

/// Whether a class file declares a method `main`; `None` if it is not a class file.
fn has_main(mut bytes: &[u8]) -> Option<bool> {
    let bytes = &mut bytes;
    take(bytes, 8)?;
    let pool_size = number(bytes, 2)?;
    let mut pool: Vec<&[u8]> = vec![b""];
    while pool.len() < pool_size {
        let tag = number(bytes, 1)?;
        let length = match tag {
            1 => number(bytes, 2)?,
            7 | 8 | 16 | 19 | 20 => 2,
            15 => 3,
            5 | 6 => 8,
            _ => 4,
        };
        let constant = take(bytes, length)?;
        // A long or a double takes two places.
        pool.extend(std::iter::repeat_n(constant, if matches!(tag, 5 | 6) { 2 } else { 1 }));
    }
    take(bytes, 6)?;
    let interfaces = number(bytes, 2)?;
    take(bytes, 2 * interfaces)?;

    let mut found = false;
    for are_methods in [false, true] {
        for _ in 0..number(bytes, 2)? {
            let (is_private, name, signature) =
                (number(bytes, 2)? & 2 != 0, number(bytes, 2)?, number(bytes, 2)?);
            let takes_arguments = *pool.get(signature)? == b"([Ljava/lang/String;)V"
                || *pool.get(signature)? == b"()V";
            found |= are_methods && !is_private && *pool.get(name)? == b"main" && takes_arguments;
            for _ in 0..number(bytes, 2)? {
                take(bytes, 2)?;
                let length = number(bytes, 4)?;
                take(bytes, length)?;
            }
        }
    }
    Some(found)
}

fn take<'a>(bytes: &mut &'a [u8], length: usize) -> Option<&'a [u8]> {
    bytes.split_off(..length)
}

fn number(bytes: &mut &[u8], length: usize) -> Option<usize> {
    Some(take(bytes, length)?.iter().fold(0, |number, byte| number << 8 | usize::from(*byte)))
}
