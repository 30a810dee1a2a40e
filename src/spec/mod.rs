//! The `input.spec` language: one description of an input format gives a validator, a generator,
//! a report of untested bounds and a shrinker. Bytes in, bytes out; see `docs/input-spec.md`.

mod alphabet;
mod conditions;
mod constants;
mod constraint;
mod corners;
mod decimal;
mod defaults;
mod expr;
mod formula;
mod generate;
mod grid;
mod infer;
mod model;
mod narrow;
mod params;
mod parse;
mod partition;
mod primes;
mod reached;
mod read;
mod relation;
mod roles;
mod shapes;
mod shrink;
mod span;
mod style;
#[cfg(test)]
mod tests;
mod traits;
mod vary;
mod windows;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

pub use self::constants::Constants;
use self::constraint::Constraint;
pub use self::corners::is_large;
pub use self::defaults::DefaultPlan;
use self::generate::Random;
pub use self::generate::{GENERATOR_VERSION, Generated, derive_seed};
pub use self::infer::{Inferred, Ranges, infer};
use self::model::Model;
use self::params::Pick;
pub use self::params::{GenParams, RecipeError};
pub use self::reached::{Reached, Unreached};
use self::style::Style;
pub use self::traits::{Trait, trait_of};

#[derive(Clone, Debug)]
pub struct Spec {
    model: Arc<Model>,
    digest: blake3::Hash,
    tiniest: OnceLock<Vec<Vec<u8>>>,
}

/// A fault of the spec, at a place in the spec. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct SpecError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// Why an input was not accepted. The line and column are in the file that `culprit` names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct InputError {
    pub culprit: Culprit,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    Input,
    /// The spec cannot be evaluated on this input, which may well be valid.
    Spec,
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, SpecError> {
        let mut model = parse::model(text)?;
        model.analyse();
        Ok(Self::of(model, parse::words(text)?))
    }

    fn of<T: AsRef<[u8]>>(model: Model, words: impl IntoIterator<Item = T>) -> Self {
        let mut hasher = blake3::Hasher::new();
        words.into_iter().for_each(|word| _ = hasher.update(word.as_ref()).update(b" "));
        Self { model: Arc::new(model), digest: hasher.finalize(), tiniest: OnceLock::new() }
    }

    /// Returns a hash of what the spec says. Comments and spacing are no part of it.
    pub fn digest(&self) -> String {
        self.digest.to_hex()[..32].to_owned()
    }

    /// The spec of the inputs that also meet a group's `where`.
    pub fn restricted(&self, condition: &str) -> Result<Self, RecipeError> {
        let mut model = Model::clone(&self.model);
        narrow::restrict(&mut model, condition).map_err(RecipeError)?;
        let words = parse::words(condition).unwrap_or_default();
        Ok(Self::of(model, [&[&*self.digest()], &words[..]].concat()))
    }

    /// The spec of the inputs in which `name` is as a plan's `set` would have it.
    pub fn narrowed(&self, name: &str, text: &str) -> Result<Self, RecipeError> {
        let mut model = Model::clone(&self.model);
        narrow::apply(&mut model, name, &Constraint::of_setting(name, text))
            .map_err(|why| RecipeError::about_setting(name, text, &why))?;
        Ok(Self::of(model, [&self.digest(), name, text]))
    }

    /// How to make the tests of a stated plan.
    pub fn plan(
        &self,
        set: &BTreeMap<String, String>,
        shape: Option<&str>,
    ) -> Result<GenParams, RecipeError> {
        GenParams::new(&self.model, set, shape)
    }

    /// The greatest value of each size in the inputs merged into `reached`, such as `n = 200`.
    pub fn largest_sizes(&self, reached: &Reached) -> Vec<String> {
        reached.largest_sizes(&self.model)
    }

    /// Strict, except about line ends, a byte-order mark, trailing blanks and the final newline.
    pub fn validate(&self, input: &[u8]) -> Result<Reached, InputError> {
        read::validate(&self.model, input)
    }

    /// The bounds that some valid input reaches but none of those merged into `reached` did.
    pub fn unreached(&self, reached: &Reached) -> Vec<Unreached> {
        reached.gaps(&self.model)
    }

    /// Test number `index` of a plan whose recipe was made from this spec.
    pub fn generate(
        &self,
        params: &GenParams,
        seed: u64,
        plan_name: &str,
        index: u64,
    ) -> Result<Vec<u8>, SpecError> {
        let random = Random::for_test(seed, plan_name, index);
        generate::test(&self.model, params, random, index).map(|made| made.input)
    }

    /// Lists the kinds of test that a problem with no plans may get, the most needed first.
    pub fn default_plans(&self) -> Vec<DefaultPlan> {
        defaults::plans(&self.model)
    }

    /// Draws an input of a default plan. `path` holds the plan's position, and then a number for
    /// each time that its recipe is varied.
    pub fn draw_default(&self, seed: u64, path: &[u64]) -> Result<Generated, SpecError> {
        defaults::draw(&self.model, seed, path)
    }

    /// Changes a small input a little. Returns `None` if no change that was tried is valid.
    pub fn vary(&self, input: &[u8], constants: &Constants, seed: u64) -> Option<Vec<u8>> {
        vary::vary(&self.model, input, constants, Random::for_test(seed, "vary", 0))
    }

    /// Lists what a program might treat differently in a valid input.
    pub fn traits(&self, input: &[u8], constants: &Constants) -> Vec<Trait> {
        traits::of_input(&self.model, input, constants)
    }

    /// How to make more tests than the default ones.
    pub fn random_plan(&self) -> GenParams {
        Style::new(Pick::Spread, Pick::Uniform).params(&self.model)
    }

    /// Input `number` of a search. The even numbers start with the tiniest inputs, each once.
    /// Most are small; every 16th has any size, and every 64th the greatest.
    pub fn corner(&self, seed: u64, number: u64) -> Result<Vec<u8>, SpecError> {
        corners::input(&self.model, self.tiniest(), seed, number)
    }

    fn tiniest(&self) -> &[Vec<u8>] {
        self.tiniest.get_or_init(|| corners::tiniest(&self.model))
    }

    /// The simplest input found that still fails; `input` itself if it is not valid.
    /// `still_fails` sees only valid inputs, each at most once, and can `Break` to stop early.
    pub fn shrink(
        &self,
        input: &[u8],
        still_fails: &mut dyn FnMut(&[u8]) -> ControlFlow<(), bool>,
    ) -> Vec<u8> {
        shrink::shrink(&self.model, input, still_fails)
    }
}
