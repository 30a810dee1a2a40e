//! The default tests: how they are chosen, what they reach, and that they stay as they are.

use crate::harness::{Folder, c};

fn problem(spec: &str, name: &str, reference: &str) -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", spec).file(format!("solutions/accepted/{name}"), reference);
    folder
}

fn inputs(folder: &Folder) -> Vec<String> {
    let files = folder.snapshot("tests").into_iter();
    let inputs = files.filter(|(path, _)| path.extension().is_some_and(|own| own == "in"));
    inputs.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
}

#[test]
fn the_constants_of_the_reference_are_planted() {
    needs!("gcc");
    let count = |last: &str| {
        c(&format!(
            r#"char s[1001]; int n = 0; scanf("%s", s);
            for (int i = 0; i + 6 {last} __builtin_strlen(s); i++) n += !__builtin_strncmp(s + i, "quizzy", 6);
            printf("%d\n", n);"#
        ))
    };
    let folder = problem("s: word \"a-z\" length 1..1000\n", "good.c", &count("<="));
    folder.file("late.c", count("<")).test("tests/1", "xquizzyx\n", "1\n");
    folder
        .run("strengthen -s late.c --mutants 0 --iterations 500")
        .exits(1)
        .finds("weak-tests doubtful-reference");
    folder.also_run("generate --iterations 400").run("run -s late.c").gets("WA");
    assert!(inputs(&folder).len() <= 60);
}

#[test]
fn a_large_test_repeats_its_words_until_late() {
    let spec =
        "root: word \"a-z\" length 6\nn: 1..3000\nrepeat n { parent child: word \"a-z\" length 6 }";
    let known =
        "awk 'NR == 1 { k[$1] } NR > 2 { if (!($1 in k)) exit; k[$2]; n++ } END { print n + 0 }'";
    let folder = problem(spec, "good.sh", known);
    folder.also_run("generate --iterations 60");
    let answer: u32 = folder.read("tests/repeats/01.out").trim().parse().unwrap();
    assert!((2000..3000).contains(&answer), "{answer}");
}

#[test]
fn the_choice_is_the_same_at_any_j_and_outlasts_the_reference_and_the_files() {
    let make = |jobs: u32| {
        let folder = problem("n: 1..500\na[n]: -99..99\n", "first.sh", "read n; read a b; echo $a");
        folder.also_run(&format!("generate --iterations 120 -j {jobs}"));
        folder
    };
    let (folder, before) = (make(1), make(3).snapshot("tests"));
    let contents =
        |files: &[(_, Vec<u8>)]| files.iter().map(|file| file.1.clone()).collect::<Vec<_>>();
    assert_eq!(contents(&folder.snapshot("tests")), contents(&before));

    folder.file("solutions/accepted/first.sh", "read n; read a b; [ $n = 77 ] && :; echo $a");
    folder.file("input.spec", "# A list.\nn: 1..500\n\na[n]: -99..99\n");
    std::fs::remove_dir_all(folder.path("tests/small")).unwrap();
    folder.also_run("generate").also_run("generate --check");
    assert_eq!(contents(&folder.snapshot("tests")), contents(&before));

    folder.file("input.spec", "n: 1..400\na[n]: -99..99\n");
    folder.text("verify").says("were not chosen for this spec");
    folder.also_run("generate --iterations 60").run("verify").never_says("stale-generated");
}

#[test]
fn the_slowest_input_becomes_a_test() {
    let slow = "read n; [ $((n % 10)) = 7 -a $n -gt 100 ] && for ((i = 0; i < 150000; i++)); do :; done; echo 0";
    let folder = problem("n: 1..110\n", "slow.sh", &slow.replace("10))", "(5 + 5)))"));
    folder.also_run("generate --iterations 110 -t 20");
    assert!(inputs(&folder).contains(&"107\n".to_owned()));
}

#[test]
fn a_reference_that_fails_is_reported_until_it_is_fixed() {
    let folder =
        problem("n: 0..50\n", "share.sh", "set -e; read n; [ $n -gt 0 ]; echo $((100 / n))");
    for _ in 0..2 {
        folder.text("generate").exits(1).says("such as `0\\n`").says("the reference got RE");
    }
    let fixed = "read n; [ $n -gt 0 ] && echo $((100 / n)) || echo 0";
    folder.file("solutions/accepted/share.sh", fixed).also_run("generate");
    assert_eq!(inputs(&folder).len(), 51);
}

#[test]
fn tests_written_by_hand_get_their_answers() {
    let folder = problem("a b: 1..3\n", "sum.sh", "read a b; echo $((a + b))");
    folder.file("tests/sample/1.in", "2 3\n").file("tests/sample/2.in", "2 9\n");
    folder.text("generate").exits(1).says("2.in:1: was not answered").says("b = 9 is above 3");
    assert_eq!(folder.read("tests/sample/1.out"), "5\n");
    assert!(!folder.path("tests/sample/2.out").exists());
}

#[test]
fn crowded_rules_get_the_sizes_that_fit() {
    for (spec, largest) in [
        (
            "h w: 1..30, n: 1..h*w\nrepeat n {\nx: 1..h, y: 1..w\nrequire distinct(x, y)\n}",
            "30 30 900\n",
        ),
        (
            "k: 2..500, m: 0..2000\nrepeat m {\nl: -k..k, r: l..k, y: 1..k-1\nrequire disjoint(l..r, y)\n}",
            "500 2000\n",
        ),
    ] {
        let folder = problem(spec, "one.sh", "echo 1");
        folder.also_run("generate --iterations 40");
        assert!(inputs(&folder).iter().any(|input| input.starts_with(largest)), "{spec}");
    }
}

#[test]
fn subtasks_may_ask_for_a_shape_and_get_few_tests() {
    let spec = "n: 2..1000\na[n]: 1..10^6\nrepeat n-1 as i as tree(u, v) { u v: 1..n }\n";
    let folder = problem(spec, "zero.sh", "echo 0");
    let shapes =
        ["u = i and v = i+1", "path(u, v) and sorted(a)", "star(u, v) and equal(a)", "distinct(a)"];
    let group = |(at, shape)| format!("[[group]]\nname = \"g{at}\"\nwhere = \"{shape}\"\n");
    folder.file("problem.toml", shapes.into_iter().enumerate().map(group).collect::<String>());
    folder.also_run("generate --iterations 40").run("verify").never_says("invalid-input");
    assert!(inputs(&folder).len() <= 4 * 12);
    let line = folder.read("tests/g0/max-random/01.in");
    assert!(line.starts_with("1000\n") && line.ends_with("998 999\n999 1000\n"));
    assert!(folder.read("tests/g2/max-random/01.in").starts_with("1000\n"));
}
