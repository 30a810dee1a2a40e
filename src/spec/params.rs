//! What one plan asks of the generator: narrower ranges, a way to pick each value, and shapes.
//! A request that the spec rules out is refused here, before any test is made.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::expr::Operator;
use super::model::{Formula, Kind, Model, VariableId};
use super::shapes::{ArrayShape, Shapes};
use super::{Spec, parse};
use crate::text::wording::{clipped, nearest};

const MOST_BYTES: usize = 256 << 20;

/// How to make the tests of one plan, for the spec that it was made from.
#[derive(Clone, Debug)]
pub struct GenParams {
    /// The spec with the plan's ranges applied.
    pub(super) model: Arc<Model>,
    pub(super) picks: Vec<Pick>,
    pub(super) shapes: Shapes,
    /// `None` takes each way in turn, by the test's index.
    pub(super) split: Option<Split>,
    /// Nobody asked for these picks and shapes, so they give way when a `require` fails.
    pub(super) is_lenient: bool,
    /// Once the test is this long, sizes inside blocks are as small as they can be.
    pub(super) enough_bytes: usize,
    pub(super) most_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RecipeError(String);

/// How a value is chosen from the range that is open to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pick {
    Uniform,
    Min,
    Max,
    /// Either end.
    Extremes,
    /// Every order of magnitude is as likely as any other.
    Spread,
    /// At most this far from the value that is nearest to zero.
    Near(i128),
    /// Of the values nearest to a centre, as many as lie within this reach on both sides.
    Around(i128, i128),
    /// At most this far from one end.
    Low(i128),
    High(i128),
    Middle,
    /// The greatest that leaves later sizes as large: a square, not a strip.
    Balanced,
    /// As the mix of queries has it.
    Mixed,
    /// Powers, squares, primes and the like.
    Notable,
    /// Each value in a way of its own.
    Any,
}

/// How a `total` is shared between repetitions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Split {
    Random,
    OneHuge,
    ManyTiny,
}

impl GenParams {
    pub fn new(
        spec: &Spec,
        set: &BTreeMap<String, String>,
        shape: Option<&str>,
    ) -> Result<Self, RecipeError> {
        let mut params = Self::plain(&spec.model);
        if let Some(name) = shape {
            params.set_shapes(find_shape(&spec.model, name)?);
        }
        for (name, text) in set {
            let shown = format!("{} = \"{}\"", clip(name), clip(text));
            let refuse = |complaint| RecipeError(format!("cannot set {shown}: {complaint}"));
            for id in find_variables(&spec.model, name).map_err(refuse)? {
                params.set(id, text.trim()).map_err(refuse)?;
            }
        }
        let is_max = |id: VariableId| params.picks[id] == Pick::Max;
        if spec.model.totals.iter().flat_map(|total| total.term.expr.variables()).any(is_max) {
            params.split = Some(Split::OneHuge);
        }
        Ok(params)
    }

    pub(super) fn plain(model: &Arc<Model>) -> Self {
        Self {
            model: Arc::clone(model),
            picks: vec![Pick::Uniform; model.variables.len()],
            shapes: Shapes::default(),
            split: None,
            is_lenient: false,
            enough_bytes: usize::MAX,
            most_bytes: MOST_BYTES,
        }
    }

    pub(super) fn set_shapes(&mut self, shapes: Shapes) {
        self.shapes = shapes;
        for (pick, variable) in self.picks.iter_mut().zip(&self.model.variables) {
            if shapes.array == ArrayShape::Extremes && !variable.is_size {
                *pick = Pick::Extremes;
            }
        }
    }

    fn set(&mut self, id: VariableId, text: &str) -> Result<(), String> {
        match text {
            "min" => self.picks[id] = Pick::Min,
            "max" => self.picks[id] = Pick::Max,
            _ => narrow(Arc::make_mut(&mut self.model), id, text)?,
        }
        Ok(())
    }
}

fn narrow(model: &mut Model, id: VariableId, text: &str) -> Result<(), String> {
    let (low, high) = parse::narrowing(model, id, text).map_err(|error| error.message)?;
    let variable = &mut model.variables[id];
    let (scope, range) = (variable.scope, format!("{}..{}", variable.low.text, variable.high.text));
    let tighten = |own: &mut Formula, operator, name, asked: Formula| {
        own.text = format!("{name}({}, {})", own.text, asked.text);
        own.expr = own.expr.clone().with(operator, asked.expr);
    };
    tighten(&mut variable.low, Operator::Max, "max", low);
    tighten(&mut variable.high, Operator::Min, "min", high);
    model.analyse();
    if model.can_run(scope) {
        return Ok(());
    }
    Err(format!("no valid input has that; its range is {range}, and other bounds may narrow it"))
}

/// Lines of an `either` may each have a variable of the same name.
fn find_variables(model: &Model, name: &str) -> Result<Vec<VariableId>, String> {
    let settable = || model.variables.iter().zip(0..).filter(|(v, _)| v.kind != Kind::Index);
    let named = || settable().filter(|(variable, _)| variable.name == name);
    if named().next().is_none() {
        return Err(match nearest(name, settable().map(|(variable, _)| variable.name.as_str())) {
            Some(near) => format!("the spec has no such variable; did you mean `{near}`?"),
            None => "the spec has no variables".to_owned(),
        });
    }
    let free = named().filter(|(variable, _)| !matches!(variable.kind, Kind::Vertex { .. }));
    let ids: Vec<_> = free.map(|(_, id)| id).collect();
    if ids.is_empty() {
        return Err("it is an end of an edge; set the count of vertices or a shape".to_owned());
    }
    Ok(ids)
}

fn find_shape(model: &Model, name: &str) -> Result<Shapes, RecipeError> {
    let mut shapes = model.shapes();
    shapes.insert(0, ("random", Shapes::default()));
    if let Some((_, found)) = shapes.iter().find(|(known, _)| *known == name) {
        return Ok(*found);
    }
    let names: Vec<&str> = shapes.iter().map(|(known, _)| *known).collect();
    Err(RecipeError(format!(
        "this spec has no shape `{}`; did you mean `{}`? It has: {}",
        clip(name),
        nearest(name, names.iter().copied()).unwrap_or("random"),
        names.join(", ")
    )))
}

fn clip(text: &str) -> String {
    clipped(text.as_bytes(), 60)
}
