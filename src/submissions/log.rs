//! `--log`: a table of attempts, each with its author, problem, time and file.

use std::collections::HashMap;
use std::path::Path;

use super::catalog::{Catalog, key};
use super::item::Item;
use super::kinds::FileKind;
use super::placement::Placement;
use crate::report::Author;
use crate::text::encoding::Encoding;
use crate::text::table::{Row, Table, TableError};
use crate::text::wording::few;
use crate::units::contest_time::Moment;
use crate::units::local_time::DateOrder;

/// The headings of the author, the problem, the time and the file.
const HEADINGS: [&str; 4] =
    ["author team contestant user name", "problem task", "time minute minutes", "file path source"];

/// One attempt: a file, a folder or a zip below the submissions, and all that is known of it.
pub struct Upload {
    /// Empty for an author who has no attempt.
    pub path: Vec<String>,
    pub place: Placement,
}

pub fn read(
    file: &Path,
    items: &[Item],
    catalog: &Catalog,
    encoding: Option<Encoding>,
) -> Result<Vec<Upload>, TableError> {
    let under = |row: &[String], names: &str| {
        names.split(' ').find_map(|name| row.iter().position(|title| key(title) == name))
    };
    let known = |row: &[String]| HEADINGS.iter().filter_map(|names| under(row, names)).count();
    let table = Table::read(file, encoding, known)?;
    let columns = HEADINGS.map(|names| under(table.titles(), names));
    if columns.contains(&None) {
        let message = "needs the headings author, problem, time and file";
        return Err(TableError::new(file, table.headings.map(|at| table.rows[at].line), message));
    }
    let (order, below) =
        (DateOrder::of(table.body().filter_map(|row| row.get(columns[2]))), by_path(items));
    // One team may be typed in several ways, and keeps the first.
    let mut spellings: HashMap<String, String> = HashMap::new();
    let upload = |(number, row): (usize, &Row)| {
        table.check_width(row)?;
        let [Some(name), Some(problem), Some(time), Some(path)] = columns.map(|at| row.get(at))
        else {
            return Err(table.error(row, "needs an author, a problem, a time and a file"));
        };
        if catalog.named(problem).is_none() {
            let message = format!(
                "`{problem}` is none of the problems ({}); add it to that problem's `aliases`",
                few(&catalog.names)
            );
            return Err(table.error(row, message));
        }
        let parts = path.split(['/', '\\']).filter(|part| !["", "."].contains(part));
        let parts: Vec<String> = parts.map(str::to_owned).collect();
        if !below.contains_key(&*parts) {
            return Err(table.error(
                row,
                format!("the submissions have no `{path}`; write its path from their top"),
            ));
        }
        let moment = Moment::parse(time, order).map_err(|fault| table.error(row, fault))?;
        let plain = name.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
        let name = spellings.entry(plain).or_insert_with(|| name.to_owned());
        let place = Placement {
            author: Author { name: name.clone(), ..Author::default() },
            stated_problem: Some(problem.to_owned()),
            ..Placement::default()
        };
        Ok(Upload { path: parts, place: place.at(moment, number) })
    };
    table.body().enumerate().map(upload).collect()
}

/// Lists the files of each upload with their places, and then the rest, which are nobody's.
pub fn place(items: Vec<Item>, uploads: Vec<Upload>) -> (Vec<Item>, Vec<Option<Placement>>) {
    let (below, mut is_used, mut all) = (by_path(&items), vec![false; items.len()], Vec::new());
    for Upload { path, place } in uploads {
        let own = below.get(&*path).map_or(&[][..], Vec::as_slice);
        for &index in own {
            let parts = &items[index].parts;
            let inner = parts[path.len().min(parts.len() - 1)..].to_vec();
            all.push((items[index].clone(), Some(Placement { inner, ..place.clone() })));
            is_used[index] = true;
        }
        // An attempt that cannot be judged would change the penalty, so it must not go unseen.
        if !own.iter().any(|index| {
            matches!(
                items[*index].kind,
                FileKind::Source | FileKind::Output | FileKind::Unusable(..)
            )
        }) {
            let mut item = Item::empty_folder(path);
            if !item.parts.is_empty() {
                item.kind = FileKind::unusable(
                    "is an attempt with no source",
                    "restore it, or leave it out with --exclude",
                );
            }
            all.push((item, Some(place)));
        }
    }
    for (mut item, _) in items.iter().cloned().zip(is_used).filter(|(_, is_used)| !is_used) {
        if item.kind.is_code() {
            item.kind = FileKind::unusable(
                "is not among the attempts",
                "list it, or leave it out with --exclude",
            );
        }
        all.push((item, None));
    }
    all.into_iter().unzip()
}

/// The items at or below each path.
fn by_path(items: &[Item]) -> HashMap<&[String], Vec<usize>> {
    let mut below: HashMap<&[String], Vec<usize>> = HashMap::new();
    for (index, item) in items.iter().enumerate() {
        (1..=item.parts.len())
            .for_each(|depth| below.entry(&item.parts[..depth]).or_default().push(index));
    }
    below
}
