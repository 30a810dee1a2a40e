//! The names that a statement would use: `t` cases, `n` items, `u v` for an edge, `s` for a word.

use super::bounds::{Bounds, Link};
use super::columns::{Class, Columns};
use super::counts::ColumnId;
use super::evidence::Claim;

pub struct Names {
    names: Vec<String>,
    /// The block of each named column; a name is free again outside it.
    taken: Vec<(ColumnId, String)>,
}

impl Names {
    pub fn new(
        columns: &Columns<'_>,
        bounds: &[Bounds],
        edges: &[[ColumnId; 2]],
        grids: &[ColumnId],
    ) -> Self {
        let mut names = Self { names: vec![String::new(); columns.0.len()], taken: Vec::new() };
        let link = |end: &Option<Claim<Link>>| end.as_ref().map(|claim| claim.what.column);
        let all = || (1..columns.0.len()).filter(|id| columns.0[*id].class != Class::Unused);
        let counts = |id: ColumnId, list: ColumnId| {
            columns.0[list].length.is_some_and(|count| count.variables().contains(&id))
        };
        for id in all() {
            let column = &columns.0[id];
            let is_first_alone = id == 1 && columns.0[2].class == Class::Block;
            let counts_cases = is_first_alone
                && all().any(|inner| columns.0[inner].block == 2 && columns.0[inner].is_size);
            let is_start = all()
                .any(|later| link(&bounds[later].low) == Some(id) && !bounds[later].is_fixed());
            let is_limit = all().any(|later| link(&bounds[later].high) == Some(id));
            let is_square = |row: &ColumnId| {
                link(&bounds[*row].high).is_some_and(|width| counts(width, columns.0[*row].block))
            };
            let oblong = || grids.iter().filter(|row| !is_square(row));
            let choices = match column.class {
                Class::Block => "i j",
                Class::Word if grids.contains(&id) => "g",
                Class::Word => "s p",
                _ if columns.is_array(id) => "a b c d",
                _ if edges.iter().any(|ends| ends.contains(&id)) => "u v",
                _ if oblong().any(|row| counts(id, columns.0[*row].block)) => "h",
                _ if oblong().any(|row| link(&bounds[*row].high) == Some(id)) => "w",
                _ if counts_cases => "t",
                _ if column.is_size || is_limit => "n m q k",
                _ if is_start && column.block != 0 => "l",
                _ if link(&bounds[id].low).is_some() && column.block != 0 => "r",
                _ if link(&bounds[id].high).is_some() && column.block == 0 => "k",
                _ if column.block == 0 && all().count() == 1 => "n",
                _ if all().all(|other| columns.0[other].length.is_none()) => "a b c d e f",
                _ => "x y z",
            };
            names.give(columns, id, choices);
        }
        names
    }

    fn give(&mut self, columns: &Columns<'_>, id: ColumnId, choices: &str) {
        let visible: Vec<ColumnId> = columns.blocks_around(id).collect();
        // A total names a value of a closed block, and a table leaves its block.
        let is_global =
            columns.0[id].is_size || columns.0[id].class == Class::Word || columns.is_array(id);
        let is_free = |name: &String| {
            !self
                .taken
                .iter()
                .any(|(block, taken)| taken == name && (is_global || visible.contains(block)))
        };
        let first = choices.split(' ').next().unwrap_or_default();
        let numbered = (2..).map(|number| format!("{first}{number}"));
        let name =
            choices.split(' ').map(str::to_owned).chain(numbered).find(is_free).unwrap_or_default();
        self.taken.push((if is_global { 0 } else { columns.home(id) }, name.clone()));
        self.names[id] = name;
    }

    pub fn of(&self, id: ColumnId) -> &str {
        &self.names[id]
    }
}
