//! From inputs to a spec: what a person would write, and never one that refuses its own inputs.

use fastrand::Rng;

use super::*;
use crate::spec::{Ranges, infer};

fn inferred(inputs: &[&str], ranges: Ranges) -> String {
    let inputs: Vec<&[u8]> = inputs.iter().map(|input| input.as_bytes()).collect();
    infer(&inputs, ranges).unwrap().text
}

fn default_inputs(spec: &Spec, seed: u64) -> Vec<String> {
    let tests = candidates(spec, seed);
    tests.into_iter().map(|(_, input)| String::from_utf8(input).unwrap()).collect()
}

#[test]
fn the_tests_of_a_spec_give_that_spec_back() {
    let specs = [
        "n: 1..200, k: 1..n\na[n]: -10^9..10^9\n",
        "n: 1..200\na[n]: 1..n distinct\nb[n]: 0..10^6 increasing\n",
        "t: 1..100\nrepeat t {\n  n: 1..500\n  a[n]: 1..10^9\n}\ntotal n <= 500\n",
        "n: 2..200\nrepeat n-1 as tree(u, v) {\n  u v: 1..n, x: 1..1000\n}\n",
        "n: 2..100, m: 1..200\nrepeat m as graph(u, v) simple connected {\n  u v: 1..n\n}\n",
        "n: 2..200\nrepeat n-1 as i {\n  x: 1..i\n}\n",
        "n: 1..200, m: 1..100\nrepeat m {\n  either {\n    \"1\", x: 0..10^9\n    \"2\", l: 1..n, r: l..n\n  }\n}\n",
        "n: 1..100\nrepeat n {\n  x y: 0..1000\n}\nrepeat n {\n  x y: -1000..1000\n}\n",
        "n: 1..200\ns: word \"a-z\" length n\n",
        "n m: 1..20\na[n][m]: 0..100\n",
        "h w: 2..20\ngrid g[h][w]: \"#.GS\" {\n  place \"G\" \"S\"\n  path \"G\" \"S\" through \".\"\n}\n",
        "repeat until \"0 0\" max 50 {\n  a b: 1..1000\n}\n",
        "n: 1..100\nrepeat n {\n  x y: real -100..100 digits 2\n}\n",
        "t: 1..100\nrepeat t {\n  n: 1..20, a[n]: 1..10^6\n}\n",
    ];
    let again = |text: &&str| {
        let inputs = default_inputs(&spec(text), 1);
        inferred(&inputs.iter().map(String::as_str).collect::<Vec<_>>(), Ranges::Rounded)
    };
    let wrong: Vec<String> =
        specs.iter().map(again).filter(|text| !specs.contains(&text.as_str())).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn ranges_are_rounded_and_marked_or_else_stay_within_the_tests() {
    let inputs = ["3\n5 17 8\n", "4\n9 2 870 1\n", "2\n6 44\n"];
    assert_eq!(
        inferred(&inputs, Ranges::Rounded),
        "n: 1..4  # little evidence for n (seen 2..4)\na[n]: 1..900  # little evidence for a (seen 1..870)\n"
    );
    let observed = inferred(&inputs, Ranges::Observed);
    assert!(observed.starts_with("n: 2..4") && observed.contains("a[n]: 1..870"), "{observed}");
}

#[test]
fn earlier_items_counted_from_zero_are_bounded_by_the_index() {
    let inputs =
        default_inputs(&spec("n: 1..60\nrepeat n as i { k: 0..min(i-1, 3), a[k]: 0..i-2 }"), 1);
    let text = inferred(&inputs.iter().map(String::as_str).collect::<Vec<_>>(), Ranges::Rounded);
    assert!(text.contains("]: 0..i-2"), "{text}");
}

#[test]
fn what_chance_explains_is_not_claimed() {
    let text = inferred(&["2\n1 5\n", "3\n2 40 71\n"], Ranges::Rounded);
    assert!(!text.contains("increasing") && !text.contains("distinct"), "{text}");
}

#[test]
fn line_ends_and_spacing_change_nothing_but_bad_spacing_is_listed() {
    let clean = inferred(&["2\n1 5\n", "3\n9 4 7\n", "1\n2\n"], Ranges::Rounded);
    let saved: [&[u8]; 3] = ["\u{feff}2\r\n1 5 \r\n".as_bytes(), b"3\n9  4\t7\n\n", b"1\n2"];
    let again = infer(&saved, Ranges::Rounded).unwrap();
    assert_eq!((again.text, again.untidy.len(), again.untidy[0].0), (clean, 1, 1));
}

#[test]
fn a_test_that_fits_nothing_is_named_with_its_line() {
    let inputs: [&[u8]; 5] =
        [b"2\n1 5\n", b"3\n9 4 7\n", b"4\n1 2 3\n", b"1\n2\n", b"5\n1 2 3 4 5\n"];
    let misfit = infer(&inputs, Ranges::Rounded).err().unwrap();
    assert_eq!((misfit.input, misfit.line), (2, 2));
    assert_eq!(misfit.message, "`1 2 3` does not fit the format that 4 other tests share");
}

/// `INFER_ROUNDS` makes this a long fuzzing run.
#[test]
fn whatever_is_inferred_accepts_its_inputs_and_generates_valid_ones() {
    let rounds = std::env::var("INFER_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    let mut found = 0;
    for seed in 0..rounds {
        let random = &mut Rng::with_seed(seed);
        let source = spec(&random_block(random, &mut Vec::new(), 0));
        let count = random.usize(1..12);
        let corner = |number| source.corner(seed, 2 * number + 401).ok();
        let mut inputs: Vec<Vec<u8>> = (0..count as u64).filter_map(corner).collect();
        let is_damaged = seed % 4 == 3 && !inputs.is_empty();
        if is_damaged {
            inputs[0] = super::fuzzing::mutate(&inputs[0], random);
        }
        let inputs: Vec<&[u8]> = inputs.iter().map(Vec::as_slice).collect();
        let ranges = if random.bool() { Ranges::Rounded } else { Ranges::Observed };
        match infer(&inputs, ranges) {
            Ok(inferred) => {
                found += u64::from(!is_damaged);
                assert!(is_damaged || inferred.untidy.is_empty(), "{seed}");
                inputs
                    .iter()
                    .filter(|_| !is_damaged)
                    .for_each(|input| assert_valid(&inferred.spec, input));
                if let Ok(input) = inferred.spec.corner(seed, 401) {
                    assert_valid(&inferred.spec, &input);
                }
            }
            Err(misfit) => {
                assert!(!misfit.message.contains("more than a spec"), "{seed}: {misfit}")
            }
        }
    }
    assert!(found * 10 >= rounds * 3 / 4 * 9, "{found} of {rounds}");
}

/// A random spec, which declares each size before the lists that it governs.
fn random_block(random: &mut Rng, names: &mut Vec<String>, depth: usize) -> String {
    let mut name = || {
        names.push(format!("v{}", names.len()));
        names[names.len() - 1].clone()
    };
    let (n, a, b) = (name(), name(), name());
    let values = [
        "0..9",
        "-10^18..10^18",
        &format!("1..{n}"),
        "real -5..5 digits 2",
        "word \"a-z\" length 1..6",
    ];
    let (value, other) = (values[random.usize(..5)], values[random.usize(..5)]);
    let list = match random.usize(..if depth == 0 { 9 } else { 7 }) {
        0 => format!("{a}[{n}]: {value}"),
        1 => format!("{a}[{n}]: 1..99 increasing\n{b}: {other}"),
        2 => format!("repeat {n} {{ {a}: {value}, {b}: {other} }}"),
        3 => format!("repeat {n}-1 as tree({a}, {b}) {{ {a} {b}: 1..{n} }}"),
        4 => format!("grid {a}[{n}][{n}]: \".#\""),
        5 => format!("{a}[{n}][{n}]: {value}"),
        6 => format!("repeat {n} {{ {a}: 1..{n}, {b}: {a}..{n} }}"),
        7 => {
            format!("repeat {n} {{ either {{\n\"1\", {a}: {value}\n\"2\", {a} {b}: {other}\n}} }}")
        }
        _ => format!("repeat {n} {{\n{}\n}}", random_block(random, names, 1)),
    };
    let more =
        if depth == 0 && random.bool() { random_block(random, names, 1) } else { String::new() };
    format!("{n}: 1..30\n{list}\n{more}")
}
