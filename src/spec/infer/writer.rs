//! What is known while a spec is written, and how a formula names a value.

use std::collections::{BTreeMap, BTreeSet};

use super::bounds::{Bounds, Link};
use super::columns::Class;
use super::counts::{ColumnId, Count};
use super::evidence::{Claim, Evidence, spell};
use super::names::Names;
use super::structures::Edges;

pub struct Writer<'e, 'a> {
    pub evidence: &'e Evidence<'a>,
    pub bounds: Vec<Bounds>,
    /// By the block, with the ends.
    pub graphs: BTreeMap<ColumnId, ([ColumnId; 2], Claim<Edges>)>,
    pub grids: Vec<ColumnId>,
    pub names: Names,
    /// The columns that a formula names.
    pub used: BTreeSet<ColumnId>,
    /// The arrays that are written as a `repeat` on one line, and so cannot be indexed.
    pub on_one_line: BTreeSet<ColumnId>,
    pub totals: usize,
    pub blanks: usize,
    /// What the next line's comment is to mark.
    pub doubts: Vec<String>,
}

impl Writer<'_, '_> {
    pub fn graph_of(&self, id: ColumnId) -> Option<&Edges> {
        let (ends, claim) = self.graphs.get(&self.evidence.columns.0[id].block)?;
        ends.contains(&id).then_some(&claim.what)
    }

    pub fn count(&mut self, count: Count) -> String {
        self.used.extend(count.variables());
        count.text(|id| self.names.of(id).to_owned())
    }

    pub fn link(&mut self, Link { column, offset }: Link) -> String {
        self.used.insert(column);
        let digits = if self.evidence.columns.0[column].class == Class::Real {
            self.evidence.columns.0[column].digits
        } else {
            0
        };
        let step = spell(offset.abs().into(), digits);
        match offset {
            0 => self.value(column),
            ..0 => format!("{}-{step}", self.value(column)),
            _ => format!("{}+{step}", self.value(column)),
        }
    }

    /// How a formula names the column.
    pub fn value(&self, id: ColumnId) -> String {
        let name = self.names.of(id);
        if self.evidence.columns.0[id].class == Class::Word {
            format!("len({name})")
        } else {
            name.to_owned()
        }
    }

    pub fn comment(&mut self) -> String {
        let mut doubts = std::mem::take(&mut self.doubts);
        doubts.dedup();
        if doubts.is_empty() {
            String::new()
        } else {
            format!("  # little evidence for {}", doubts.join(", "))
        }
    }

    /// True if the bound of another column names this one.
    pub fn is_linked(&self, id: ColumnId) -> bool {
        let mut links = self.bounds.iter().flat_map(|own| own.low.iter().chain(&own.high));
        links.any(|link| link.what.column == id)
    }
}
