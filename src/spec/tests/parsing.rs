//! What a spec may say, and what its author is told when it says something else.

use super::*;

fn refusal(text: &str) -> String {
    Spec::parse(text).unwrap_err().to_string()
}

#[test]
fn arithmetic_follows_the_rulings() {
    for (formula, value) in [
        ("-10^2", "-100"),
        ("2^3^2", "512"),
        ("-7/2", "-4"),
        ("7/-2", "-4"),
        ("-7%3", "2"),
        ("1e9 + 1_000 - 2.5e1", "1000000975"),
        ("max(1, min(9, 4, 7), abs(-3))", "4"),
        ("(-1)^(10^20+1)", "-1"),
        ("2^64-1", "18446744073709551615"),
    ] {
        let spec = spec(&format!("x: {formula}..{formula}"));
        assert_eq!(generated(&spec, &[], None, 0).trim(), value, "{formula}");
    }
}

#[test]
fn a_spec_saved_on_windows_is_read_and_can_be_shared_between_threads() {
    let spec = spec("\u{feff}n:\t1..3 # “note”\r\n\r\ns: word \"#\\\"\" length n\r\n");
    assert!(std::thread::scope(|s| s.spawn(|| spec.validate(b"2\n#\"\n").is_ok()).join().unwrap()));
}

#[test]
fn a_mistake_is_named_with_its_place_and_its_fix() {
    for (text, start) in [
        ("", "1:1: the spec is empty"),
        ("s: word “a-z” length 3", "1:9: `“` has no meaning here; use the straight double quote"),
        ("n: 1..9\r\na[m]: 1..9", "2:3: `m` is not declared before here; did you mean `n`?"),
        ("n: 1..9\nn: 1..9", "2:1: `n` is already used on line 1"),
        ("n: 9..1", "1:4: `9..1` holds no value"),
        ("n: 1..10^40", "1:9: this overflows"),
        ("n: 1..1/0", "1:8: this divides by zero"),
        ("n: 0..0.5", "1:7: `0.5` must be a whole number"),
        ("u, v: 1..9", "1:2: expected `:`, as in `u v: 1..n`, but found `,`"),
        ("n: 1..9 m: 1..9", "1:9: expected the end of the line"),
        ("repeat 2 {\n x: 1..2", "1:10: this `{` is never closed"),
        ("repeat 2 { x: 1..2 }\ny: 1..x", "2:7: `x` is known only inside its own block"),
        ("repeat 2 {\n x: 1..2\n total x <= 3\n}", "3:8: `x` is not repeated above this line"),
        ("repeat 2 as tree(u, v) { u: 1..3, v: 1..4 }", "1:35: an edge needs two names with one"),
        ("n: 1..9\nrequire n", "2:9: a condition is needed here"),
        ("s: word \"z-a\" length 1", "1:9: `z-a` runs backwards"),
        ("n: 1..9 distinct", "1:1: this compares the repetitions of a block"),
        ("grid g[2][2]: \".\" { border \"#\" }", "1:1: a rule uses `#`, which cannot fill"),
    ] {
        assert!(refusal(text).starts_with(start), "{text}\n{}", refusal(text));
    }
}

#[test]
fn depth_and_length_end_in_an_error_and_not_in_the_stack() {
    let many = |piece: &str| piece.repeat(20_000);
    let doubling: String = (1..60).map(|i| format!("let x{i} = x{0} + x{0}\n", i - 1)).collect();
    for (text, complaint) in [
        (format!("n: 1..{}", many("(")), "nested more than"),
        (format!("n: 1..{}1", many("-")), "nested more than"),
        (format!("n: 1..{}1", many("1^")), "nested more than"),
        (format!("n: 1..{}1", many("abs(")), "nested more than"),
        (format!("require {}", many("not ")), "nested more than"),
        (many("repeat 1 {"), "nested more than"),
        (format!("n: 1..2\nm: 1..{}1", many("n+")), "over 300 parts"),
        (format!("x0: 1..2\n{doubling}"), "over 300 parts"),
    ] {
        assert!(refusal(&text).contains(complaint), "{}", refusal(&text));
    }
}

#[test]
fn every_spec_on_the_reference_page_generates() {
    let page = include_str!("../../../docs/input-spec.md");
    let specs: Vec<_> =
        page.split("```spec\n").skip(1).flat_map(|s| s.split("```").next()).collect();
    assert!(!specs.is_empty());
    for spec in specs.into_iter().map(spec) {
        assert_valid(&spec, &spec.corner(1, 50).unwrap());
    }
}
