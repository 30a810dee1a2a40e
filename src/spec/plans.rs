//! Recipes that nobody has to write: the default set of tests, and the growing inputs of a
//! stress run. Any change to what they make needs a new `GENERATOR_VERSION`.

use std::sync::Arc;

use super::model::Model;
use super::params::{GenParams, Pick, Split};

/// Without a `total`, the most cases of the greatest size can come to gigabytes.
const ENOUGH_BYTES: usize = 16 << 20;

pub fn defaults(model: &Arc<Model>) -> Vec<(&'static str, u64, GenParams)> {
    let split =
        |way, sizes, values| GenParams { split: Some(way), ..lenient(model, sizes, values) };
    let largest = |values| split(Split::OneHuge, Pick::Max, values);
    let mut plans = vec![
        ("min", 1, split(Split::Random, Pick::Min, Pick::Min)),
        ("small", 5, split(Split::Random, Pick::Near(8), Pick::Near(10))),
        ("random", 5, split(Split::Random, Pick::Spread, Pick::Uniform)),
        ("max", 1, largest(Pick::Max)),
    ];
    let has_sizes = model.variables.iter().any(|variable| variable.is_size);
    if has_sizes && model.variables.iter().any(|variable| !variable.is_size) {
        plans.push(("max-low", 1, largest(Pick::Min)));
    }
    plans.push(("max-random", 1, largest(Pick::Uniform)));
    if !model.totals.is_empty() {
        plans.push(("many-cases", 1, split(Split::ManyTiny, Pick::Max, Pick::Uniform)));
        plans.push(("split", 2, split(Split::Random, Pick::Uniform, Pick::Uniform)));
    }
    for (name, shapes) in model.shapes() {
        let mut params = largest(Pick::Uniform);
        params.set_shapes(shapes);
        plans.push((name, 1, params));
    }
    plans
}

fn lenient(model: &Arc<Model>, sizes: Pick, values: Pick) -> GenParams {
    let picks = model.variables.iter().map(|v| if v.is_size { sizes } else { values }).collect();
    GenParams { picks, is_lenient: true, enough_bytes: ENOUGH_BYTES, ..GenParams::plain(model) }
}
