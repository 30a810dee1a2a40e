//! The `require` lines of an inferred spec.

use super::columns::Class;
use super::counts::ColumnId;
use super::evidence::{Claim, spell};
use super::format::Line;
use super::pieces::are_long_numbers;
use super::writer::Writer;

impl Writer<'_, '_> {
    /// The `require` lines about the single integers of a line.
    pub fn conditions(&mut self, line: Line) -> Vec<String> {
        let (evidence, columns) = (self.evidence, &self.evidence.columns);
        let singles = line.first..line.first + line.singles;
        let ids: Vec<ColumnId> =
            singles.filter(|id| columns.0[*id].class == Class::Integer).collect();
        let mut found: Vec<Claim<String>> = Vec::new();
        let mut add =
            |bits: Option<f64>, what: String| found.extend(bits.map(|bits| Claim { what, bits }));
        for (at, &id) in ids.iter().enumerate() {
            let (name, is_repeated) = (self.names.of(id), columns.0[id].block != 0);
            if let Some(claim) = evidence.parity(id).filter(|_| self.graph_of(id).is_none()) {
                add(Some(claim.bits), format!("{name} % 2 = {}", claim.what));
            }
            let block = columns.0[id].block;
            let is_numbered = columns.0[block].length.is_some() && self.bounds[id].high.is_some();
            let is_free = is_numbered && self.graph_of(id).is_none() && !columns.0[id].is_size;
            if let Some(claim) = is_free.then(|| evidence.avoids_index(id)).flatten() {
                self.used.insert(block);
                let less = if claim.what < 0 { "-1" } else { "" };
                add(Some(claim.bits), format!("{name} != {}{less}", self.names.of(block)));
            }
            let Some(&before) = ids[..at].last() else { continue };
            let (pair, other) = ([before, id], self.names.of(before));
            let is_ordered = self.bounds[id].low.as_ref().filter(|link| link.what.column == before);
            if self.graph_of(id).is_some() && self.graph_of(before).is_some() {
                if let Some(claim) = is_ordered {
                    add(
                        Some(claim.bits),
                        format!(
                            "{other} {} {name}",
                            if claim.what.offset == 0 { "<=" } else { "<" }
                        ),
                    );
                }
            } else if columns.0[id].is_size || columns.0[before].is_size {
                let is_edge_count =
                    self.graphs.values().any(|(_, graph)| pair.contains(&graph.what.last.column));
                if let Some(limit) = evidence.product(pair).filter(|_| !is_edge_count) {
                    add(
                        Some(columns.inputs() as f64),
                        format!("{other}*{name} <= {}", spell(limit, 0)),
                    );
                }
            } else if let Some(claim) =
                is_ordered.filter(|_| is_repeated).and_then(|_| evidence.disjoint(pair))
            {
                add(Some(claim.bits), format!("disjoint({other}..{name})"));
            } else if is_repeated && ids.len() <= 3 && at == 1 {
                let link = |id: ColumnId| self.bounds[id].high.as_ref().map(|claim| claim.what);
                if is_ordered.is_none() && link(id).is_some() && link(id) == link(before) {
                    add(
                        evidence.differ(pair).map(|claim| claim.bits),
                        format!("{other} != {name}"),
                    );
                }
                if pair.iter().all(|id| evidence.order(*id).is_none()) {
                    add(
                        evidence.distinct_pairs(pair).map(|claim| claim.bits),
                        format!("distinct({other}, {name})"),
                    );
                }
            }
        }
        for id in line.first..line.first + line.singles {
            let words = &columns.0[id].words;
            let is_positive =
                words.iter().all(|word| *word != b"0") && self.bounds[id].constant.low <= 1;
            if is_positive && are_long_numbers(words) && self.literals(id).is_none() {
                add(Some(words.len() as f64), format!("{}[1] != \"0\"", self.names.of(id)));
            }
        }
        let line = |claim: Claim<String>| {
            format!(
                "require {}{}",
                claim.what,
                if claim.is_weak() { "  # little evidence" } else { "" }
            )
        };
        found.into_iter().map(line).collect()
    }
}
