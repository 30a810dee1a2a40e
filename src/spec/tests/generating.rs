//! What plans make: valid inputs, of the size and shape asked for, and always the same ones.

use super::*;
use crate::spec::derive_seed;

#[test]
fn stated_plans_make_valid_inputs_with_the_bytes_that_they_always_had() {
    let shapes = "random path star caterpillar binary equal sorted reversed few-values extremes \
        open maze spiral";
    let mut hasher = blake3::Hasher::new();
    for spec in all_specs() {
        for shape in shapes.split_whitespace() {
            let Ok(params) = params(&spec, &[], Some(shape)) else { continue };
            for test in (0..3).filter_map(|index| spec.generate(&params, 1, shape, index).ok()) {
                assert_valid(&spec, &test);
                hasher.update(&test);
            }
        }
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "a4b093f2c5db06bd");
}

#[test]
fn a_test_depends_on_its_seed_its_plan_and_its_index() {
    assert_eq!(
        generated(&spec(ARRAY), &[("n", "3")], None, 0),
        "3 2\n496841488 -38521203 -43933976\n"
    );
    let seeds = [(1, "a", 0), (2, "a", 0), (1, "b", 0), (1, "a", 1)];
    assert_eq!(
        seeds.map(|(seed, plan, index)| derive_seed(seed, plan, index)),
        [1573850792, 313700493, 687124390, 1418726607]
    );
}

#[test]
fn setting_a_later_variable_narrows_the_earlier_ones() {
    for index in 0..20 {
        let first =
            &rows(&generated(&spec(QUERIES), &[("m", "2..8"), ("q", "min")], None, index))[0];
        assert!((2..=8).contains(&first[1]) && first[2] == 1, "{first:?}");
    }
    let set = [("n", "min..5"), ("k", "n"), ("a", "max")];
    let test = rows(&generated(&spec(ARRAY), &set, None, 0));
    assert_eq!(test[1], vec![1_000_000_000; test[0][1] as usize]);
}

#[test]
fn a_total_is_split_three_ways_and_max_takes_what_it_allows() {
    let spec = spec("t: 1..50\nrepeat t { n: 2..1000 }\ntotal n <= 1000");
    let [random, huge, tiny] = [0, 1, 2].map(|index| numbers(&generated(&spec, &[], None, index)));
    assert_eq!(random[1..].iter().sum::<i64>(), 1000);
    assert_eq!(huge, [1, 1000]);
    assert_eq!(tiny[0], 50);
    assert_eq!(numbers(&generated(&spec, &[("n", "max")], None, 2)), [1, 1000]);
    assert_eq!(numbers(&generated(&spec, &[("n", "max"), ("t", "2")], None, 0)), [2, 500, 500]);
}

#[test]
fn trees_have_the_shape_that_is_asked_for() {
    let spec = spec("repeat 30 as tree(u, v) { u v: 0..30 }");
    let leaves_and_widest = |shape| {
        let mut degrees = [0; 31];
        numbers(&generated(&spec, &[], Some(shape), 0))
            .iter()
            .for_each(|v| degrees[*v as usize] += 1);
        (degrees.iter().filter(|degree| **degree == 1).count(), degrees.into_iter().max().unwrap())
    };
    assert_eq!(["path", "star", "binary"].map(leaves_and_widest), [(2, 2), (30, 30), (16, 3)]);
    assert!((15..=17).contains(&leaves_and_widest("caterpillar").0));
}

#[test]
fn arrays_and_grids_have_the_shape_that_is_asked_for() {
    let array = |shape| numbers(&generated(&spec("a[50]: 1..10^9"), &[], Some(shape), 0));
    let kinds = |shape| array(shape).into_iter().collect::<std::collections::BTreeSet<_>>();
    assert!(array("sorted").is_sorted() && array("reversed").iter().rev().is_sorted());
    assert_eq!(["equal", "few-values", "random"].map(|shape| kinds(shape).len()), [1, 3, 50]);
    assert_eq!(kinds("extremes"), [1, 1_000_000_000].into());
    let grid = |shape| generated(&spec("grid g[5][5]: \"#.\""), &[], Some(shape), 0);
    assert_eq!(grid("spiral"), ".....\n####.\n...#.\n.###.\n.....\n");
    assert_eq!(["open", "maze"].map(|shape| grid(shape).matches('.').count()), [25, 17]);
}

#[test]
fn a_plan_that_makes_no_sense_is_refused_with_the_nearest_name() {
    for (set, shape, complaint) in [
        (("nn", "2"), None, "did you mean `n`?"),
        (("n", "1"), None, "no valid input has that; its range is 2..2*10^5"),
        (("n", "2.."), None, "expected a number or a name"),
        (("u", "1"), None, "it is an end of an edge"),
        (("n", "2"), Some("stars"), "did you mean `star`?"),
        (("n", "2"), Some("maze"), "this spec has no shape `maze`"),
    ] {
        let error = params(&spec(TREES), &[set], shape).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn an_impossible_or_enormous_spec_is_an_error() {
    for (text, start) in [
        ("x y: 1..99\nrequire x*x = 2*y*y", "2:9: `x*x = 2*y*y` does not hold after 1000 tries"),
        ("a[5]: 1..4 distinct", "1:1: `a` has too few values to be distinct"),
        ("repeat 5 as tree(u, v) { u v: 1..3 }", "1:8: `5` is 5, but no tree on 3 vertices"),
        ("a[10^18]: 1..9", "1:1: this would make 1000000000000000000 items"),
        ("s: word \"a\" length 10^12", "1:1: this would make"),
        ("grid g[10^6][10^6]: \".\"", "1:1: this would make"),
        ("repeat 10^12 { \"x\" }", "1:8: this would make"),
    ] {
        let spec = spec(text);
        let error = spec.generate(&params(&spec, &[], None).unwrap(), 1, "", 0).unwrap_err();
        assert!(error.to_string().starts_with(start), "{error}");
    }
}

#[test]
fn a_plan_cannot_hide_a_bound_that_the_validator_would_refuse() {
    let spec = spec("n: 10^17..10^18, m: 0..n*n");
    let error = spec.generate(&params(&spec, &[("m", "2")], None).unwrap(), 1, "", 0).unwrap_err();
    assert!(error.message.starts_with("`n*n` has more than 28 digits"), "{error}");
}
