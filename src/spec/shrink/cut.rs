//! Which items survive when lists get shorter. All the lists that share a count lose the same
//! stretch, so parallel arrays stay in step and indices into them can be renumbered.

use crate::spec::span::Span;

#[derive(Clone, Copy, Default)]
pub struct Cut {
    pub start: usize,
    pub length: usize,
}

impl Cut {
    /// The positions that stay when `had` items become `wanted`; `None` if that is more.
    pub fn list(self, had: usize, wanted: usize) -> Option<Vec<usize>> {
        let lost = had.checked_sub(wanted)?;
        // A list of 2*n loses two items for each that n loses.
        let is_multiple = self.length > 0 && lost % self.length == 0;
        let scale = if is_multiple { lost / self.length } else { 1 };
        let start = self.start.saturating_mul(scale).min(wanted);
        Some((0..start).chain(start + lost..had).collect())
    }

    /// Like [`Self::list`], for `had` items in rows of `had_columns`.
    pub fn table(
        self,
        had: usize,
        had_columns: usize,
        rows: usize,
        columns: usize,
    ) -> Option<Vec<usize>> {
        if rows == 0 || columns == 0 {
            return Some(Vec::new());
        }
        let rows = self.list(had.checked_div(had_columns)?, rows)?;
        let columns = self.list(had_columns, columns)?;
        Some(
            rows.iter()
                .flat_map(|row| columns.iter().map(move |c| row * had_columns + c))
                .collect(),
        )
    }

    /// What an index into `old` becomes in `new`; one that was cut goes to the item before.
    pub fn renumber(self, value: i128, old: Span, new: Span) -> i128 {
        let lost = old.high - new.high;
        let first_lost = old.low.min(1) + self.start as i128;
        let is_moved = self.length > 0 && lost > 0 && value >= first_lost;
        new.nearest(if is_moved { (value - lost).max(first_lost - 1) } else { value })
    }
}
