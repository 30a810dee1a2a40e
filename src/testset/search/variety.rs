//! How new tests differ, by their inputs and by the reference's answers; and choosing the few
//! that differ the most. It uses no clock and no fractions, so every machine chooses alike.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use crate::spec::{Constants, Spec, Trait, trait_of};
use crate::testset::maker::NewTest;

/// What a trait is worth the first time. A kind of answer counts for the most.
const OF_ANSWER: u64 = 12;
const OF_INPUT: u64 = 4;
const OF_BOTH: u64 = 2;
const MOST_TOKENS: usize = 2000;

/// What sets one test apart from others.
pub struct Profile {
    /// The kind of its answer, such as `NO`, zero or a number of six digits.
    pub kind: Trait,
    /// The trait of having just this answer.
    pub answer: Trait,
    /// Each with its worth.
    pub traits: Vec<(Trait, u64)>,
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())
}

/// Returns a rough and a fine class for one token of an answer.
fn classes(token: &[u8], constants: &Constants) -> [Trait; 2] {
    let text = String::from_utf8_lossy(token);
    match text.parse::<i128>().ok().or_else(|| Some(text.parse::<f64>().ok()?.ceil() as i128)) {
        Some(value @ -1..=3) => [trait_of(value.min(2)), trait_of(value)],
        Some(value) => {
            let bits = value.unsigned_abs().ilog2();
            [trait_of(2 * value.signum()), trait_of((value.signum(), bits / 2))]
        }
        None if constants.texts.iter().any(|text| text == token) => [trait_of(token); 2],
        None => [trait_of("word"), trait_of(("word", token.len().ilog2()))],
    }
}

impl Profile {
    /// `before` is the kind of answer of the input that this one was varied from.
    pub fn of(spec: &Spec, constants: &Constants, test: &NewTest, before: Option<Trait>) -> Self {
        let answer = &test.case.answer.head;
        let printed: Vec<&[u8]> = tokens(answer).take(MOST_TOKENS).collect();
        let length = (printed.len() + 1).ilog2();
        let [rough, kind] = printed.first().map_or([0; 2], |first| classes(first, constants));
        let (rough, kind) = (trait_of((rough, length.min(2))), trait_of((kind, length)));
        let mut traits = vec![(kind, OF_ANSWER), (trait_of(answer), OF_INPUT)];
        let given: Vec<&[u8]> = tokens(test.input()).take(4).collect();
        for (at, token) in printed.iter().enumerate() {
            let column = if printed.len() <= 4 { at } else { 0 };
            traits.push((trait_of((column, classes(token, constants)[1])), OF_INPUT));
            // An answer that repeats the input often comes from a special case.
            let echo = given.iter().position(|own| own == token);
            traits.push((trait_of(("echo", column, echo)), OF_ANSWER));
        }
        // A small change that turns a `YES` into a `NO` has crossed a boundary.
        let is_label =
            printed.first().is_some_and(|first| constants.texts.iter().any(|it| it == first));
        let has_crossed = is_label && before.is_some_and(|before| before != kind);
        for own in spec.traits(test.input(), constants) {
            traits.extend([(own, OF_INPUT), (trait_of((own, rough)), OF_BOTH)]);
            traits.extend(has_crossed.then(|| (trait_of((own, rough, "crossed")), OF_BOTH)));
        }
        traits.sort_unstable();
        traits.dedup();
        Self { kind, answer: trait_of(answer), traits }
    }
}

/// A choice of tests in the making. A trait is worth less each time that a chosen test has it.
#[derive(Default)]
pub struct Cover {
    times: HashMap<Trait, u64>,
}

impl Cover {
    pub fn has(&self, wanted: Trait) -> bool {
        self.times.contains_key(&wanted)
    }

    pub fn gain(&self, profile: &Profile) -> u64 {
        let worth = |(own, worth): &(Trait, u64)| {
            (worth << 20) / (1 + self.times.get(own).unwrap_or(&0)).pow(3)
        };
        profile.traits.iter().map(worth).sum()
    }

    pub fn add(&mut self, profile: &Profile) {
        profile.traits.iter().for_each(|(own, _)| *self.times.entry(*own).or_default() += 1);
    }

    /// Offers the profiles to `takes`, always the one that adds the most, until it has taken `count`.
    pub fn fill(
        &mut self,
        profiles: &[&Profile],
        count: usize,
        mut takes: impl FnMut(usize) -> bool,
    ) {
        let gains = profiles.iter().enumerate().map(|(at, own)| (self.gain(own), Reverse(at)));
        let (mut waiting, mut taken): (BinaryHeap<_>, usize) = (gains.collect(), 0);
        // Gains only fall, so one that is as high as it was is still the highest.
        while let Some((gain, Reverse(at))) = waiting.pop().filter(|_| taken < count) {
            let now = self.gain(profiles[at]);
            if now < gain {
                waiting.push((now, Reverse(at)));
            } else if takes(at) {
                self.add(profiles[at]);
                taken += 1;
            }
        }
    }
}
