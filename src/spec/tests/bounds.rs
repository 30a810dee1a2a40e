//! The report of bounds that no test reaches.

use super::*;
use crate::spec::Reached;

fn report<T: AsRef<[u8]>>(spec: &Spec, inputs: impl IntoIterator<Item = T>) -> Vec<String> {
    let mut reached = Reached::default();
    inputs.into_iter().for_each(|input| reached.merge(&spec.validate(input.as_ref()).unwrap()));
    spec.unreached(&reached).iter().map(|gap| format!("{}: {}", gap.line, gap.message)).collect()
}

#[test]
fn both_the_written_and_the_absolute_bound_are_reported() {
    assert_eq!(
        report(&spec(ARRAY), ["2 1\n-1000000000 7\n", "3 2\n0 0 0\n"]),
        [
            "2: no test has n = 1 (the lowest is 2)",
            "2: no test has n = 2*10^5 (the highest is 3)",
            "2: no test has k = n",
            "2: no test has k = 200000 (the highest is 2)",
            "3: no test has a = 10^9 (the highest is 7)",
        ]
    );
}

#[test]
fn lengths_totals_counts_and_unused_lines_are_reported() {
    let text = "repeat until eof max 2 {\n either {\n \"pop\"\n s: word \"a\" length 1..3\n }\n}\n\
                total len(s) <= 5";
    assert_eq!(
        report(&spec(text), ["a\naa\n"]),
        [
            "1: no test has repetitions = 0 (the lowest is 2)",
            "3: no test has this kind of line",
            "4: no test has len(s) = 3 (the highest is 2)",
            "7: no test has total len(s) = 5 (the highest is 3)",
        ]
    );
}

#[test]
fn a_bound_that_no_input_can_reach_raises_no_alarm() {
    for (text, inputs) in [
        ("n: 1..9\nrequire n % 2 = 0", &["2", "8"][..]),
        ("n: 2..9, l: 1..n, r: l+1..n", &["2 1 2", "9 8 9"]),
        ("n: 2..9, l: 1..n, r: l..n\nrequire l < r", &["2 1 2", "9 8 9"]),
        ("n: 1..9, x: 0..n - n/2", &["1 0", "9 5"]),
        ("t: 1..9\nrepeat t { n: 2..9 }\ntotal n <= 4", &["1\n4", "2\n2\n2"]),
        ("repeat 2 { n: 1..2 }\ntotal n <= 99", &["1\n2"]),
        ("repeat 1 as tree(u, v) {\n u v: 1..2\n require u < v\n}", &["1 2"]),
        ("a[2]: 1..99\nrequire sum(a) <= 9", &["1 8"]),
        ("m: 0..9\nrepeat m as graph(u, v) simple { u v: 1..2 }", &["0", "1\n1 2"]),
    ] {
        assert_eq!(report(&spec(text), inputs), [""; 0], "{text}");
    }
}

#[test]
fn the_default_tests_reach_every_bound_of_the_examples() {
    for spec in EXAMPLES.map(smaller) {
        let tests = candidates(&spec, 1).into_iter().map(|(_, input)| input);
        assert_eq!(report(&spec, tests), [""; 0]);
    }
}
