//! The text of a group's `where`, as clauses; and a condition added to a finished spec.

use std::ops::Bound::{Excluded, Included, Unbounded};

use super::Parser;
use super::guarantee::insert;
use super::tokens::{Class, Token, Tokens};
use crate::spec::SpecError;
use crate::spec::constraint::Constraint;
use crate::spec::model::{Model, Statement};

const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "=", "=="];

/// One thing that a `where` asks for.
pub struct Clause<'a> {
    pub text: String,
    /// The same as a constraint on some names, in each way that it can be read so.
    pub constraints: Vec<(Vec<&'a str>, Constraint<'a>)>,
}

/// Splits at each `and`, and a chain such as `1 <= a <= 9` into its links.
pub fn clauses(text: &str) -> Result<Vec<Clause<'_>>, SpecError> {
    let mut source = Tokens::new(text)?;
    let mut depth = 0;
    // Each token, and whether it is outside all brackets.
    let mut tokens = Vec::new();
    while source.peek().class != Class::End {
        let token = source.advance();
        depth +=
            i32::from(matches!(token.text, "(" | "[")) - i32::from(matches!(token.text, ")" | "]"));
        tokens.push((token, depth == 0));
    }
    let is_any = |(token, is_outer): &(Token<'_>, bool), words: &[&str]| {
        *is_outer && words.contains(&token.text)
    };
    let spell = |part: &[(Token<'_>, bool)]| match (part.first(), part.last()) {
        (Some(first), Some(last)) => source.text_between(&first.0, &last.0),
        _ => "",
    };
    if tokens.iter().any(|token| is_any(token, &["or"])) {
        return Ok(vec![Clause { text: text.to_owned(), constraints: Vec::new() }]);
    }
    let mut clauses = Vec::new();
    for part in tokens.split(|token| is_any(token, &["and"])) {
        let sides: Vec<&str> = part.split(|token| is_any(token, &COMPARISONS)).map(spell).collect();
        if sides.len() == 1 || part.iter().any(|token| is_any(token, &["not", "!=", "total"])) {
            clauses.push(Clause { text: spell(part).to_owned(), constraints: Vec::new() });
            continue;
        }
        let signs =
            part.iter().filter(|token| is_any(token, &COMPARISONS)).map(|(token, _)| token.text);
        clauses.extend(
            sides.windows(2).zip(signs).map(|(two, sign)| comparison(two[0], sign, two[1])),
        );
    }
    Ok(clauses)
}

fn comparison<'a>(left: &'a str, sign: &str, right: &'a str) -> Clause<'a> {
    let constraint = |names: &'a str, is_upper: bool, other: &'a str| {
        let name = |name: &'a str| name.trim().trim_start_matches("len(").trim_end_matches(')');
        let bound = match (sign, other) {
            ("<" | ">", _) => Excluded(other),
            (_, "max") if is_upper => Unbounded,
            (_, "min") if !is_upper => Unbounded,
            _ => Included(other),
        };
        let constraint = match sign {
            "=" | "==" => Constraint::of_setting(names, other),
            _ if is_upper => Constraint::Range(Unbounded, bound),
            _ => Constraint::Range(bound, Unbounded),
        };
        (names.split(',').map(name).collect(), constraint)
    };
    let is_less = sign.starts_with('<');
    let constraints = vec![constraint(left, is_less, right), constraint(right, !is_less, left)];
    Clause { text: format!("{left} {sign} {right}"), constraints }
}

/// `model` with one more `total`, or with a `require` just after the last value that it names.
pub fn with_condition(model: &Model, text: &str) -> Result<Model, SpecError> {
    let mut parser = Parser::new(text, model.clone())?;
    parser.know_variables(model.variables.len());
    let place = parser.tokens.place();
    let condition = if parser.tokens.take("total") {
        parser.total(place).map(|()| None)?
    } else if parser.is_at_guarantee() {
        parser.guarantee().map(|()| None)?
    } else {
        parser.is_in_total = true;
        Some(parser.condition()?)
    };
    if parser.tokens.peek().class != Class::End {
        return Err(parser.tokens.unexpected("`and` or the end of the condition"));
    }
    let mut model = parser.model;
    let Some(condition) = condition else { return Ok(model) };
    let used = condition.expr.variables();
    let Some(&last) = used.last() else {
        return Err(condition.error("names no value of the input"));
    };
    let home = model.variables[last].scope;
    let is_in_reach = used.iter().all(|id| model.encloses(model.variables[*id].scope, home));
    if is_in_reach && insert(&mut model.body, last, &Statement::Require(condition.clone())) {
        return Ok(model);
    }
    Err(condition.error(
        "joins values of different blocks, or of a line of an `either`; give the group a `spec`",
    ))
}
