//! The text of the spec: the format, with the range of each variable and all that can be claimed.
//! A comment marks what rests on little evidence.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::bounds::{Bounds, Link};
use super::columns::Class;
use super::counts::{ColumnId, Count};
use super::evidence::{Claim, Evidence, spell};
use super::format::{Block, Line, Part, Times};
use super::names::Names;
use super::structures::{Edges, alphabet, quoted};
use crate::spec::model::MOST_TOTALS;

struct Writer<'e, 'a> {
    evidence: &'e Evidence<'a>,
    bounds: Vec<Bounds>,
    /// By the block, with the ends.
    graphs: BTreeMap<ColumnId, ([ColumnId; 2], Claim<Edges>)>,
    grids: Vec<ColumnId>,
    names: Names,
    /// The columns that a formula names.
    used: BTreeSet<ColumnId>,
    totals: usize,
    blanks: usize,
    /// What the next line's comment is to mark.
    doubts: Vec<String>,
}

pub fn spec(evidence: &Evidence<'_>, format: &[Part]) -> String {
    let columns = &evidence.columns;
    let bounds = |id: ColumnId| match columns.0[id].class {
        Class::Unused | Class::Block => Bounds::none(),
        _ => evidence.bounds(id),
    };
    let bounds: Vec<Bounds> = (0..columns.0.len()).into_par_iter().map(bounds).collect();
    let (mut graphs, mut grids) = (BTreeMap::new(), Vec::new());
    for (block, line) in single_lines(format) {
        let pairs = (line.first + 1..line.first + line.singles).map(|second| [second - 1, second]);
        let mut pairs = pairs.filter(|ends| {
            ends.iter().all(|id| columns.0[*id].class == Class::Integer && !columns.0[*id].is_size)
        });
        graphs.extend(pairs.find_map(|ends| Some((block, (ends, evidence.edges(ends)?)))));
        let is_row =
            line.singles == 1 && line.array.is_none() && columns.0[line.first].class == Class::Word;
        if is_row && bounds[line.first].is_fixed() && columns.0[block].length.is_some() {
            grids.push(line.first);
        }
    }
    let ends: Vec<_> = graphs.values().map(|(ends, _)| *ends).collect();
    let names = Names::new(columns, &bounds, &ends, &grids);
    let (used, doubts) = (BTreeSet::new(), Vec::new());
    let mut writer =
        Writer { evidence, bounds, graphs, grids, names, used, totals: 0, blanks: 0, doubts };
    writer.parts(format).into_iter().map(|line| line + "\n").collect()
}

/// The blocks that hold one line, with that line.
fn single_lines(parts: &[Part]) -> Vec<(ColumnId, Line)> {
    let inside = |part: &Part| match part {
        Part::Repeat(block) => match block.body[..] {
            [Part::Line(line)] => vec![(block.id, line)],
            _ => single_lines(&block.body),
        },
        _ => Vec::new(),
    };
    parts.iter().flat_map(inside).collect()
}

impl Writer<'_, '_> {
    fn parts(&mut self, parts: &[Part]) -> Vec<String> {
        let mut lines = Vec::new();
        for part in parts {
            match part {
                Part::Line(line) => {
                    lines.extend(
                        self.choice_of_words(*line).unwrap_or_else(|| vec![self.line(None, *line)]),
                    );
                    lines.extend(self.conditions(*line));
                }
                Part::Either(variants) => {
                    let body = variants.iter().map(|v| self.line(Some(&v.key), v.rest)).collect();
                    lines.extend(braced("either", "", body));
                }
                Part::Repeat(block) => lines.extend(self.block(block)),
            }
        }
        lines
    }

    fn block(&mut self, block: &Block) -> Vec<String> {
        let columns = &self.evidence.columns;
        let mut head = match &block.times {
            Times::Count(count) => self.count(*count),
            Times::UntilLine(text) => {
                format!("until {} max {}", quoted(text), self.most_repetitions(block))
            }
            Times::UntilEnd => format!("until eof max {}", self.most_repetitions(block)),
        };
        if let (Times::Count(_), [Part::Line(line)]) = (&block.times, &block.body[..])
            && let Some(lines) = self.grid(&head, *line).or_else(|| self.table(&head, block, *line))
        {
            return lines;
        }
        let body = self.parts(&block.body);
        if self.used.contains(&block.id) {
            head += &format!(" as {}", self.names.of(block.id));
        }
        if let Some((ends, claim)) = self.graphs.get(&block.id) {
            let (noun, [u, v]) = (
                if claim.what.is_tree { "tree" } else { "graph" },
                ends.map(|id| self.names.of(id)),
            );
            head += &format!(" as {noun}({u}, {v})");
            claim.what.words.iter().for_each(|word| head += &format!(" {word}"));
            self.doubts.extend(claim.is_weak().then(|| format!("the {noun}")));
        }
        let mut lines = braced(&format!("repeat {head}"), &self.comment(), body);
        for id in (block.id + 1..columns.0.len()).filter(|id| columns.0[*id].block == block.id) {
            if self.totals < MOST_TOTALS
                && self.literals(id).is_none()
                && let Some(limit) = self.evidence.total(id)
            {
                self.totals += 1;
                lines.push(format!("total {} <= {}", self.value(id), spell(limit, 0)));
            }
        }
        lines
    }

    fn most_repetitions(&self, block: &Block) -> String {
        spell(self.evidence.rounded_up(self.evidence.most(block.id)), 0)
    }

    fn grid(&mut self, height: &str, line: Line) -> Option<Vec<String>> {
        let id = self.grids.iter().copied().find(|row| *row == line.first)?;
        let width = self.link(self.bounds[id].high.as_ref()?.what);
        let letters = self.evidence.letters(id);
        let head = format!("grid {}[{height}][{width}]: {}", self.names.of(id), quoted(&letters));
        let rule = |rule: Claim<String>| {
            let comment = if rule.is_weak() { "  # little evidence" } else { "" };
            rule.what + comment
        };
        let rules: Vec<String> =
            self.evidence.grid_rules(id, &letters).into_iter().map(rule).collect();
        Some(if rules.is_empty() { vec![head] } else { braced(&head, "", rules) })
    }

    fn table(&mut self, height: &str, block: &Block, line: Line) -> Option<Vec<String>> {
        let (width, id) = (line.array.filter(|_| line.singles == 0)?, line.first);
        let links = [&self.bounds[id].low, &self.bounds[id].high];
        let is_by_row = width.variables().contains(&block.id)
            || links.into_iter().flatten().any(|link| link.what.column == block.id);
        if is_by_row
            || (self.evidence.columns.0[id].class != Class::Word
                && self.evidence.order(id).is_some())
        {
            return None;
        }
        let (width, domain, comment) = (self.count(width), self.domain(id), self.comment());
        Some(vec![format!("{}[{height}][{width}]: {domain}{comment}", self.names.of(id))])
    }

    /// A line that is always one of a few words.
    fn choice_of_words(&self, line: Line) -> Option<Vec<String>> {
        let words = self
            .literals(line.first)
            .filter(|words| words.len() > 1 && line.end() == line.first + 1)?;
        Some(braced("either", "", words.into_iter().map(quoted).collect()))
    }

    /// The words of a column that has so few that they are surely all, and that can be quoted.
    fn literals(&self, id: ColumnId) -> Option<BTreeSet<&[u8]>> {
        let (columns, column) = (&self.evidence.columns, &self.evidence.columns.0[id]);
        let is_linked = self
            .bounds
            .iter()
            .flat_map(|b| b.low.iter().chain(&b.high))
            .any(|link| link.what.column == id);
        let mut words = BTreeSet::new();
        let is_few = column.words.iter().all(|word| !words.insert(*word) || words.len() <= 6);
        let is_sure =
            column.words.len() >= (5 * words.len()).max(3) && self.bounds[id].seen.high > 1;
        (is_few && is_sure && !is_linked && !columns.is_array(id) && self.bounds[id].high.is_none())
            .then_some(words)
    }

    fn line(&mut self, key: Option<&[u8]>, line: Line) -> String {
        // Each item is its names and their domain; neighbours with the same domain share it.
        let mut items: Vec<(String, String)> =
            key.iter().map(|key| (quoted(key), String::new())).collect();
        for id in line.first..line.end() {
            if let Some(words) = self.literals(id).filter(|words| words.len() == 1) {
                items.extend(words.into_iter().map(|word| (quoted(word), String::new())));
                continue;
            }
            let mut name = self.names.of(id).to_owned();
            if let Some(length) = self.evidence.columns.0[id].length {
                name += &format!("[{}]", self.count(length));
            }
            let domain = format!(
                ": {}{}",
                self.domain(id),
                if key.is_some() { String::new() } else { self.order(id) }
            );
            match items.last_mut() {
                Some((names, last)) if *last == domain && !name.contains('[') => {
                    *names += &format!(" {name}")
                }
                _ => items.push((name, domain)),
            }
        }
        if items.is_empty() {
            self.blanks += 1;
            return format!("blank{}[0]: 0..0", self.blanks);
        }
        let items: Vec<String> = items.into_iter().map(|(names, domain)| names + &domain).collect();
        items.join(", ") + &self.comment()
    }

    fn domain(&mut self, id: ColumnId) -> String {
        let column = &self.evidence.columns.0[id];
        if let Some(last) = self.graph_of(id).map(|edges| edges.last) {
            return format!("{}..{}", 1 + last.offset, self.link(last));
        }
        let bounds = self.bounds[id].clone();
        let digits = if column.class == Class::Real { column.digits } else { 0 };
        let [low, high] = [
            (&bounds.low, bounds.constant.low, "max"),
            (&bounds.high, bounds.constant.high, "min"),
        ]
        .map(|(link, constant, function)| {
            let spelled = spell(constant, digits);
            let Some(claim) = link else { return spelled };
            let text = self.link(claim.what);
            self.doubts.extend(claim.is_weak().then(|| format!("the bound {text}")));
            let other = claim.what.column;
            let is_also_constant = match function {
                "min" => constant * 2 <= self.evidence.most(other),
                _ => constant > self.bounds[other].constant.low + 1 && constant > 1,
            };
            if is_also_constant && !bounds.is_fixed() {
                format!("{function}({text}, {spelled})")
            } else {
                text
            }
        });
        if bounds.is_weak && bounds.high.is_none() {
            let [least, most] = [bounds.seen.low, bounds.seen.high].map(|end| spell(end, digits));
            self.doubts.push(format!("{} (seen {least}..{most})", self.value(id)));
        }
        match column.class {
            Class::Real => format!("real {low}..{high} digits {digits}"),
            Class::Word if low == high => {
                format!("word {} length {low}", alphabet(&self.evidence.letters(id)))
            }
            Class::Word => {
                format!("word {} length {low}..{high}", alphabet(&self.evidence.letters(id)))
            }
            _ => format!("{low}..{high}"),
        }
    }

    fn order(&mut self, id: ColumnId) -> String {
        let (columns, column) = (&self.evidence.columns, &self.evidence.columns.0[id]);
        let mut links = self.bounds[id].low.iter().chain(&self.bounds[id].high);
        let is_free = !links.any(|link| columns.home(link.what.column) == column.block);
        let is_list = columns.is_array(id) || (column.block != 0 && is_free && !column.is_size);
        if !is_list || column.class == Class::Word || self.graph_of(id).is_some() {
            return String::new();
        }
        let Some(claim) = self.evidence.order(id) else { return String::new() };
        self.doubts.extend(claim.is_weak().then(|| claim.what.to_owned()));
        format!(" {}", claim.what)
    }

    /// The `require` lines about the single integers of a line.
    fn conditions(&mut self, line: Line) -> Vec<String> {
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
        let line = |claim: Claim<String>| {
            format!(
                "require {}{}",
                claim.what,
                if claim.is_weak() { "  # little evidence" } else { "" }
            )
        };
        found.into_iter().map(line).collect()
    }

    fn graph_of(&self, id: ColumnId) -> Option<&Edges> {
        let (ends, claim) = self.graphs.get(&self.evidence.columns.0[id].block)?;
        ends.contains(&id).then_some(&claim.what)
    }

    fn count(&mut self, count: Count) -> String {
        self.used.extend(count.variables());
        count.text(|id| self.names.of(id).to_owned())
    }

    fn link(&mut self, Link { column, offset }: Link) -> String {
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
    fn value(&self, id: ColumnId) -> String {
        let name = self.names.of(id);
        if self.evidence.columns.0[id].class == Class::Word {
            format!("len({name})")
        } else {
            name.to_owned()
        }
    }

    fn comment(&mut self) -> String {
        let mut doubts = std::mem::take(&mut self.doubts);
        doubts.dedup();
        if doubts.is_empty() {
            String::new()
        } else {
            format!("  # little evidence for {}", doubts.join(", "))
        }
    }
}

fn braced(head: &str, comment: &str, body: Vec<String>) -> Vec<String> {
    let body = body.into_iter().map(|line| format!("  {line}"));
    [format!("{head} {{{comment}")].into_iter().chain(body).chain(["}".to_owned()]).collect()
}
