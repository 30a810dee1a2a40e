//! Making a spec stricter, for a plan's `set` or a group's `where`: a narrower range, fewer
//! letters, fewer lines of an `either`, or one more condition.

use super::alphabet::Alphabet;
use super::constraint::Constraint;
use super::expr::{Operator, VariableId};
use super::formula::Formula;
use super::model::{Alternative, Item, Model, Statement, VariableKind, each_statement};
use super::parse;
use crate::text::wording::{few, nearest};

/// Applies a constraint to `name`, or says why that makes no sense.
pub fn apply(model: &mut Model, name: &str, constraint: &Constraint<'_>) -> Result<(), String> {
    match constraint {
        Constraint::Lines(wanted) => choose_lines(model, wanted),
        Constraint::Letters(letters, length) => {
            set_letters(model, name, letters, length.as_deref())
        }
        Constraint::Range(..) | Constraint::Least | Constraint::Greatest => {
            find_variables(model, name)?
                .into_iter()
                .try_for_each(|id| narrow(model, id, constraint))
        }
    }
}

/// Applies a `where`. A comparison of a variable holds for each of its values.
pub fn restrict(model: &mut Model, condition: &str) -> Result<(), String> {
    for clause in parse::clauses(condition).map_err(|error| error.message)? {
        let as_constraint = |(names, constraint): &(Vec<&str>, Constraint<'_>)| {
            let mut narrowed = model.clone();
            names.iter().try_for_each(|name| apply(&mut narrowed, name, constraint)).ok()?;
            Some(narrowed)
        };
        *model = match clause.constraints.iter().find_map(as_constraint) {
            Some(narrowed) => narrowed,
            None => parse::with_condition(model, &clause.text).map_err(|error| error.message)?,
        };
        model.analyse();
        if !model.can_run(0) {
            return Err(format!("no valid input has `{}`", clause.text));
        }
    }
    Ok(())
}

fn narrow(model: &mut Model, id: VariableId, constraint: &Constraint<'_>) -> Result<(), String> {
    let variable = &model.variables[id];
    let end =
        |bound, is_low| parse::range_end(model, id, bound, is_low).map_err(|error| error.message);
    let (low, high) = match constraint {
        Constraint::Least => (variable.low.clone(), variable.low.clone()),
        Constraint::Greatest => (variable.high.clone(), variable.high.clone()),
        Constraint::Range(low, high) => (end(*low, true)?, end(*high, false)?),
        Constraint::Letters(..) | Constraint::Lines(_) => {
            return Err("it takes a number".to_owned());
        }
    };
    let variable = &mut model.variables[id];
    let (scope, range) = (variable.scope, format!("{}..{}", variable.low.text, variable.high.text));
    let tighten = |own: &mut Formula, operator, name, asked: Formula| {
        let expr = own.expr.clone().with(operator, asked.expr.clone());
        if expr == asked.expr {
            own.text = asked.text;
        } else if expr != own.expr && asked.expr != own.expr {
            own.text = format!("{name}({}, {})", own.text, asked.text);
        }
        own.expr = expr;
    };
    tighten(&mut variable.low, Operator::Max, "max", low);
    tighten(&mut variable.high, Operator::Min, "min", high);
    model.analyse();
    if model.can_run(scope) {
        return Ok(());
    }
    Err(format!("no valid input has that; its range is {range}, and other bounds may narrow it"))
}

fn set_letters(
    model: &mut Model,
    name: &str,
    letters: &str,
    length: Option<&Constraint<'_>>,
) -> Result<(), String> {
    let replace = |own: &mut Alphabet, asked: Alphabet| {
        if let Some(letter) = asked.letters.iter().find(|letter| !own.has(**letter)) {
            return Err(format!("`{}` is not in \"{}\"", char::from(*letter), own.text));
        }
        *own = asked;
        Ok(())
    };
    let mut outcome = None;
    each_statement(&mut model.body, &mut |statement| {
        if let Statement::Grid(grid) = statement
            && grid.name == name
        {
            let border =
                grid.border.iter().flat_map(|border| border.letters.clone()).collect::<Vec<_>>();
            outcome = Some(parse::letters(letters, false).map_err(|error| error.message).and_then(
                |asked| {
                    if !border.iter().all(|letter| asked.has(*letter)) {
                        return Err("the border needs its characters".to_owned());
                    }
                    replace(&mut grid.filling, asked)
                },
            ));
        }
    });
    if let Some(outcome) = outcome {
        return outcome;
    }
    for id in find_variables(model, name)? {
        let VariableKind::Word(alphabet) = &mut model.variables[id].kind else {
            return Err("only a word or a grid has letters".to_owned());
        };
        replace(alphabet, parse::letters(letters, true).map_err(|error| error.message)?)?;
        length.map(|length| narrow(model, id, length)).transpose()?;
    }
    Ok(())
}

fn choose_lines(model: &mut Model, wanted: &[&str]) -> Result<(), String> {
    let (mut known, mut dropped) = (Vec::new(), Vec::new());
    each_statement(&mut model.body, &mut |statement| {
        let Statement::Either(lines) = statement else { return };
        let label = |(line, number): (&Alternative, usize)| match line.items.first() {
            Some(Item::Literal(text)) => text.split(' ').next().unwrap_or_default().to_owned(),
            _ => number.to_string(),
        };
        let labels: Vec<String> = lines.iter().zip(1..).map(label).collect();
        if labels.iter().any(|label| wanted.contains(&label.as_str())) {
            let mut is_kept = labels.iter().map(|label| wanted.contains(&label.as_str()));
            dropped.extend(
                lines.extract_if(.., |_| is_kept.next() == Some(false)).map(|line| line.scope),
            );
        }
        known.extend(labels);
    });
    if known.is_empty() {
        return Err("the spec has no `either`".to_owned());
    } else if wanted.is_empty()
        || !wanted.iter().all(|word| known.iter().any(|label| label == word))
    {
        return Err(format!(
            "the lines to choose from are {}",
            few(known.iter().map(|label| format!("`{label}`")))
        ));
    }
    model.unused_lines.extend(dropped);
    model.analyse();
    Ok(())
}

/// Lines of an `either` may each have a variable of the same name.
pub fn find_variables(model: &Model, name: &str) -> Result<Vec<VariableId>, String> {
    let settable =
        || model.variables.iter().zip(0..).filter(|(v, _)| v.kind != VariableKind::Index);
    let named = || settable().filter(|(variable, _)| variable.name == name);
    if named().next().is_none() {
        let names = || settable().map(|(variable, _)| variable.name.as_str());
        return Err(match nearest(name, names()) {
            Some(near) => format!("the spec has no such variable; did you mean `{near}`?"),
            None => format!("the spec has no such variable; it has [{}]", few(names())),
        });
    }
    let free =
        named().filter(|(variable, _)| !matches!(variable.kind, VariableKind::Vertex { .. }));
    let ids: Vec<_> = free.map(|(_, id)| id).collect();
    if ids.is_empty() {
        return Err("it is an end of an edge; set the count of vertices or a shape".to_owned());
    }
    Ok(ids)
}
