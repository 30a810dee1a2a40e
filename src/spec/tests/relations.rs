//! Rules between lines, on the letters of a word and on least totals, and `if`.

use std::ops::ControlFlow::Continue;

use super::*;

#[test]
fn each_broken_rule_is_named_with_its_place() {
    for (which, input, fault) in [
        (0, "2\n3 3\n0 0\n", "2:3: f[2] = 3 repeats f[1] = 3"),
        (0, "2\n3 2\n0 1\n", "3:3: g[2] = 1 is above g[1] = 0"),
        (1, "2\n5 1\n4 2\n", "3:1: `t increasing` does not hold: 4 comes after 5"),
        (1, "2\n5 1\n5 2\n", "3:1: `t increasing` does not hold: 5 came before"),
        (1, "2\n5 1\n6 1\n", "3:3: `p distinct` does not hold: 1 came before"),
        (
            2,
            "3\n1 2\n2 1\n1 2\n",
            "4:1: `distinct(x, y)` does not hold: an earlier line has the same",
        ),
        (3, "3\nab\nba\nab\n", "4:1: `distinct(s)` does not hold: an earlier line has the same"),
        (
            4,
            "2 9\n5 7\n1 5\n",
            "3:1: `disjoint(l..r)` does not hold: 1..5 overlaps the earlier 5..7",
        ),
        (
            6,
            "1 1\n4 2\n3 5 2\n",
            "3:1: `disjoint(a..b, c)` does not hold: 3..5 overlaps the earlier 4..4",
        ),
        (7, "3\n#.#\n", "2:1: `count(s, \".\") >= 2` does not hold"),
        (9, "2\nNY\nNN\n", "2:1: total count(s[1] = \"Y\") = 0 is below 1"),
        (10, "2 9\n4\n4\n", "2:1: total x = 8 is below k = 9"),
        (10, "2 7\n4\n4\n", "3:1: total x = 8 is above k = 7"),
        (11, "2 2\n1 1\n", "2:1: s has `1`, which is not in \"ab\""),
    ] {
        let error = spec(RELATIONS[which]).validate(input.as_bytes()).unwrap_err();
        assert_eq!(error.to_string(), fault);
    }
    for (which, input) in [(2, "2\n1 2\n2 1\n"), (6, "1 1\n4 2\n3 5 1\n"), (11, "3 1\n1 1\n")] {
        assert_valid(&spec(RELATIONS[which]), input.as_bytes());
    }
}

#[test]
fn a_rule_starts_afresh_in_each_case() {
    assert_valid(&spec("repeat 2 { repeat 2 { x: 1..9 increasing } }"), b"1\n2\n1\n2\n");
}

#[test]
fn large_tests_meet_the_rules_by_construction() {
    for (text, first) in [
        ("n: 1..3000\nrepeat n { x: 1..n distinct }", "3000\n"),
        ("n: 1..3000\nrepeat n {\nl: 1..9999, r: l+1..10^4\nrequire disjoint(l..r)\n}", "3000\n"),
        ("n: 2..3000\ns: word \"()\" length n\nrequire 2*count(s, \"(\") = n", "3000\n"),
        ("n: 1..3000\nrepeat n { x: 0..9 }\ntotal x = 9*n - 3", "3000\n"),
    ] {
        assert!(generated(&spec(text), &[("n", "max")], None, 0).starts_with(first), "{text}");
    }
}

#[test]
fn shrinking_keeps_the_rules() {
    for (which, input, smallest) in
        [(4, "3 50\n30 41\n2 9\n12 20\n", "2 3\n2 3\n0 1\n"), (7, "6\n.#..#.\n", "2\n..\n")]
    {
        let mut has_two_items = |input: &[u8]| Continue(input[0] >= b'2');
        let shrunk = spec(RELATIONS[which]).shrink(input.as_bytes(), &mut has_two_items);
        assert_eq!(String::from_utf8(shrunk).unwrap().len(), smallest.len());
    }
}

#[test]
fn the_new_words_can_still_be_names() {
    let text = "if else: 1..9, count among: 1..9, distinct: 1..9\nrequire count < distinct";
    assert_valid(&spec(text), b"1 1 1 1 2\n");
}

#[test]
fn primes_are_checked_and_made() {
    let primes = spec("p q: 1..10^9\nrequire prime(p) and prime(q) and p != q");
    assert_eq!(primes.validate(b"7 9\n").unwrap_err().line, 1);
    assert_eq!(generated(&primes, &[("p", "max"), ("q", "min")], None, 0), "999999937 2\n");
    let tests = candidates(&primes, 1);
    assert!(tests.len() > 25, "{}", tests.len());
    tests.iter().for_each(|(_, test)| assert_valid(&primes, test));
}
