//! Which inputs a spec accepts, and how it explains the others.

use super::*;
use crate::spec::Culprit;

/// An empty message stands for acceptance.
fn check(text: &str, cases: &[(&str, &str)]) {
    let spec = spec(text);
    for (input, expected) in cases {
        let error = spec.validate(input.as_bytes()).err();
        assert!(error.iter().all(|error| error.culprit == Culprit::Input), "{error:?}");
        assert_eq!(error.map(|e| e.to_string()).unwrap_or_default(), *expected, "{input:?}");
    }
}

#[test]
fn a_value_out_of_range_is_named_with_its_bound_whatever_the_line_ends() {
    check(
        ARRAY,
        &[
            ("\u{feff}2 1 \t\r\n-1000000000 0", ""),
            ("4 1\r\n1 2 3 1000000001\r\n", "2:7: a[4] = 1000000001 is above 10^9"),
            ("1 1\r-1000000001\r", "2:1: a[1] = -1000000001 is below -10^9"),
            ("2 3\n1 2\n", "1:3: k = 3 is above n = 2"),
            ("1 1\n18446744073709551617\n", "2:1: a[1] = 18446744073709551617 is above 10^9"),
        ],
    );
}

#[test]
fn spelling_and_spacing_are_strict() {
    check(
        "a[2]: -9..9",
        &[
            ("1 02\n", "1:3: a[2] = 02 has a leading zero"),
            ("1 -0\n", "1:3: a[2] = -0 is zero with a minus sign"),
            ("+1 2\n", "1:1: a[1] = +1 is not an integer"),
            ("1 2.0\n", "1:3: a[2] = 2.0 is not an integer"),
            ("1  2\n", "1:2: there must be exactly one space before a[2]"),
            ("1\t2\n", "1:2: there must be exactly one space before a[2]"),
            (" 1 2\n", "1:1: the line starts with a blank before a[1]; remove it"),
            ("1\n2\n", "1:2: the line ends where a[2] should be"),
            ("1 2 3\n", "1:5: the line should end before `3`"),
            ("1 2\n\n", "2:1: the input should end before this empty line"),
            ("", "1:1: the input ends where a[1] should be"),
        ],
    );
}

#[test]
fn an_array_of_no_values_is_an_empty_line() {
    let missing = "2:1: the input ends where an empty line should be";
    check("n: 0..1\na[n]: 1..n", &[("0\n\n", ""), ("0\n", missing)]);
    check("n: 0..1, a[n]: 1..n", &[("0\n", ""), ("1 1\n", "")]);
}

#[test]
fn reals_are_compared_exactly() {
    check(
        "x: real 0.1..1 digits 3\nrequire x != 0.5",
        &[
            ("0.1", ""),
            ("1", ""),
            ("1.000", ""),
            ("0.099", "1:1: x = 0.099 is below 0.1"),
            ("0.1000", "1:1: x = 0.1000 has 4 digits after the point; the most is 3"),
            ("1.", "1:1: x = 1. is not a plain decimal"),
            ("0.50", "1:1: `x != 0.5` does not hold for x = 0.5"),
        ],
    );
    check("x: real 0..1 digits 2", &[("-0.00", "")]);
    check("x: real 0.15..1 digits 1", &[("0.2", ""), ("0.1", "1:1: x = 0.1 is below 0.15")]);
}

#[test]
fn words_and_orders_are_checked() {
    check(
        "n: 1..3, s: word \"-a-c\" length 0..n",
        &[
            ("2 b-", ""),
            ("2 \n", ""),
            ("2 aé", "1:4: s has `é`, which is not in \"-a-c\""),
            ("2 abc", "1:3: len(s) = 3 is above n = 2"),
        ],
    );
    check("a[2][2]: 1..9 distinct", &[("1 2\n3 2\n", "2:3: a[2][2] = 2 repeats a[1][2] = 2")]);
    check("a[3]: 1..9 sorted", &[("1 1 2", ""), ("1 3 2", "1:5: a[3] = 2 is below a[2] = 3")]);
    check("n: 1..3, a[n]: 1..9 increasing", &[("2 4 4", "1:5: a[2] = 4 repeats a[1] = 4")]);
}

#[test]
fn a_closing_line_is_tried_first_and_must_come_in_time() {
    check(
        "repeat until \"0\" max 2 { a: 0..9, b[a]: 0..9 }",
        &[
            ("0\n", ""),
            ("1 0\n1 0\n0 \r\n", ""),
            ("0\n0\n", "2:1: the input should end before `0`"),
            ("1 0\n", "2:1: the input ends where the closing line `0` should be"),
            (
                "1 0\n1 0\n1 0\n0\n",
                "3:1: expected the closing line `0` after at most 2 repetitions",
            ),
        ],
    );
}

#[test]
fn either_takes_the_first_line_that_fits_and_totals_count_only_that_one() {
    check(
        "repeat 2 {\n either {\n x: 1..5\n y: 1..9, z: 1..9\n }\n}\ntotal x <= 6",
        &[
            ("5 1\n5\n", ""),
            ("5\n5\n", "2:1: total x = 10 is above 6"),
            ("7 0\n1\n", "1:3: z = 0 is below 1"),
        ],
    );
    check(QUERIES, &[("1 0 1\n12 1\n", "2:1: expected one of `1`, `2`, but found `12`")]);
}

#[test]
fn a_faulty_graph_is_blamed_on_its_edge() {
    check(TREES, &[("1\n4\n1 2 1\n3 4 1\n2 1 1\n", "5:1: the edge 2 1 closes a cycle")]);
    check(
        "n: 1..10^18\nrepeat 1 as graph(u, v) connected { u v: 1..n }",
        &[
            ("2\n1 1\n", "2:1: the graph is not connected: no path joins 1 and 2"),
            (
                "9000000000\n1 2\n",
                "2:1: the graph is not connected: it has 9000000000 vertices and 1 edge",
            ),
        ],
    );
}

#[test]
fn graph_rules_agree_with_a_naive_check() {
    let mut random = fastrand::Rng::with_seed(1);
    for flags in 0..16 {
        let [simple, connected, directed, acyclic] = [1, 2, 4, 8].map(|bit| flags & bit != 0);
        let words = ["simple", "connected", "directed", "acyclic"].into_iter().zip(0..);
        let words: Vec<_> = words.filter(|(_, bit)| flags >> bit & 1 == 1).map(|w| w.0).collect();
        let rule = words.join(" ");
        let spec = spec(&format!("n m: 0..9\nrepeat m as graph(u, v) {rule} {{ u v: 0..n-1 }}"));
        for round in 0..200 {
            let (n, m) = (random.usize(1..8), random.usize(0..6));
            let edges: Vec<_> = (0..m).map(|_| (random.usize(..n), random.usize(..n))).collect();
            let joins = |from: usize, to: usize, skipped: usize, one_way: bool| {
                let mut seen = 1 << from;
                for (at, (u, v)) in edges.iter().enumerate().cycle().take(m * n) {
                    if at != skipped {
                        seen |= (seen >> u & 1) << v | (seen >> v & i32::from(!one_way)) << u;
                    }
                }
                seen >> to & 1 == 1
            };
            let is_sound = |(at, &(u, v)): (usize, &(usize, usize))| {
                let has_twin =
                    edges[..at].iter().any(|e| *e == (u, v) || !directed && *e == (v, u));
                !(simple && (u == v || has_twin) || acyclic && joins(v, u, at, directed))
            };
            let is_valid = edges.iter().enumerate().all(is_sound)
                && (!connected || (0..n).all(|to| joins(0, to, m, false)));
            let lines: String = edges.iter().map(|(u, v)| format!("{u} {v}\n")).collect();
            let input = format!("{n} {m}\n{lines}");
            assert_eq!(spec.validate(input.as_bytes()).is_ok(), is_valid, "{rule}\n{input}");
            assert_valid(&spec, &spec.corner(1, round).unwrap());
        }
    }
}

#[test]
fn each_rule_of_a_grid_is_checked() {
    check(
        MAZES,
        &[
            ("1\n4 3\n#S##\n#..E\n####\n", ""),
            ("1\n4 3\n#S##\n#.#E\n####\n", "3:2: no path through \".\" joins `S` and `E`"),
            ("1\n4 3\n#SE#\n#..#\n####\n", "3:3: `E` must not be beside `S`"),
            ("1\n4 3\nS###\n#..E\n####\n", "3:1: `S` must be on the border, and not in a corner"),
            ("1\n4 3\n#S##\n...E\n####\n", "4:1: the border must be \"#\", not `.`"),
            ("1\n4 3\n#S##\nE..E\n####\n", "4:4: maze has a second `E`"),
            ("1\n4 3\n#S##\n#..#\n####\n", "3:1: maze has no `E`"),
            ("1\n4 3\n#S##\n#.E\n####\n", "4:4: row 2 of maze has 3 characters, not 4"),
        ],
    );
}

#[test]
fn a_formula_with_no_value_is_the_fault_of_the_spec() {
    for (text, input, start) in [
        ("n: 0..9\nm: 0..9/n", "0\n1\n", "2:7: `9/n` divides by zero"),
        ("n: 0..99\nrequire 10^n > 0", "99\n", "2:9: `10^n > 0` overflows"),
        ("a[1]: 0..9\nrequire a[a[1]] > 0", "2\n", "2:9: `a[a[1]] > 0` uses an index outside"),
        ("n: 0..9\na[n-1]: 0..9", "0\n\n", "2:3: `n-1` is -1, but a count cannot be negative"),
        ("repeat 10^18 { require 1 < 2 }", "", "1:8: blocks repeat over 10^7 times"),
    ] {
        let error = spec(text).validate(input.as_bytes()).unwrap_err();
        assert!(error.culprit == Culprit::Spec && error.to_string().starts_with(start), "{error}");
    }
}
