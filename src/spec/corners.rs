//! The endless, numbered inputs of a search. The tiniest come first, each once. After them most
//! are small, but every sixteenth has any size up to the greatest.

use std::collections::HashSet;
use std::sync::Arc;

use super::SpecError;
use super::generate::{self, Random};
use super::model::{Model, Role};
use super::params::{GenParams, Pick};
use super::shapes::{Shapes, WordShape};
use super::style::{Style, greatest_size};

/// An input is among the tiniest if its choices have at most this many combinations.
const MOST_COMBINATIONS: u64 = 1024;
const MOST_TINY_INPUTS: usize = 200;
const MOST_TINY_BYTES: usize = 256 << 10;
/// Small inputs stop growing here.
const USUAL_SIZE: u64 = 12;

/// Every input with sizes within 2 of the least, three neighbouring values and two letters, the
/// shortest first, as far as the limits above go.
pub fn tiniest(model: &Arc<Model>) -> Vec<Vec<u8>> {
    let shapes = Shapes { word: WordShape::TwoLetters, ..Shapes::default() };
    let style = Style { cases: Pick::Around(1, 0), ..Style::new(Pick::Low(2), Pick::Around(0, 1)) };
    let params = Style { shapes, ..style }.params(model);
    let params = GenParams { most_bytes: MOST_TINY_BYTES, ..params };
    let (mut inputs, mut seen, mut bytes) = (Vec::new(), HashSet::new(), 0);
    for code in 0..MOST_COMBINATIONS {
        let random = Random::counting(code, MOST_COMBINATIONS);
        let Ok(made) = generate::test(model, &params, random, 0) else { break };
        bytes += made.work;
        if seen.insert(made.input.clone()) {
            inputs.push(made.input);
        }
        if bytes > MOST_TINY_BYTES {
            break;
        }
    }
    inputs.sort_by_key(|input| input.iter().filter(|byte| **byte != b'-').count());
    inputs.truncate(MOST_TINY_INPUTS);
    inputs
}

pub fn input(
    model: &Arc<Model>,
    tiniest: &[Vec<u8>],
    seed: u64,
    number: u64,
) -> Result<Vec<u8>, SpecError> {
    if number.is_multiple_of(2)
        && let Some(tiny) = usize::try_from(number / 2).ok().and_then(|at| tiniest.get(at))
    {
        return Ok(tiny.clone());
    }
    let random = &mut Random::for_test(seed, "style", number);
    let make = |params: GenParams| {
        let random = Random::for_test(seed, "corner", number);
        generate::test(model, &params, random, number).map(|made| made.input)
    };
    // A spec may allow sizes that are too large to make; a small input stands in for those.
    if is_large(number)
        && let Ok(large) = make(large(model, number, random))
    {
        return Ok(large);
    }
    make(small(model, number, random))
}

/// Whether the input of this number may have any size.
pub fn is_large(number: u64) -> bool {
    number % 16 == 15
}

pub fn small(model: &Arc<Model>, number: u64, random: &mut Random) -> GenParams {
    let usual = (2 + number.isqrt() / 2).min(USUAL_SIZE);
    let most = if number >= 100 && random.one_in(16) { 4 * usual } else { usual };
    let size = i128::from(1 + random.below(most));
    Style::any(model, size, random).varied(model, size, random)
}

/// Every fourth of these has the greatest sizes; the others have any order of magnitude.
fn large(model: &Arc<Model>, number: u64, random: &mut Random) -> GenParams {
    let greatest = greatest_size(model);
    let is_greatest = number % 64 == 63;
    let size = if is_greatest {
        greatest
    } else {
        let bits = u64::from(greatest.ilog2());
        let least = 1 << (bits.min(4) + random.below(bits.saturating_sub(4) + 1));
        i128::from(least + random.below(least)).min(greatest)
    };
    let mut style = Style::any(model, size, random);
    if model.roles.contains(&Role::Cases) && random.one_in(3) {
        let enough_bytes = style.enough_bytes;
        style =
            Style { cases: Pick::Around(size, 0), enough_bytes, ..Style::any(model, 12, random) };
    } else if is_greatest {
        let sizes = random.choose(&[Pick::Max, Pick::Balanced]);
        let inner_sizes = random.choose(&[Pick::Max, Pick::Middle, Pick::Uniform]);
        let Style { positions, shapes, values, .. } = style;
        style = Style { sizes, inner_sizes, positions, shapes, ..Style::largest(values) };
    }
    style.varied(model, size, random)
}
