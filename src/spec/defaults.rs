//! The kinds of test for a spec that has no plans, and variants of each. Which of them become
//! tests depends on what the reference makes of them. Any change to what a path gives needs a new
//! `GENERATOR_VERSION`.

use std::sync::Arc;

use super::SpecError;
use super::generate::{self, Generated, Random};
use super::model::{Model, Role, VariableKind};
use super::params::{GenParams, Pick, Split};
use super::shapes::{
    ARRAY_SHAPES, GRID_SHAPES, Mix, Reuse, Shapes, TREE_SHAPES, WORD_SHAPES, WordShape,
};
use super::style::{self, LONG_INTERVALS, SHORT_INTERVALS, Style, greatest_size, neighbours};

const MEDIUM_SIZES: [i128; 8] = [20, 30, 50, 100, 200, 500, 1000, 2000];

#[derive(Clone, Copy)]
pub struct DefaultPlan {
    pub name: &'static str,
    /// It tries what a reference's answers cannot show, such as a slow program's worst case.
    pub is_needed: bool,
}

impl DefaultPlan {
    /// True if its input reaches the bounds, so that no variant can stand in for it.
    pub fn is_extreme(self) -> bool {
        matches!(self.name, "min" | "max")
    }
}

type Recipe = (&'static str, GenParams);

pub fn plans(model: &Arc<Model>) -> Vec<DefaultPlan> {
    let (recipes, needed) = recipes(model, 0);
    let plan = |(at, (name, _)): (usize, Recipe)| DefaultPlan { name, is_needed: at < needed };
    recipes.into_iter().enumerate().map(plan).collect()
}

pub fn draw(model: &Arc<Model>, seed: u64, path: &[u64]) -> Result<Generated, SpecError> {
    let (mut recipes, _) = recipes(model, seed);
    let (plan, variants) = path.split_first().unwrap_or((&0, &[]));
    let (name, mut params) = recipes.swap_remove(*plan as usize % recipes.len());
    for variant in variants {
        style::change_one_thing(&mut params, &mut Random::for_test(seed, "variant", *variant));
    }
    let number = plan + (variants.last().map_or(0, |last| last + 1) << 32);
    generate::test(model, &params, Random::for_test(seed, name, number), 0)
}

/// Lists the recipes, and says how many of them, from the first, are needed.
fn recipes(model: &Arc<Model>, seed: u64) -> (Vec<Recipe>, usize) {
    let has_sizes = model.variables.iter().any(|variable| variable.is_size);
    let mut least = Style::new(Pick::Min, Pick::Min);
    least.shapes.mix = Mix::Only(0);
    let mut recipes = vec![("min", least.params(model))];
    recipes.extend(largest(model, has_sizes));
    let mut others = Vec::new();
    if has_sizes {
        others = smaller(model, &mut Random::for_test(seed, "styles", 0));
    }
    if model.roles.contains(&Role::Cases) {
        // A file full of small cases is as strong as hundreds of tests.
        recipes.insert(2, others.remove(0));
        recipes.extend(others.drain(..5));
    }
    // Plain chance, which a choice by traits would pass over for the corners.
    for (sizes, values) in [
        (Pick::Near(200), Pick::Uniform),
        (Pick::Spread, Pick::Spread),
        (Pick::Near(9), Pick::Uniform),
    ] {
        let style = Style { enough_bytes: 128 << 10, ..Style::new(sizes, values) };
        recipes.extend(vec![("random", style.params(model)); 2]);
    }
    let needed = recipes.len();
    recipes.extend(others);
    (recipes, needed)
}

/// A subtask may get only the first few.
fn largest(model: &Arc<Model>, has_sizes: bool) -> Vec<Recipe> {
    let has = |role| model.roles.contains(&role);
    let has_values = has(Role::Value) || has(Role::Limit);
    let utmost = |values| Style { split: Split::OneHuge, ..Style::new(Pick::Max, values) };
    let mut styles = vec![("max", utmost(Pick::Max))];
    if has_sizes {
        styles.insert(0, ("max-random", Style::largest(Pick::Uniform)));
        styles[0].1.enough_bytes = 16 << 20;
        styles.extend(shaped(model));
        styles.push(("max-low", utmost(Pick::Min)));
    }
    let is_repeated =
        |id: usize| model.variables[id].scope != 0 || !model.variables[id].is_scalar();
    let is_word = |id: &usize| matches!(model.variables[*id].kind, VariableKind::Word(_));
    if (0..model.variables.len()).filter(is_word).any(is_repeated) {
        // The last word of a line is often the one that it brings in, so that one stays new.
        let several = (0..model.variables.len()).filter(is_word).count() > 1;
        let mut style = Style::largest(Pick::Uniform);
        style.shapes.reuse = Reuse::UntilLate(!u8::from(several));
        styles.push(("repeats", style));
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
    recipes
}
