//! The text of the spec: the format, with the range of each variable and all that can be claimed.
//! A comment marks what rests on little evidence.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::bounds::Bounds;
use super::columns::Class;
use super::counts::ColumnId;
use super::evidence::{Claim, Evidence, spell};
use super::format::{Block, Line, Part, Times};
use super::names::Names;
use super::structures::quoted;
use super::writer::Writer;
use crate::spec::model::MOST_TOTALS;

pub fn spec(evidence: &Evidence<'_>, format: &[Part]) -> String {
    let columns = &evidence.columns;
    let bounds = |id: ColumnId| match columns.0[id].class {
        Class::Unused | Class::Block => Bounds::none(),
        _ => evidence.bounds(id),
    };
    let bounds: Vec<Bounds> = (0..columns.0.len()).into_par_iter().map(bounds).collect();
    let (mut graphs, mut grids) = (BTreeMap::new(), Vec::new());
    for (block, line) in single_lines(format) {
        graphs.extend(evidence.edges_on(line).map(|edges| (block, edges)));
        let is_row =
            line.singles == 1 && line.array.is_none() && columns.0[line.first].class == Class::Word;
        if is_row && bounds[line.first].is_fixed() && columns.0[block].length.is_some() {
            grids.push(line.first);
        }
    }
    let ends: Vec<_> = graphs.values().map(|(ends, _)| *ends).collect();
    let names = Names::new(columns, &bounds, &ends, &grids);
    let (used, doubts) = (BTreeSet::new(), Vec::new());
    let mut writer = Writer {
        evidence,
        bounds,
        graphs,
        grids,
        names,
        used,
        on_one_line: BTreeSet::new(),
        totals: 0,
        blanks: 0,
        doubts,
    };
    writer.parts(format).into_iter().map(|line| line + "\n").collect()
}

/// The blocks that hold one line, with that line.
pub fn single_lines(parts: &[Part]) -> Vec<(ColumnId, Line)> {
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
                    let special = self.choice_of_words(*line).or_else(|| self.one_line(*line));
                    lines.extend(special.unwrap_or_else(|| vec![self.line(None, *line)]));
                    lines.extend(self.conditions(*line));
                }
                Part::Text(id) => {
                    let line = Line { first: *id, singles: 1, array: None };
                    lines.extend(
                        self.choice_of_words(line).unwrap_or_else(|| vec![self.line(None, line)]),
                    );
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
                && self.glued(id).is_none()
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
        let letters = self.evidence.letters(&self.evidence.columns.0[id].words);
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
            || self.glued(id).is_some()
            || (self.evidence.columns.0[id].class != Class::Word
                && self.evidence.order(id).is_some())
        {
            return None;
        }
        let (width, domain, comment) = (self.count(width), self.domain(id), self.comment());
        Some(vec![format!("{}[{height}][{width}]: {domain}{comment}", self.names.of(id))])
    }

    /// Writes an array as a `repeat` on one line, if a plain array cannot say what is known of it.
    fn one_line(&mut self, line: Line) -> Option<Vec<String>> {
        let length = line.array.filter(|_| line.singles == 0)?;
        let is_in_block = self.evidence.columns.0[line.first].block != 0;
        let index = if is_in_block { "at" } else { "i" };
        let (uses_index, body) = self.element(line.first, index)?;
        self.on_one_line.insert(line.first);
        let index = if uses_index { format!(" as {index}") } else { String::new() };
        Some(braced(&format!("repeat {}{index} on one line", self.count(length)), "", body))
    }

    /// A line that is always one of a few words.
    fn choice_of_words(&self, line: Line) -> Option<Vec<String>> {
        let words = self
            .literals(line.first)
            .filter(|words| words.len() > 1 && line.end() == line.first + 1)?;
        Some(braced("either", "", words.into_iter().map(quoted).collect()))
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
            if let Some(pieces) = self.glued(id).filter(|_| !self.evidence.columns.is_array(id)) {
                items.push((pieces, String::new()));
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
}

fn braced(head: &str, comment: &str, body: Vec<String>) -> Vec<String> {
    let body = body.into_iter().map(|line| format!("  {line}"));
    [format!("{head} {{{comment}")].into_iter().chain(body).chain(["}".to_owned()]).collect()
}
