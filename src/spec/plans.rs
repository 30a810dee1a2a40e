//! Recipes that nobody has to write: the default set of tests, and the growing inputs of a
//! stress run. Any change to what they make needs a new `GENERATOR_VERSION`.

use std::sync::Arc;

use super::generate::Random;
use super::model::Model;
use super::params::shapes_of;
use super::params::{ARRAY_SHAPES, GRID_SHAPES, GenParams, Pick, Shapes, Split, TREE_SHAPES};

/// Without a `total`, the most cases of the greatest size can come to gigabytes.
const ENOUGH_BYTES: usize = 16 << 20;
/// Sizes in a stress run stop growing here, but for the occasional larger one.
const USUAL_SIZE: u64 = 12;
const LARGEST_SIZE: u64 = 200;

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
    for (name, shapes) in shapes_of(model) {
        let mut params = largest(Pick::Uniform);
        params.set_shapes(shapes);
        plans.push((name, 1, params));
    }
    plans
}

pub fn sized(model: &Arc<Model>, seed: u64, iteration: u64) -> GenParams {
    let random = &mut Random::for_test(seed, "sized", iteration);
    let usual = (1 + iteration.isqrt() / 2).min(USUAL_SIZE);
    let is_larger = iteration >= 100 && random.one_in(32);
    let most = if is_larger { (iteration / 4).min(LARGEST_SIZE) } else { usual };
    let size = 1 + random.below(most);

    let mut params = lenient(model, Pick::Near(size.into()), value_pick(random, size, iteration));
    let is_mixed = random.one_in(2);
    for (id, variable) in model.variables.iter().enumerate() {
        if is_mixed && !variable.is_size {
            params.picks[id] = value_pick(random, size, iteration);
        }
        if counts_cases(model, id) {
            params.picks[id] = Pick::Near(size.isqrt().into());
        }
    }
    params.shapes = Shapes {
        tree: any_shape(random, &TREE_SHAPES),
        array: any_shape(random, &ARRAY_SHAPES),
        grid: any_shape(random, &GRID_SHAPES),
    };
    GenParams { split: Some(Split::Random), enough_bytes: 256 * size as usize, ..params }
}

fn lenient(model: &Arc<Model>, sizes: Pick, values: Pick) -> GenParams {
    let picks = model.variables.iter().map(|v| if v.is_size { sizes } else { values }).collect();
    GenParams { picks, is_lenient: true, enough_bytes: ENOUGH_BYTES, ..GenParams::plain(model) }
}

/// Narrow ranges bring out duplicates and ties; the ends of a range bring out overflow.
fn value_pick(random: &mut Random, size: u64, iteration: u64) -> Pick {
    match random.below(if iteration < 8 { 5 } else { 12 }) {
        0 | 1 => Pick::Near(2),
        2..=4 => Pick::Near((2 * size).into()),
        5 => Pick::Near(100),
        6 => Pick::Spread,
        7 | 8 => Pick::Uniform,
        9 => Pick::Extremes,
        10 => Pick::Max,
        _ => random.choose(&[Pick::Min, Pick::Extremes]),
    }
}

/// Whether it counts a block that has sizes of its own, which it would multiply.
fn counts_cases(model: &Model, id: usize) -> bool {
    model.variables.iter().filter(|inner| inner.is_size).any(|inner| {
        let is_last = |scope: &usize| model.scopes[*scope].parent == Some(0);
        let outermost = model.ancestry(inner.scope).find(is_last);
        let count = outermost.and_then(|scope| model.scopes[scope].count.as_ref());
        count.is_some_and(|count| count.uses(id))
    })
}

fn any_shape<T: Copy + Default>(random: &mut Random, shapes: &[(&str, T)]) -> T {
    if random.one_in(3) { random.choose(shapes).1 } else { T::default() }
}
