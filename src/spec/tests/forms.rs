//! Texts, pieces of a token, long numbers, lists on one line, and the guarantees of a subtask.

use std::ops::ControlFlow;

use super::*;
use crate::spec::{Ranges, infer};

fn verdict(spec: &Spec, input: &str) -> String {
    spec.validate(input.as_bytes()).map_or_else(|error| error.to_string(), |_| "valid".into())
}

#[test]
fn each_form_is_read_strictly() {
    let note =
        "repeat 2 on one line { k: word \"A-G\" length 1 ~ s: word \"#\" length 0..1 ~ o: 1..8 }";
    let time = "h: 0..23 width 2 ~ \":\" ~ m: 0..59 width 2";
    for (text, input, expected) in [
        (time, "07:30", "valid"),
        (time, "7:30", "1:1: h in 7:30 is not an integer of width 2"),
        (time, "07 :30", "1:3: the token ends where `:` should be"),
        (time, "07:60", "1:4: m = 60 is above 59"),
        ("h m: 0..99 width 2 ~ s: 0..9 width 1", "01 023", "valid"),
        (note, "C#4 D5", "valid"),
        (note, "C#4\nD5", "1:4: the line ends where k should be"),
        ("s: text \"a-z\" length 1..9", "a bc d ", "valid"),
        ("s: text \"a-z\" length 1..9", "a  b", "1:2: s has two spaces in a row"),
        ("s: text \"a-z \" length 1..9", "a  b", "valid"),
        ("n: number length 1..40", "0", "valid"),
        ("n: number length 1..40", "0123", "1:1: n has a leading zero"),
        (FORMS[5], "3\n1 2\n1", "valid"),
        (FORMS[5], "3\n2 1\n1", "2:1: p = 2 is above i = 1"),
        (FORMS[6], "2\n5 6\n5 5", "3:3: r = 5 is below l[i] = 6"),
        (FORMS[7], "2\n1 2", "2:1: `a != i` does not hold for i = 1, a = 1"),
        ("text number: 1..9, width: text..number", "1 2 2", "valid"),
    ] {
        assert_eq!(verdict(&spec(text), input), expected, "{text}");
    }
}

#[test]
fn a_form_in_the_wrong_place_is_refused() {
    for (text, expected) in [
        ("s: text \"a\" length 1, n: 1..9", "stands last"),
        ("a[2]: 1..9 ~ \":\"", "joins single values"),
        ("repeat 2 on one line { grid g[1][1]: \".\" }", "cannot stand in a `repeat` on one line"),
        ("s: word \"a b\" length 3", "only a `text` has spaces"),
    ] {
        let message = Spec::parse(text).unwrap_err().message;
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn each_form_shrinks_to_a_valid_and_short_input() {
    for spec in FORMS.map(spec) {
        let input = spec.draw_default(1, &[1]).unwrap().input;
        let small = spec.shrink(&input, &mut |_| ControlFlow::Continue(true));
        assert_valid(&spec, &small);
        assert!(small.len() <= 16, "{}", String::from_utf8_lossy(&small));
    }
}

#[test]
fn a_guarantee_is_checked_and_met() {
    let whole = spec("n: 2..40\na[n]: 1..99\nrepeat n-1 as tree(u, v) { u v: 1..n, w: 1..99 }");
    let input = |a: &str, edges: &str| format!("4\n{a}\n{}\n", edges.replace(',', "\n"));
    let (path, star) = ("1 2 5,2 3 5,3 4 5", "1 2 3,1 3 4,1 4 9");
    for (condition, good, bad) in [
        ("sorted(a)", input("1 1 2 3", path), input("1 2 1 3", path)),
        ("distinct(a)", input("4 1 2 3", path), input("1 2 1 3", path)),
        ("equal(a)", input("7 7 7 7", path), input("7 7 8 8", path)),
        ("equal(w)", input("1 1 1 1", path), input("1 1 1 1", star)),
        ("increasing(w)", input("1 1 1 1", star), input("1 1 1 1", path)),
        ("path(u, v)", input("1 1 1 1", path), input("1 1 1 1", star)),
        ("star(u, v)", input("1 1 1 1", star), input("1 1 1 1", path)),
        ("u = 1", input("1 1 1 1", star), input("1 1 1 1", path)),
    ] {
        let narrow = whole.restricted(condition).unwrap();
        assert_eq!(verdict(&narrow, &good), "valid", "{condition}");
        assert_ne!(verdict(&narrow, &bad), "valid", "{condition}");
        let made = candidates(&narrow, 1);
        made.iter().for_each(|(_, input)| assert_valid(&narrow, input));
        assert!(made[1].1.starts_with(b"40\n"), "{condition}");
    }
    assert!(whole.restricted("path(a)").unwrap_err().to_string().contains("p = i"));
    assert!(whole.restricted("sorted(n)").is_err());
}

#[test]
fn a_count_of_letters_is_not_worked_out_again_for_each_line() {
    let spec = spec("s: word \"ab\" length 1..10^6\nrepeat 10^5 { k: 0..count(s, \"a\") }");
    let input = format!("{}\n{}50001\n", "ab".repeat(50_000), "1\n".repeat(99_999));
    assert!(verdict(&spec, &input).starts_with("100001:1: k = 50001 is above"));
}

#[test]
fn inference_learns_each_form() {
    for (text, breach) in [
        ("s: text \"a-z\" length 1..60", "a  b"),
        ("n: 1..9\nrepeat n { h: 0..23 width 2 ~ \":\" ~ m: 0..59 width 2 }", "1\n12:70"),
        (
            "n: 1..30\nrepeat n on one line { k: word \"A-G\" length 1 ~ s: word \"#\" length 0..1 ~ o: 1..8 }",
            "1\n#C4",
        ),
        ("n: number length 1..60", "0123456789012345678901234567890"),
        (FORMS[5], "4\n3 1 1\n1"),
        (FORMS[6], "2\n5 6\n5 5"),
        ("n: 2..40\nrepeat n as i on one line {\n a: 1..n\n require a != i\n}", "3\n2 2 1"),
        ("n: 1..500\nrepeat n { x: 1..10^4 increasing, y: 0..9999 }", "2\n900 5\n500 5"),
        ("n: 1..99, k: 1..999\na[n]: -k..k", "1 5\n-6"),
        (
            "n: 1..50\nrepeat n {\n l: 1..10^4, r: l..10^4\n require disjoint(l..r)\n}",
            "2\n1 5\n4 9",
        ),
        (
            "n: 2..300, q: 1..50\nrepeat n-1 as tree(u, v) { u v: 1..n }\nrepeat q { l: 1..n, r: l..n }",
            "4 1\n1 2\n1 3\n2 3\n2 4",
        ),
    ] {
        let inputs = candidates(&spec(text), 1);
        let inputs: Vec<&[u8]> = inputs.iter().map(|(_, input)| &input[..]).collect();
        let inferred = infer(&inputs, Ranges::Rounded).unwrap();
        assert_ne!(verdict(&inferred.spec, breach), "valid", "{}", inferred.text);
        assert!(inferred.untidy.is_empty(), "{}", inferred.text);
        candidates(&inferred.spec, 2)
            .iter()
            .for_each(|(_, input)| assert_valid(&inferred.spec, input));
    }
}

#[test]
fn a_large_tree_is_told_from_the_ranges_that_follow_it() {
    let random = &mut fastrand::Rng::with_seed(3);
    let inputs = [2, 4, 9, 30, 200, 900, 1000].map(|n| {
        let queries = random.usize(1..50);
        let mut text = format!("{n} {queries}\n");
        (2..=n).for_each(|child| text += &format!("{} {child}\n", random.usize(1..child)));
        for _ in 0..queries {
            let start = random.usize(1..=n);
            text += &format!("{start} {}\n", random.usize(start..=n));
        }
        text
    });
    let inputs: Vec<&[u8]> = inputs.iter().map(String::as_bytes).collect();
    let text = infer(&inputs, Ranges::Rounded).unwrap().text;
    assert!(text.contains("repeat n-1 as tree"), "{text}");
}

#[test]
fn long_lists_without_a_count_are_inferred_like_short_ones() {
    let bits = |lines: usize| {
        (0..lines).map(|at| format!("{} {}\n", at % 2, at % 3 / 2)).collect::<String>()
    };
    let inputs = [30_000, 35_001, 41_003, 47_000].map(bits);
    let inputs: Vec<&[u8]> = inputs.iter().map(String::as_bytes).collect();
    assert!(infer(&inputs, Ranges::Rounded).unwrap().text.starts_with("repeat until eof"));
}
