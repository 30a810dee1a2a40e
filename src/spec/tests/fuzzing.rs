//! Mutated specs and inputs: nothing panics, and every guarantee still holds.

use std::ops::ControlFlow::{Break, Continue};

use fastrand::Rng;

use super::*;
use crate::spec::{Culprit, Random, corners, style::Style};

/// The first twenty can stand for a number.
const PIECES: &str = "0 1 -1 2 7 10^18 2^126 -2^127 0.5 1e-9 n n-1 n*n m t i u a[1] sum(a) \
    len(s) .. , : ( ) [ ] [n] { } \" \"0\" \\ # + - * / % ^ < = \n \r \t é “ \0 repeat until eof \
    max either grid let require total as real word distinct sorted simple connected directed \
    acyclic apart if else decreasing among count(s,\"a\") s[1] disjoint(l..r) >=";

#[test]
pub fn mutated_specs_and_inputs_keep_every_guarantee() {
    let usable = (0..2500).filter(|seed| exercise(*seed)).count();
    assert!(usable > 300, "only {usable} mutated specs parsed");
}

/// Whether the mutated spec could be parsed.
fn exercise(seed: u64) -> bool {
    let random = &mut Rng::with_seed(seed);
    let original = any_spec(random);
    let text = String::from_utf8_lossy(&mutate(original.as_bytes(), random)).into_owned();
    let spec = match Spec::parse(&text) {
        Ok(spec) => spec,
        Err(error) => {
            assert!(error.line <= 1 + text.matches(['\n', '\r']).count(), "{seed}: {error}");
            return false;
        }
    };
    let styles = &mut Random::for_test(seed, "", 0);
    let any = Style::any(&spec.model, 300, styles);
    let mut sources = vec![corners::small(&spec.model, random.u64(..300), styles)];
    sources.push(Style { shapes: any.shapes, ..Style::largest(any.values) }.params(&spec.model));
    let asked = ["n", "m", "t", "a", "x"][random.usize(..5)];
    let range = String::from_utf8_lossy(&mutate(b"2..5", random)).into_owned();
    sources.extend(params(&spec, &[(asked, &range)], None));
    for params in sources {
        let params = GenParams { most_bytes: 4000, ..params };
        let Ok(input) = spec.generate(&params, seed, "", seed) else { continue };
        let reached = spec.validate(&input).unwrap_or_else(|e| panic!("{seed}: {e} in\n{text}"));
        assert!(spec.unreached(&reached).iter().all(|gap| gap.line > 0));
        let damaged = mutate(&input, random);
        match spec.validate(&damaged) {
            Ok(_) => shrink_at_random(&spec, &damaged, random),
            Err(error) => {
                assert!(error.culprit == Culprit::Spec || error.line <= damaged.len() + 1)
            }
        }
        shrink_at_random(&spec, &input, random);
    }
    true
}

fn shrink_at_random(spec: &Spec, input: &[u8], random: &mut Rng) {
    let result = spec.shrink(input, &mut |candidate| {
        assert_valid(spec, candidate);
        if random.u8(..10) == 0 { Break(()) } else { Continue(random.bool()) }
    });
    assert_valid(spec, &result);
}

fn any_spec(random: &mut Rng) -> &'static str {
    let all: Vec<_> = EXAMPLES.into_iter().chain(CORNERS).chain(RELATIONS).collect();
    all[random.usize(..all.len())]
}

/// Works on whole tokens, so that much of what it makes gets past the parser.
pub fn mutate(text: &[u8], random: &mut Rng) -> Vec<u8> {
    let pieces: Vec<&str> = PIECES.split(' ').collect();
    let is_joined = |a: &u8, b: &u8| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric();
    let mut tokens: Vec<Vec<u8>> = text.chunk_by(is_joined).map(<[u8]>::to_vec).collect();
    for _ in 0..random.u8(1..3) {
        tokens.push(Vec::new());
        let at = random.usize(..tokens.len());
        let numerals =
            (0..tokens.len()).filter(|i| tokens[*i].first().is_some_and(u8::is_ascii_digit));
        let numeral = random.choice(numerals.collect::<Vec<_>>()).unwrap_or(at);
        let lines: Vec<&str> = any_spec(random).lines().collect();
        let line_end = (at..tokens.len()).find(|i| tokens[*i] == b"\n").unwrap_or(tokens.len());
        match random.u8(..10) {
            0 => drop(tokens.remove(at)),
            1 => tokens[at] = vec![random.u8(..)],
            2 => tokens[at] = pieces[random.usize(..pieces.len())].into(),
            3 => tokens.insert(at, format!(" {} ", pieces[random.usize(..pieces.len())]).into()),
            4 | 5 => {
                tokens.insert(line_end, format!("\n{}", lines[random.usize(..lines.len())]).into())
            }
            6 => {
                tokens[numeral] = format!(
                    "({}{}{})",
                    pieces[random.usize(..20)],
                    ["+", "-", "*", "/", "%", "^"][random.usize(..6)],
                    pieces[random.usize(..20)]
                )
                .into()
            }
            _ => tokens[numeral] = pieces[random.usize(..20)].into(),
        }
    }
    tokens.concat()
}
