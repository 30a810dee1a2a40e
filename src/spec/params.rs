//! What one plan asks of the generator: narrower ranges, a way to pick each value, and shapes.
//! A request that the spec rules out is refused here, before any test is made.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::constraint::Constraint;
use super::expr::VariableId;
use super::model::Model;
use super::narrow;
use super::shapes::{ArrayShape, Shapes};
use crate::text::wording::{clipped, did_you_mean};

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
pub struct RecipeError(pub(super) String);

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
    pub(super) fn new(
        model: &Arc<Model>,
        set: &BTreeMap<String, String>,
        shape: Option<&str>,
    ) -> Result<Self, RecipeError> {
        let mut params = Self::plain(model);
        if let Some(name) = shape {
            params.set_shapes(find_shape(model, name)?);
        }
        for (name, text) in set {
            params.set(name, text).map_err(|why| RecipeError::about_setting(name, text, &why))?;
        }
        let is_max = |id: VariableId| params.picks[id] == Pick::Max;
        if model.totals.iter().flat_map(|total| total.term.expr.variables()).any(is_max) {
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

    fn set(&mut self, name: &str, text: &str) -> Result<(), String> {
        let pick = match Constraint::of_setting(name, text) {
            Constraint::Least => Pick::Min,
            Constraint::Greatest => Pick::Max,
            constraint => return narrow::apply(Arc::make_mut(&mut self.model), name, &constraint),
        };
        narrow::find_variables(&self.model, name)?.into_iter().for_each(|id| self.picks[id] = pick);
        Ok(())
    }
}

impl RecipeError {
    pub(super) fn about_setting(name: &str, text: &str, complaint: &str) -> Self {
        Self(format!("cannot set {} = \"{}\": {complaint}", clip(name), clip(text)))
    }
}

fn find_shape(model: &Model, name: &str) -> Result<Shapes, RecipeError> {
    let mut shapes = model.shapes();
    shapes.insert(0, ("random", Shapes::default()));
    if let Some((_, found)) = shapes.iter().find(|(known, _)| *known == name) {
        return Ok(*found);
    }
    let names: Vec<&str> = shapes.iter().map(|(known, _)| *known).collect();
    Err(RecipeError(format!(
        "this spec has no shape `{}`; it has {}{}",
        clip(name),
        names.join(", "),
        did_you_mean(name, names.iter().copied())
    )))
}

fn clip(text: &str) -> String {
    clipped(text.as_bytes(), 60)
}
