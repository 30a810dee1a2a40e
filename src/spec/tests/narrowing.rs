//! A group's `where`, and what a plan can choose besides ranges.

use super::*;

const MIXED: &str = "n q: 1..99\na[n]: -99..99\ns: word \"a-z\" length 1..9
repeat q { either {\n\"add\", x: 1..99\n\"ask\", l: 1..n, r: l..n\n} }";

#[test]
fn a_where_holds_for_every_value_of_what_it_names() {
    let input = b"2 2\n-5 7\nabc\nadd 9\nask 1 2\n";
    for (condition, holds) in [
        ("n <= 2", true),
        ("n < 2", false),
        ("n, q <= 2 and -5 <= a <= 7", true),
        ("0 < a", false),
        ("a < 7", false),
        ("n = q", true),
        ("n != q", false),
        ("n*q <= 3 or n = 1", false),
        ("len(s) <= 3 and s = \"a-c\"", true),
        ("s = \"ab\"", false),
        ("either = \"ask\"", false),
        ("r = l", false),
        ("total x <= 8", false),
        ("sum(a) = 2", true),
    ] {
        let narrow = spec(MIXED).restricted(condition).unwrap();
        assert_eq!(narrow.validate(input).is_ok(), holds, "{condition}");
        for (_, test) in candidates(&narrow, 1).iter().step_by(3) {
            assert_valid(&narrow, test);
            assert_valid(&spec(MIXED), test);
        }
    }
}

#[test]
fn a_where_that_makes_no_sense_says_why() {
    for (condition, complaint) in [
        ("nn <= 5", "did you mean `n`?"),
        ("n > 99", "no valid input has `n > 99`"),
        ("n", "a condition is needed"),
        ("x + l <= 5", "different blocks"),
        ("n ≤ 5", "use <="),
    ] {
        let error = spec(MIXED).restricted(condition).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_plan_narrows_an_alphabet_and_chooses_lines() {
    let set = [("s", "\"xy\" length 9"), ("either", "ask"), ("q", "max")];
    let test = generated(&spec(MIXED), &set, None, 0);
    let word = test.lines().nth(2).unwrap();
    assert!(word.len() == 9 && word.chars().all(|letter| "xy".contains(letter)), "{word}");
    assert_eq!((test.matches("ask").count(), test.contains("add")), (99, false));
    assert_eq!(generated(&spec("grid g[1][3]: \".#\""), &[("g", "\"#\"")], None, 0), "###\n");
    for (set, complaint) in
        [(("s", "\"A\""), "`A` is not in \"a-z\""), (("either", "del"), "`add`")]
    {
        let error = params(&spec(MIXED), &[set], None).unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn a_strict_bound_between_two_whole_numbers_keeps_the_nearer_one() {
    for (condition, valid) in [("n < 2.5", "1 2"), ("n > 2.5", "3 4"), ("1 < n < 4", "2 3")] {
        let narrow = spec("n: 1..4").restricted(condition).unwrap();
        let fits = |n: &&str| narrow.validate(n.as_bytes()).is_ok();
        let fitting: Vec<&str> = ["1", "2", "3", "4"].into_iter().filter(fits).collect();
        assert_eq!(fitting.join(" "), valid, "{condition}");
    }
}
