//! What follows the colon of each variable: its range or its letters, and its order.

use std::collections::BTreeSet;

use super::columns::Class;
use super::counts::ColumnId;
use super::evidence::spell;
use super::pieces::are_long_numbers;
use super::positions::{Partner, Tie};
use super::structures::alphabet;
use super::writer::Writer;

impl Writer<'_, '_> {
    /// The words of a column that has so few that they are surely all, and that can be quoted.
    pub fn literals(&self, id: ColumnId) -> Option<BTreeSet<&[u8]>> {
        let (columns, column) = (&self.evidence.columns, &self.evidence.columns.0[id]);
        let mut words = BTreeSet::new();
        let is_few = column.words.iter().all(|word| !words.insert(*word) || words.len() <= 6);
        let is_quotable =
            |word: &&[u8]| !word.is_empty() && !word.windows(2).any(|two| two == b"  ");
        let is_sure = words.iter().all(is_quotable)
            && column.words.len() >= (5 * words.len()).max(3)
            && self.bounds[id].seen.high > 1;
        (is_few
            && is_sure
            && !self.is_linked(id)
            && !columns.is_array(id)
            && self.bounds[id].high.is_none())
        .then_some(words)
    }

    pub fn domain(&mut self, id: ColumnId) -> String {
        let column = &self.evidence.columns.0[id];
        if let Some(last) = self.graph_of(id).map(|edges| edges.last) {
            return format!("{}..{}", 1 + last.offset, self.link(last));
        }
        let [low, high] = self.ends(id);
        let length = if low == high { low.clone() } else { format!("{low}..{high}") };
        match column.class {
            Class::Real => format!("real {low}..{high} digits {}", column.digits),
            Class::Word if are_long_numbers(&column.words) => format!("number length {length}"),
            Class::Word => {
                let has_runs =
                    column.words.iter().any(|word| word.windows(2).any(|two| two == b"  "));
                let mut letters = self.evidence.letters(&column.words);
                letters.retain(|letter| *letter != b' ' || has_runs);
                let noun = if column.is_text { "text" } else { "word" };
                format!("{noun} {} length {length}", alphabet(&letters))
            }
            _ => format!("{low}..{high}"),
        }
    }

    /// Writes the two bounds of a value, or of a word's length.
    fn ends(&mut self, id: ColumnId) -> [String; 2] {
        let (column, bounds) = (&self.evidence.columns.0[id], self.bounds[id].clone());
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
        match (bounds.is_mirrored && bounds.low.is_none(), high.contains(['-', '+'])) {
            (true, true) => [format!("-({high})"), high],
            (true, false) => [format!("-{high}"), high],
            (false, _) => [low, high],
        }
    }

    pub fn order(&mut self, id: ColumnId) -> String {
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

    /// Writes the pieces of a column of words, if they have an inner structure.
    pub fn glued(&self, id: ColumnId) -> Option<String> {
        let (column, bounds) = (&self.evidence.columns.0[id], &self.bounds[id]);
        let is_free = !column.is_text && !self.is_linked(id) && !bounds.is_fixed();
        self.evidence
            .glued(self.names.of(id), &column.words)
            .filter(|_| is_free && self.literals(id).is_none())
    }

    /// Writes the lines for one element of an array, if it needs its position or has pieces.
    pub fn element(&mut self, id: ColumnId, index: &str) -> Option<(bool, Vec<String>)> {
        if let Some(pieces) = self.glued(id) {
            return Some((false, vec![pieces]));
        }
        let is_ordered = self.evidence.order(id).is_some_and(|order| order.what != "distinct");
        let is_integer = self.evidence.columns.0[id].class == Class::Integer;
        let tie = (is_integer && !is_ordered).then(|| self.evidence.tie(id))??;
        let (Tie::AtMost(partner, offset)
        | Tie::AtLeast(partner, offset)
        | Tie::Never(partner, offset)) = tie.what;
        let partner = match partner {
            Partner::Index => index.to_owned(),
            Partner::Array(other) if self.on_one_line.contains(&other) => return None,
            Partner::Array(other) => format!("{}[{index}]", self.names.of(other)),
        };
        let partner = if offset == 0 { partner } else { format!("{partner}{offset:+}") };
        self.doubts.extend(tie.is_weak().then(|| format!("the bound {partner}")));
        let ([mut low, mut high], name) = (self.ends(id), self.names.of(id).to_owned());
        let (mut order, mut rule) = (String::new(), None);
        match tie.what {
            Tie::AtMost(Partner::Index, _) if self.bounds[id].high.is_some() => high = partner,
            Tie::AtMost(..) => high = format!("min({partner}, {high})"),
            Tie::AtLeast(..) => low = format!("max({partner}, {low})"),
            Tie::Never(..) => {
                (order, rule) = (self.order(id), Some(format!("require {name} != {partner}")))
            }
        }
        let line = format!("{name}: {low}..{high}{order}{}", self.comment());
        Some((true, [line].into_iter().chain(rule).collect()))
    }
}
