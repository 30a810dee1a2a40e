//! The language as a setter meets it: specs and inputs as text, and what comes back.

mod bounds;
mod catching;
mod corners;
mod forms;
mod fuzzing;
mod generating;
mod inferring;
mod narrowing;
mod parsing;
mod relations;
mod shrinking;
mod validating;

use super::{GenParams, RecipeError, Spec};

const ARRAY: &str = "# An array.\nn: 1..2*10^5, k: 1..n\na[n]: -10^9..10^9\n";
const TREES: &str = "t: 1..10^4
repeat t {
  n: 2..2*10^5
  repeat n-1 as tree(u, v) {
    u v: 1..n, w: 1..10^9
  }
}
total n <= 2*10^5
";
const QUERIES: &str = r#"n: 1..10^5, m: n-1..min(2*10^5, n*(n-1)/2), q: 1..10^5
repeat m as graph(u, v) simple connected {
  u v: 1..n
}
repeat q {
  either {
    "1", i: 1..n, x: 0..10^9
    "2", l: 1..n, r: l..n
  }
}
"#;
const STRINGS: &str = r#"repeat until "0" max 100 {
  n: 1..50
  s: word "a-z" length n
  x y: real -1000..1000 digits 3
}
"#;
const MAZES: &str = include_str!("../../../problems/poj3083/input.spec");
const EXAMPLES: [&str; 5] = [ARRAY, TREES, QUERIES, STRINGS, MAZES];

/// Small specs that between them use every part of the language.
const CORNERS: [&str; 21] = [
    "t: 1..30\nrepeat t {\n n m: 1..4\n repeat m as graph(u, v) {
     u v: 1..n\n require u != v\n }\n}",
    "n: 0..9\np[n]: 1..n distinct\nb[n]: -5..20 increasing\nc[n]: 0..3 sorted",
    "h w: 0..5\na[h][w]: -9..9\nrequire h*w = 0 or a[h][w] != 3",
    "x: -2^63..2^63-1, y: 0..2^64-1, z: real 0.1..1e9 digits 18",
    "n: 1..9\nrepeat n as i {\n k: 0..i, a[k]: 1..n distinct\n}\ntotal k <= 12",
    "repeat until eof max 9 {\n s: word \"ab-\" length 0..5\n}\ntotal len(s) <= 20",
    "repeat until \"0 0\" max 9 { a b: 0..1 }\n\"end\"",
    "n: 1..9, m: 0..50\nrepeat m as graph(u, v) simple directed { u v: 0..n-1 }",
    "n: 1..9, m: 0..20\nrepeat m as graph(u, v) directed acyclic {\n u v: 1..n\n require u < v\n}",
    "n: 1..9, m: 0..20\nrepeat m as graph(u, v) acyclic { u v: 1..n }",
    "n: 1..10^18, m: 0..9\nrepeat m as graph(u, v) {\n u v: 1..n\n require u != v\n}",
    "n: 1..9\nc[n]: 1..3\nrepeat n-1 as tree(u, v) {\n u v: 1..n\n require u < v\n}",
    "t: 1..9\nrepeat t {\n h w: 1..9\n let cells = h*w
     grid g[h][w]: \"ab\"\n}\ntotal cells <= 40",
    "t: 1..5\nrepeat t {\n q: 1..9\n repeat q { x: 1..50 }\n total x <= 60\n}\ntotal q <= 12",
    "n: 1..20\na[n]: 0..10^9\nrequire sum(a) <= 1000",
    "n: 2..6\na[n] b[n]: 1..9\nrepeat n as i { require a[i] != b[i] }",
    "n: 1..5\nrepeat n {\n either {\n x: 1..5\n y: 3..9\n \"pop\"\n }\n}\ntotal x <= 6",
    "n: 1..9\ngrid g[n][n]: \".#~\" {\n place \"A\" \"B\" \"C\" apart
     path \"A\" \"B\" through \".\"\n path \"B\" \"C\" through \"~\"\n}",
    "x: real -1..1 digits 2, y: real x..2 digits 1\nrequire x*x + y^2 >= 0.25",
    "n: 1..99\nrequire n % 7 = 3 and not abs(n - 50) < 9\ns[n/20]: word \"01\" length 1..3",
    "n: 1..4\nk[n]: 0..3\nrepeat n as i { a[k[i]]: 1..i }\nrepeat 2*n { c: word \"x-z\" length 1 }",
];

/// The same for the rules between lines, on letters, on least totals, and for `if`.
const RELATIONS: [&str; 12] = [
    "n: 1..30\nf[n]: 1..40 decreasing\ng[n]: 0..3 sorted descending",
    "n: 1..40\nrepeat n { t: 1..40 increasing, p: 1..n distinct }",
    "n: 1..12\nrepeat n {\n x y: 1..4\n require distinct(x, y)\n}",
    "n: 1..9\nrepeat n {\n s: word \"ab\" length 1..4\n require distinct(s)\n}",
    "m: 0..20, k: 2..50\nrepeat m {\n l: 0..k-1, r: l+1..k\n require disjoint(l..r)\n}",
    "m: 1..9\nrepeat m {\n l: 1..30 sorted, r: l..30\n require disjoint(l..r)\n}\ntotal r-l+1 <= 20",
    "d s: 1..9\nrepeat d {\n x y: 1..9\n require distinct(x, y) among cells\n}
     repeat s {\n a: 1..9, b: a..9, c: 1..9\n require disjoint(a..b, c) among cells\n}",
    "n: 1..60\ns: word \"#.\" length n\nrequire count(s, \".\") >= 2",
    "s: word \"01.\" length 3..47\nrequire s[1] = \"0\" and s[2] = \".\" and count(s, \".\") = 1",
    "n: 2..30\nrepeat n { s: word \"YN\" length 2 }\ntotal count(s[1] = \"Y\") >= 1",
    "n: 1..30, k: 1..99\nrepeat n { x: 0..9 }\ntotal x = k",
    "mode: 1..3, n: 1..9\nif mode = 1 { a[n]: 1..9 } else if mode = 2 {\n s: word \"ab\" length n
     } else {\n repeat n { x y: 1..n }\n}",
];

/// The same for texts, pieces of a token, long numbers and lists on one line.
const FORMS: [&str; 9] = [
    "n: 1..5\nrepeat n { k: 1..9, s: text \"a-z,\" length 0..30 }",
    "s: text \"ab \" length 1..40\nrequire count(s, \"a\") >= 1",
    "h: 0..23 width 2 ~ \":\" ~ m: 0..59 width 2, x: -5..5 ~ \"/\" ~ y: real 0..1 digits 2",
    "n: 0..9\nrepeat n on one line {\n s: word \"-\" length 0..1 ~ k: word \"A-G\" length 1\n}",
    "a b: number length 1..60\nrequire a[1] != \"0\"",
    "n: 2..40\nrepeat n-1 as i on one line { p: 1..i }\nq: 1..3",
    "n: 1..30\nl[n]: 1..99\nrepeat n as i on one line { r: l[i]..99 }",
    "n: 2..40\nrepeat n as i on one line {\n a: 1..n distinct\n require a != i\n}",
    "n: 1..9\nrepeat n on one line { either {\n \"x\" ~ a: 1..9\n b: 0..99\n} }",
];

fn spec(text: &str) -> Spec {
    Spec::parse(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

/// An example with bounds that a debug build gets through quickly.
fn smaller(text: &str) -> Spec {
    spec(&text.replace("10^5", "500").replace("10^4", "40").replace("t: 1..1000", "t: 1..9"))
}

fn all_specs() -> impl Iterator<Item = Spec> {
    EXAMPLES.map(smaller).into_iter().chain(CORNERS.map(spec))
}

/// The input of each default plan, and some of the small ones that a survey draws.
fn candidates(spec: &Spec, seed: u64) -> Vec<(&'static str, Vec<u8>)> {
    let planned = (0..).zip(spec.default_plans());
    let planned =
        planned.map(|(at, plan)| Some((plan.name, spec.draw_default(seed, &[at]).ok()?.input)));
    let small = (0..30).map(|number| Some(("small", spec.corner(seed, number).ok()?)));
    planned.chain(small).flatten().collect()
}

fn params(
    spec: &Spec,
    set: &[(&str, &str)],
    shape: Option<&str>,
) -> Result<GenParams, RecipeError> {
    let set = set.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    spec.plan(&set, shape)
}

fn generated(spec: &Spec, set: &[(&str, &str)], shape: Option<&str>, index: u64) -> String {
    let bytes = spec.generate(&params(spec, set, shape).unwrap(), 1, "plan", index).unwrap();
    assert_valid(spec, &bytes);
    String::from_utf8(bytes).unwrap()
}

fn assert_valid(spec: &Spec, input: &[u8]) {
    if let Err(error) = spec.validate(input) {
        panic!("{error} in\n{}", crate::text::wording::clipped(input, 500));
    }
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|token| token.parse().unwrap()).collect()
}

fn rows(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(numbers).collect()
}
