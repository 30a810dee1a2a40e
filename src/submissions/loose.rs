//! Programs that are nobody's in particular, as in an archive of earlier years or starter code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::catalog::Catalog;
use super::code::Code;
use super::gather;
use super::item::Item;
use super::kinds::FileKind;
use super::placement::{Piece, Placement};
use super::{Attempt, ReadOptions, RosterError};
use crate::files::archive::is_zip;
use crate::files::paths::name_of;

/// The programs in a folder, a zip or one file, each named by its path. Every source is in at
/// least one; a program takes its helpers from its own folder.
pub fn loose_programs(
    top: &Path,
    options: &ReadOptions<'_>,
    store: &Path,
) -> Result<Vec<Attempt>, RosterError> {
    let is_one_file = top.is_file() && !is_zip(top);
    let mut items = if is_one_file {
        let (name, stored) = (name_of(top), top.to_owned());
        let kind = FileKind::of(&name, options.languages);
        vec![Item { kind, parts: vec![name], stored, is_folder: false, modified: 0 }]
    } else {
        gather::gather(top, options, store)?
    };
    items.retain(|item| item.kind.is_code());
    if items.is_empty() {
        return Err(RosterError::NoSources(top.to_owned(), String::new()));
    }
    let mut folders: BTreeMap<&[String], Vec<(&Item, Placement)>> = BTreeMap::new();
    for item in &items {
        let (folder, name) = item.parts.split_at(item.parts.len() - 1);
        let place = Placement { inner: name.to_vec(), ..Placement::default() };
        folders.entry(folder).or_default().push((item, place));
    }
    let mut programs: Vec<Attempt> =
        folders.values().flat_map(|files| programs_of(files, options)).collect();
    for program in &mut programs {
        let path = if is_one_file { top.to_owned() } else { top.join(&program.name) };
        program.name = path.display().to_string();
    }
    Ok(programs)
}

/// A program for each of one folder's files that starts one, then one for each file left over.
fn programs_of(files: &[(&Item, Placement)], options: &ReadOptions<'_>) -> Vec<Attempt> {
    let pieces: Vec<Piece<'_>> =
        (0..).zip(files).map(|(index, (item, place))| Piece { index, item, place }).collect();
    let code = Code::new(&pieces, &Catalog::new(&[]), options.languages);
    let helpers: BTreeSet<usize> = (0..files.len()).flat_map(|file| code.named_by(file)).collect();
    let mut order: Vec<usize> = (0..files.len()).collect();
    order.sort_by_cached_key(|file| (helpers.contains(file), !code.may_start(*file)));
    let (mut programs, mut taken) = (Vec::new(), BTreeSet::new());
    for main in order {
        if !taken.contains(&main) {
            let (program, own) = code.program(main, &BTreeSet::new());
            taken.extend(own);
            programs.push(program);
        }
    }
    programs
}
