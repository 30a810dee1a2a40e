//! The tests of a spec for which nobody wrote plans: many small ones, a few large ones, and no
//! two alike. Any change to what they hold needs a new `GENERATOR_VERSION`.

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::SpecError;
use super::generate::{self, Random};
use super::model::{Model, Role};
use super::params::{GenParams, Pick, Split};
use super::shapes::{ARRAY_SHAPES, GRID_SHAPES, Mix, Shapes, TREE_SHAPES, WORD_SHAPES, WordShape};
use super::style::{LONG_INTERVALS, SHORT_INTERVALS, Style, greatest_size, neighbours};

/// Room for all triples over three values.
const TINY_TESTS_WITHOUT_SIZES: usize = 27;
const TINY_TESTS: usize = 10;
const MEDIUM_SIZES: [i128; 8] = [20, 30, 50, 100, 200, 500, 1000, 2000];
/// A test that repeats an earlier one is drawn again this often, and then left out.
const REDRAWS: u64 = 6;

#[derive(Debug, Default)]
pub struct DefaultTests {
    /// Each input, with the name of its plan.
    pub tests: Vec<(&'static str, Vec<u8>)>,
    /// How to draw each of `tests` again. The tiny ones come last, and have no entry.
    pub params: Vec<GenParams>,
    /// The rule that kept most of the large tests from being large.
    pub obstacle: Option<SpecError>,
    /// Why some tests are left out.
    pub fault: Option<SpecError>,
}

type Recipe = (&'static str, GenParams);

pub fn tests(
    model: &Arc<Model>,
    tiniest: &[Vec<u8>],
    seed: u64,
) -> Result<DefaultTests, SpecError> {
    let random = &mut Random::for_test(seed, "styles", 0);
    let has_sizes = model.variables.iter().any(|variable| variable.is_size);
    let mut least = Style::new(Pick::Min, Pick::Min);
    least.shapes.mix = Mix::Only(0);
    let mut recipes = vec![("min", least.params(model))];
    recipes.extend(largest(model, has_sizes));
    let large = 1..recipes.len();
    recipes.extend(if has_sizes { smaller(model, random) } else { single_values(model, random) });

    let make = |at: usize, (name, params): &Recipe, draw: u64| {
        generate::test(model, params, Random::for_test(seed, name, at as u64 + (draw << 32)), 0)
    };
    let made: Vec<_> = recipes.par_iter().enumerate().map(|(at, r)| make(at, r, 0)).collect();
    let obstacles = made[large.clone()].iter().flatten().flat_map(|test| &test.obstacle);
    let obstacles: Vec<_> = obstacles.collect();
    let mut set = DefaultTests::default();
    if has_sizes && 2 * obstacles.len() > large.len() {
        set.obstacle = Some(obstacles[0].clone());
    }

    let mut seen = HashSet::new();
    let mut is_new = |input: &Vec<u8>| seen.insert(blake3::hash(input));
    for (at, (recipe, test)) in recipes.iter().zip(made).enumerate() {
        let Ok(first) = test.map_err(|fault| _ = set.fault.get_or_insert(fault)) else { continue };
        let redraws = if first.input.len() < 1 << 16 { REDRAWS } else { 0 };
        let again = (1..=redraws).filter_map(|draw| Some(make(at, recipe, draw).ok()?.input));
        if let Some(input) = [first.input].into_iter().chain(again).find(&mut is_new) {
            set.tests.push((recipe.0, input));
            set.params.push(recipe.1.clone());
        }
    }
    let tiny = if has_sizes { TINY_TESTS } else { TINY_TESTS_WITHOUT_SIZES };
    let tiny = tiniest.iter().take(tiny).filter(|input| is_new(input));
    set.tests.extend(tiny.map(|input| ("tiny", input.clone())));
    match set.fault {
        Some(fault) if set.tests.is_empty() => Err(fault),
        _ => Ok(set),
    }
}

fn largest(model: &Arc<Model>, has_sizes: bool) -> Vec<Recipe> {
    let has = |role| model.roles.contains(&role);
    let has_values = has(Role::Value) || has(Role::Limit);
    let utmost = |values| Style { split: Split::OneHuge, ..Style::new(Pick::Max, values) };
    let mut styles = vec![("max", utmost(Pick::Max))];
    if has_sizes {
        styles.push(("max-low", utmost(Pick::Min)));
        styles.push((
            "max-random",
            Style { enough_bytes: 16 << 20, ..Style::largest(Pick::Uniform) },
        ));
    }
    if has_sizes && has_values {
        let near =
            |most| Style { limits: Pick::Around(most, 0), ..Style::largest(Pick::Near(most)) };
        styles.push(("max-small", near(10)));
        styles.push(("max-middling", Style { inner_sizes: Pick::Middle, ..near(1000) }));
    }
    if has_sizes && has(Role::Start) {
        styles.push(("max-high", Style::largest(Pick::Max)));
    }
    if has_sizes {
        styles.extend(shaped(model));
    }
    if has(Role::Cases) || !model.totals.is_empty() {
        let most = Style { split: Split::ManyTiny, ..Style::new(Pick::Max, Pick::Uniform) };
        styles.push(("many-cases", most));
        if !model.totals.is_empty() {
            styles.push(("split", Style::new(Pick::Uniform, Pick::Uniform)));
        }
    }
    let mut recipes: Vec<_> = styles.iter().map(|(name, s)| (*name, s.params(model))).collect();
    // One size is small beside the others: a wide grid, or many queries on a short array.
    let sizes = model.sizes();
    for id in sizes.iter().take(if sizes.len() > 1 { 2 } else { 0 }) {
        let mut params = Style { sizes: Pick::Max, ..Style::largest(Pick::Uniform) }.params(model);
        params.picks[*id] = Pick::Low(2);
        recipes.push(("thin", params));
    }
    recipes
}

/// Shapes of different things share a test, so that there are few large ones. The test is named
/// for the first of them.
fn shaped(model: &Model) -> Vec<(&'static str, Style)> {
    let is_listed = |id: usize| model.variables[id].scope != 0 || !model.variables[id].is_scalar();
    let has_lists = model.with_role(Role::Value).any(is_listed) && !model.has_trees()
        || model.variables.iter().any(|variable| !variable.is_scalar());
    let kinds = model.kinds_of_query().min(3);
    let mixes: Vec<_> =
        (0..kinds).map(Mix::Mostly).chain((0..kinds.min(2)).map(Mix::InTurn)).collect();
    let intervals = [("long-intervals", LONG_INTERVALS), ("short-intervals", SHORT_INTERVALS)];
    let mut styles = Vec::new();
    for at in 0..5 {
        let (mut style, mut names) = (Style::largest(Pick::Uniform), Vec::new());
        let shapes = &mut style.shapes;
        apply(model.has_trees(), TREE_SHAPES.get(at), &mut shapes.tree, &mut names);
        apply(model.has_grids(), GRID_SHAPES.get(at), &mut shapes.grid, &mut names);
        apply(model.has_words(), WORD_SHAPES[..4].get(at), &mut shapes.word, &mut names);
        let has_intervals = model.roles.contains(&Role::End);
        apply(has_intervals, intervals.get(at), &mut style.positions, &mut names);
        apply(has_lists, ARRAY_SHAPES[..4].get(at), &mut shapes.array, &mut names);
        apply(
            true,
            mixes.get(at).map(|mix| ("queries", *mix)).as_ref(),
            &mut shapes.mix,
            &mut names,
        );
        if at < 2 && model.has_words() {
            // A pattern as long as its text is as easy as a short one.
            style.inner_sizes = Pick::Middle;
        }
        styles.extend(names.first().map(|name| (*name, style)));
    }
    styles
}

fn apply<T: Copy>(
    applies: bool,
    shape: Option<&(&'static str, T)>,
    slot: &mut T,
    names: &mut Vec<&'static str>,
) {
    if applies && let Some((name, shape)) = shape {
        *slot = *shape;
        names.push(name);
    }
}

/// Small tests cost little, and in a file of cases each is filled with many.
fn smaller(model: &Arc<Model>, random: &mut Random) -> Vec<Recipe> {
    let small_values = [
        (Pick::Around(0, 1), WordShape::TwoLetters),
        (Pick::Near(10), WordShape::Periodic),
        (neighbours(model, random), WordShape::RareLetters),
        (Pick::Notable, WordShape::Palindrome),
        (Pick::Any, WordShape::LikeArrays),
        (Pick::Near(30), WordShape::Periodic),
    ];
    let mut recipes = Vec::new();
    for (at, (values, word)) in (0..).zip(small_values) {
        let size = 5 + 3 * at;
        let (cases, shapes) = (Pick::Around(2000, 0), Shapes { word, ..Shapes::default() });
        let positions = [Pick::Uniform; 2];
        let sizes = if model.roles.contains(&Role::Cases) {
            Pick::Near(size)
        } else {
            Pick::Around(size, 2)
        };
        let style = Style { cases, shapes, positions, ..Style::new(sizes, values) };
        let (inner_sizes, limits) = (Pick::Near(size), Pick::Around(size * (1 + at), at));
        let style = Style { inner_sizes, limits, enough_bytes: 128 << 10, ..style };
        recipes.push(("small", style.params(model)));
    }
    for size in MEDIUM_SIZES {
        let size = size.min(greatest_size(model));
        let style = Style { enough_bytes: 128 << 10, ..Style::any(model, size, random) };
        let style = Style { cases: Pick::Around(2000 / size, 0), ..style };
        recipes.push(("medium", style.varied(model, size, random)));
    }
    for values in [Pick::Uniform, Pick::Spread, Pick::Uniform] {
        recipes.push(("random", Style::new(Pick::Spread, values).params(model)));
    }
    recipes
}

/// For an input of a fixed length, every test is cheap.
fn single_values(model: &Arc<Model>, random: &mut Random) -> Vec<Recipe> {
    let plans = [
        ("small", 4, Pick::Near(10)),
        ("small", 2, Pick::Near(100)),
        ("random", 4, Pick::Uniform),
        ("random", 4, Pick::Spread),
        ("neighbours", 2, neighbours(model, random)),
        ("neighbours", 2, Pick::High(2)),
        ("neighbours", 1, Pick::Low(2)),
        ("extremes", 3, Pick::Extremes),
        ("notable", 8, Pick::Notable),
    ];
    let recipes =
        |(name, count, values)| vec![(name, Style::new(values, values).params(model)); count];
    plans.into_iter().flat_map(recipes).collect()
}
