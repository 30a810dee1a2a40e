//! Changing as few letters of a word as it takes to meet each `require` on its letters and counts.

use super::Generator;
use crate::spec::alphabet::Alphabet;
use crate::spec::expr::{Expr, Operator, Table, VariableId};

impl Generator<'_> {
    pub(super) fn fix(&mut self, id: VariableId, alphabet: &Alphabet, word: &mut [u8]) {
        let model = self.model;
        self.values.tables[id] = Table::of_letters(word);
        let mut rules = Vec::new();
        for condition in model.conditions.iter().filter(|c| c.scope == model.variables[id].scope) {
            conjuncts(&condition.expr, &mut rules);
        }
        rules.retain(|rule| rule.variables().last() == Some(&id));
        let mut is_fixed = vec![false; word.len()];
        for rule in &rules {
            if let Some(Expr::Letter(_, at)) =
                rule.find(|part| matches!(part, Expr::Letter(of, _) if *of == id))
                && let Some(at) = at
                    .value(&self.values)
                    .ok()
                    .and_then(|at| usize::try_from(at).ok()?.checked_sub(1))
                && at < word.len()
            {
                is_fixed[at] = true;
                self.fix_letter(id, rule, at, alphabet);
            }
        }
        for rule in &rules {
            if let Some(count @ Expr::Count(_, letters)) =
                rule.find(|part| matches!(part, Expr::Count(of, _) if *of == id))
            {
                let change = self.change_of_count(rule, &count, word.len());
                self.fix_count(id, letters, change, alphabet, &is_fixed);
            }
        }
        for (letter, fixed) in word.iter_mut().zip(&self.values.tables[id].elements) {
            *letter = *fixed as u8;
        }
    }

    fn fix_letter(&mut self, id: VariableId, rule: &Expr, at: usize, alphabet: &Alphabet) {
        let mut letters = alphabet.letters.clone();
        self.random.shuffle(&mut letters);
        for letter in letters {
            if matches!(rule.value(&self.values), Ok(1)) {
                return;
            }
            self.values.tables[id].set_letter(at, letter.into());
        }
    }

    /// The least change of `count` that makes `rule` hold; 0 if none does.
    fn change_of_count(&self, rule: &Expr, count: &Expr, length: usize) -> i128 {
        let (now, length) = (count.value(&self.values).unwrap_or(0), length as i128);
        let holds = |change: &i128| {
            (0..=length).contains(&(now + change))
                && matches!(rule.replaced(count, now + change).value(&self.values), Ok(1))
        };
        let has_other_counts =
            rule.replaced(count, 0).find(|part| matches!(part, Expr::Count(..))).is_some();
        // Another count is worked out afresh at each try.
        let reach = if has_other_counts { length.min((1 << 24) / length.max(1)) } else { length };
        (0..=reach).flat_map(|step| [step, -step]).find(holds).unwrap_or(0)
    }

    fn fix_count(
        &mut self,
        id: VariableId,
        counted: u128,
        change: i128,
        alphabet: &Alphabet,
        is_fixed: &[bool],
    ) {
        let is_wanted = |letter: i128| (counted >> letter & 1 == 1) == (change > 0);
        let wanted: Vec<i128> =
            alphabet.letters.iter().map(|l| i128::from(*l)).filter(|l| is_wanted(*l)).collect();
        if change == 0 || wanted.is_empty() {
            return;
        }
        let letters = &self.values.tables[id].elements;
        let mut places: Vec<usize> =
            (0..letters.len()).filter(|at| !is_fixed[*at] && !is_wanted(letters[*at])).collect();
        self.random.shuffle(&mut places);
        for at in places.into_iter().take(change.unsigned_abs() as usize) {
            self.values.tables[id].set_letter(at, self.random.choose(&wanted));
        }
    }
}

fn conjuncts<'e>(expr: &'e Expr, found: &mut Vec<&'e Expr>) {
    match expr {
        Expr::Binary(Operator::And, sides) => sides.iter().for_each(|side| conjuncts(side, found)),
        _ => found.push(expr),
    }
}
