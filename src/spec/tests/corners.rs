//! The default tests and the inputs of a search: valid, distinct, and in every corner.

use std::collections::BTreeSet;

use super::*;
use crate::spec::{Constants, GENERATOR_VERSION};

pub fn defaults(text: &str) -> Vec<String> {
    candidates(&spec(text), 1)
        .into_iter()
        .map(|(_, input)| String::from_utf8(input).unwrap())
        .collect()
}

fn corners(text: &str, count: u64) -> Vec<String> {
    let spec = spec(text);
    (0..count).map(|number| String::from_utf8(spec.corner(1, number).unwrap()).unwrap()).collect()
}

/// Both the default tests and the first inputs of a search have an input that `fits`.
#[track_caller]
fn assert_reached(text: &str, fits: impl Fn(&str) -> bool) {
    assert!(defaults(text).iter().any(|input| fits(input)), "no default test");
    let spec = spec(text);
    let corner = |number| String::from_utf8(spec.corner(1, number).unwrap()).unwrap();
    assert!((0..6000).any(|number| fits(&corner(number))), "no input of a search");
}

#[test]
fn default_plans_and_their_variants_are_valid_and_never_change() {
    let mut hasher = blake3::Hasher::new();
    let constants = Constants { numbers: vec![0, 7, 100], texts: vec![b"ab".into(), b"0".into()] };
    for spec in all_specs().chain(RELATIONS.map(spec)).chain(FORMS.map(spec)) {
        for plan in 0..spec.default_plans().len() as u64 {
            let input =
                spec.draw_default(1, &[plan, 40 + plan][..1 + plan as usize % 2]).unwrap().input;
            assert_valid(&spec, &input);
            hasher.update(&input);
        }
        for number in 0..130 {
            let input = spec.corner(7, number).unwrap();
            assert_valid(&spec, &input);
            let varied = (input.len() < 200).then(|| spec.vary(&input, &constants, number));
            assert_ne!(varied.flatten(), Some(input));
        }
    }
    assert_eq!((GENERATOR_VERSION, &hasher.finalize().to_hex()[..16]), (3, "dc643ba4624caebe"));
}

#[test]
fn every_triple_over_three_neighbouring_values_is_tried() {
    let text = "a b c: -1000..1000";
    let is_tiny = |input: &String| numbers(input).iter().all(|value| value.abs() <= 1);
    assert_eq!(corners(text, 54).into_iter().filter(is_tiny).collect::<BTreeSet<_>>().len(), 27);
    let arrays = corners("n: 1..99\na[n]: 1..99", 78);
    assert_eq!(arrays.iter().step_by(2).collect::<BTreeSet<_>>().len(), 3 + 9 + 27);
}

#[test]
fn a_search_is_mostly_small_but_has_every_order_of_size() {
    let sizes: Vec<i64> =
        corners("n: 1..10^4\na[n]: 1..9", 1000).iter().map(|input| numbers(input)[0]).collect();
    assert!(sizes.iter().filter(|size| **size <= 20).count() > 850);
    assert_eq!(sizes.iter().map(|size| size.ilog10()).collect::<BTreeSet<_>>().len(), 5);
}

#[test]
fn large_sizes_come_with_small_values_too() {
    assert_reached("n: 1..999\na[n]: 1..10^9", |input| {
        let values = &rows(input)[1];
        values.len() == 999 && values.iter().all(|value| *value < 200) && values.contains(&2)
    });
}

#[test]
fn a_bound_on_the_area_gives_square_tall_and_wide_grids() {
    for head in ["h: 1..900, w: 1..900/h", "h w: 1..900\nrequire h*w <= 900"] {
        let text = format!("{head}\ngrid g[h][w]: \".#\"");
        let sides = |input: &str| numbers(input.lines().next().unwrap());
        assert_reached(&text, |input| sides(input) == [30, 30]);
        assert_reached(&text, |input| sides(input)[0] >= 300);
        assert_reached(&text, |input| sides(input)[1] >= 300);
    }
}

#[test]
fn a_pattern_occurs_in_its_text() {
    assert_reached("s: word \"a-z\" length 20\np: word \"a-z\" length 10", |input| {
        let (text, pattern) = input.trim().split_once('\n').unwrap();
        text.contains(pattern) && pattern.contains("ab")
    });
}

#[test]
fn intervals_are_long_and_short_and_each_kind_of_query_has_its_turn() {
    let text =
        "n q: 1..300\nrepeat q { either {\n\"1\", l: 1..n, r: l..n\n\"2\", a: 1..n, b: a..n\n} }";
    let most = |fits: fn(&Vec<i64>) -> bool| {
        assert_reached(text, |input| {
            rows(input)[0][0] > 250 && rows(input)[1..].iter().filter(|row| fits(row)).count() > 250
        });
    };
    most(|query| query[2] - query[1] > 200);
    most(|query| query[2] - query[1] < 3 && query[2] < 295);
    most(|query| query[0] == 1);
    most(|query| query[0] == 2);
}

#[test]
fn a_list_of_parents_takes_the_shapes_of_a_tree() {
    let text = "n: 2..64\nrepeat n-1 as i { p: 1..i }";
    let shapes: [fn(i64) -> i64; 3] = [|i| i, |_| 1, |i| (i + 1) / 2];
    for parent in shapes {
        assert_reached(text, |input| {
            numbers(input)[1..] == (1..64).map(parent).collect::<Vec<_>>()
        });
    }
    assert!(generated(&spec(text), &[("n", "4")], Some("path"), 0).ends_with("1\n2\n3\n"));
}

#[test]
fn a_total_of_values_leaves_the_count_large() {
    let tests = spec("m: 0..100, k: 2..1000\nrepeat m { x: 1..k }\ntotal x <= k-1");
    let tests = candidates(&tests, 1);
    let mut largest = tests.iter().filter(|(name, _)| name.starts_with("max"));
    assert!(largest.all(|(_, input)| input.starts_with(b"100 ")));
}

#[test]
fn a_rule_that_keeps_the_large_tests_small_is_named() {
    let obstacle = |text| spec(text).draw_default(1, &[1]).unwrap().obstacle.map(|rule| rule.line);
    assert_eq!(
        obstacle("n: 1..300\nf[n]: 1..99\nrepeat n-1 as i { require f[i] > f[i+1] }"),
        Some(3)
    );
    assert_eq!(obstacle("n: 1..300\nf[n]: 1..99\nrequire n % 2 = 1 and f[1] > 9"), None);
}
