//! `strengthen`: whom it exposes, with which tests, and whom it does not accuse.

use serde_json::json;

use crate::harness::{Folder, Ran, joined};
use crate::reports::browser::Browser;

const MAX: &str = "read a b c; m=$a; [ $b -gt $m ] && m=$b; [ $c -gt $m ] && m=$c; echo $m";
/// Wrong when the first two are the greatest.
const STRICT: &str = "read a b c; if [ $a -gt $b -a $a -gt $c ]; then echo $a; \
                      elif [ $b -gt $a -a $b -gt $c ]; then echo $b; else echo $c; fi";
/// Wrong when all are negative.
const FROM_ZERO: &str = "read l; m=0; for x in $l; do [ $x -gt $m ] && m=$x; done; echo $m";
const CLASS: &str = "strengthen max3 --submissions class --iterations 60";

/// The greatest of three numbers, with tests that have no tie and a positive answer.
fn max3() -> Folder {
    let folder = Folder::new();
    folder
        .file("max3/input.spec", "a b c: -1000..1000\n")
        .file("max3/solutions/accepted/max.sh", MAX)
        .test("max3/tests/1", "1 2 3\n", "3\n")
        .test("max3/tests/2", "6 -2 1\n", "6\n")
        .test("max3/tests/3", "-1 3 -5\n", "3\n");
    folder
}

/// Each source is made to differ from the others.
fn with_class(folder: Folder, sources: &[&str]) -> Folder {
    for (number, source) in sources.iter().enumerate() {
        folder.file(format!("class/s{number}/max3.sh"), format!("{source} # {number}"));
    }
    folder
}

fn strength(ran: &Ran) -> &serde_json::Value {
    &ran.json["strength"][0]
}

#[test]
fn accepted_submissions_that_are_wrong_are_exposed_by_the_fewest_tests_and_saving_those_catches_them()
 {
    let folder = with_class(max3(), &[MAX, STRICT, MAX, FROM_ZERO, "echo 3", MAX, STRICT]);
    let before = folder.snapshot("");
    let ran = folder.run(CLASS);
    let found = strength(ran.exits(1).finds("weak-tests not-checked"));
    assert_eq!(
        (joined(&found["exposed"], "author"), &found["inputs_from"]),
        ("s1 s6 s3".into(), &json!("spec"))
    );
    assert_eq!(joined(&found["unexposed"], "author"), "s0 s2 s5");
    assert_eq!(folder.snapshot(""), before);
    insta::assert_snapshot!(folder.text(CLASS).stdout);

    folder
        .text(&format!("{CLASS} --save max3/tests"))
        .says("wrote max3/tests/strengthen-1.in")
        .exits(1);
    folder.run("grade class --problems max3").gets("AC WA AC WA WA AC WA");
    folder.text(CLASS).says("ok: nothing was proven against 3 accepted submissions").exits(0);
}

#[test]
fn a_count_of_inputs_and_a_seed_give_the_same_finds_at_any_number_of_jobs() {
    let folder = with_class(max3(), &[MAX, STRICT, MAX, FROM_ZERO]);
    let [one, four] = [1, 4].map(|jobs| folder.run(&format!("{CLASS} --seed 5 -j {jobs}")));
    assert_eq!(strength(one.exits(1)), strength(&four));
    assert_eq!(strength(&one)["inputs"], 60);
}

#[test]
fn a_reference_that_most_programs_agree_against_is_in_doubt_and_nobody_is_accused() {
    let folder = with_class(max3(), &[MAX, MAX, MAX, STRICT]);
    std::fs::remove_dir_all(folder.path("max3/solutions")).unwrap();
    let ran = folder.run(&format!("{CLASS} --save max3/tests --reference class/s3/max3.sh"));
    let found = strength(
        ran.exits(1).says("the reference is in doubt").finds("doubtful-reference not-checked"),
    );
    assert_eq!((&found["exposed"], &ran.json["written"]), (&json!([]), &json!([])));
    assert_eq!(found["doubts"][0]["agreeing"].as_array().unwrap().len(), 3);
}

#[test]
fn an_input_that_most_of_the_jury_fail_in_different_ways_accuses_nobody_but_a_class_is_exposed() {
    let only_if_positive =
        |otherwise: &str| format!("{MAX} | if [ $m -ge 0 ]; then cat; else {otherwise}; fi");
    let sources = ["echo none", "echo 0", "exit 1", "cat"].map(only_if_positive);
    let jury = max3();
    for (number, source) in sources.iter().enumerate() {
        jury.file(format!("max3/solutions/accepted/other{number}.sh"), source);
    }
    let command = "strengthen max3 --reference max3/solutions/accepted/max.sh --iterations 60";
    let ran = jury.run(&format!("{command} --save max3/tests"));
    assert_eq!((&strength(&ran)["exposed"], &ran.json["written"]), (&json!([]), &json!([])));
    jury.text(command)
        .says("The jury's solutions differ: the reference and accepted/other0.sh")
        .exits(1);

    let class = with_class(max3(), &sources.each_ref().map(String::as_str));
    assert_eq!(joined(&strength(&class.run(CLASS))["exposed"], "author"), "s0 s1 s2");
}

#[test]
fn a_find_from_an_inferred_spec_needs_checking_though_a_validator_passes_it() {
    let folder = with_class(max3(), &[FROM_ZERO]);
    std::fs::remove_file(folder.path("max3/input.spec")).unwrap();
    folder.file("max3/problem.toml", "validator = 'any.sh'").file("max3/any.sh", "exit 42");
    folder.text(CLASS).says("check each against the statement").exits(1);
}

#[test]
fn copies_of_one_wrong_program_do_not_outvote_the_reference() {
    let folder = max3();
    for (author, source) in
        [("a", STRICT), ("b", STRICT), ("c", STRICT), ("d", &format!("{MAX} # own"))]
    {
        folder.file(format!("class/{author}/max3.sh"), source);
    }
    assert_eq!(joined(&strength(&folder.run(CLASS))["exposed"], "author"), "a b c");
}

#[test]
fn a_coach_with_tests_and_one_solution_learns_whether_a_pupil_is_right() {
    let folder = max3();
    std::fs::remove_file(folder.path("max3/input.spec")).unwrap();
    folder.file("good.sh", MAX).file("pupil.sh", FROM_ZERO).file("lazy.sh", "echo 3");
    let command = "strengthen max3/tests --reference good.sh --iterations 80 -s";
    let ran = folder.run(&format!("{command} pupil.sh"));
    ran.exits(0).says("nobody is called wrong");
    assert_eq!(strength(&ran)["inputs_from"], "inferred");
    let input = strength(&ran)["disagreements"][0]["input"].as_str().unwrap().to_owned();
    assert!(
        input.split_whitespace().all(|word| (-5..0).contains(&word.parse().unwrap())),
        "{input}"
    );
    folder.text(&format!("{command} lazy.sh")).says("lazy.sh gets WA on test 2 already");
}

#[test]
fn no_input_is_used_that_a_validator_rejects_or_that_the_reference_fails_on() {
    let folder = with_class(max3(), &[STRICT, FROM_ZERO]);
    folder
        .file("max3/problem.toml", "validator = 'distinct.sh'")
        .file("max3/distinct.sh", "read a b c; [ $a != $b ] && exit 42\nexit 43")
        .file("max3/solutions/accepted/max.sh", format!("{MAX}; [ $m -ge 0 ]"));
    let ran = folder.run(CLASS);
    ran.exits(0).finds("doubtful-reference not-checked invalid-input").says("the reference got RE");
    assert_eq!(strength(&ran)["exposed"], json!([]));
}

#[test]
fn a_program_whose_output_varies_is_listed_as_that() {
    let coin = format!("{MAX} | if [ $m -lt 0 -a $((RANDOM % 8)) = 0 ]; then echo 7; else cat; fi");
    let folder = with_class(max3(), &[&coin]);
    let ran = folder.run("strengthen max3 --submissions class --iterations 3000");
    let found = strength(ran.says("the output varies between runs of s0/max3.sh"));
    assert_eq!((joined(&found["varying"], "author"), &found["exposed"]), ("s0".into(), &json!([])));
}

#[test]
fn only_a_time_well_past_the_limit_proves_a_program_wrong() {
    needs!("gcc");
    let slow = |seconds: &str| {
        crate::harness::c(&format!(
            "int n; scanf(\"%d\", &n); if (n == 2) burn({seconds}); puts(\"1\");"
        ))
    };
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..2\n").test("tests/1", "1\n", "1\n").file("one.sh", "echo 1");
    folder.file("near.c", slow("0.55")).file("far.c", slow("100"));
    let ran = folder.run("strengthen . --reference one.sh -s near.c -s far.c -t 0.5");
    assert_eq!(joined(&strength(&ran)["exposed"], "submission"), "far.c");
    assert_eq!(joined(&strength(&ran)["exposed"], "verdict"), "TLE");
}

#[test]
fn mutants_of_the_reference_show_weak_tests_in_each_language() {
    needs!("gcc", "g++", "python3", "javac", "rustc");
    let c = "#include <stdio.h>\nint main() {\nint a, b;\nscanf(\"%d %d\", &a, &b);\nputs(a < b ? \"y\" : \"n\");\n}";
    let java = "class Main { public static void main(String[] x) { var in = new java.util.Scanner(System.in);\n\
                int a = in.nextInt(), b = in.nextInt();\nSystem.out.println(a < b ? \"y\" : \"n\"); } }";
    let rust = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();\n\
                let v: Vec<&str> = text.split_whitespace().collect(); let (a, b) = (v[0], v[1]);\n\
                println!(\"{}\", if a < b { 'y' } else { 'n' }); }";
    let python = "a, b = input().split()\nprint('y' if a < b else 'n')";
    for (name, source, line) in [
        ("a.c", c, 5),
        ("a.cpp", c, 5),
        ("Main.java", java, 3),
        ("a.rs", rust, 3),
        ("a.py", python, 2),
    ] {
        let folder = Folder::new();
        folder.file("input.spec", "a b: 1..2\n").file(name, source);
        folder.test("tests/1", "1 2\n", "y\n").test("tests/2", "2 1\n", "n\n");
        let ran = folder.run(&format!("strengthen . --reference {name}"));
        let found = strength(ran.exits(1));
        assert_eq!(found["tests"], json!([{"input": "1 1\n", "answer": "n\n"}]), "{name}");
        let mutation = &found["exposed"][0]["mutation"];
        assert_eq!((&mutation["line"], &mutation["file"]), (&json!(line), &json!(name)));
        assert_eq!(
            mutation["after"],
            mutation["before"].as_str().unwrap().replace("a < b", "a <= b")
        );
        assert_eq!(found["mutants"]["caught_by_new_tests"], 1, "{name}");
    }
}

#[test]
fn a_mutant_that_no_input_proves_wrong_is_only_counted() {
    needs!("python3");
    let folder = Folder::new();
    folder
        .file("input.spec", "a b: 1..2\n")
        .file("a.py", "a, b = input().split()\nprint(a if a > b else b)");
    folder.test("tests/1", "1 2\n", "2\n").test("tests/2", "2 1\n", "2\n");
    let ran = folder.run("strengthen . --reference a.py");
    let counts = json!({"built": 2, "caught_by_tests": 1, "caught_by_new_tests": 0, "unproven": 1});
    assert_eq!(
        (&strength(ran.exits(0))["mutants"], &strength(&ran)["inputs"]),
        (&counts, &json!(2))
    );
}

#[test]
fn with_no_spec_the_problems_generators_make_the_inputs() {
    let folder = with_class(max3(), &[FROM_ZERO]);
    std::fs::remove_file(folder.path("max3/input.spec")).unwrap();
    folder.file("max3/gen.sh", "echo -$(($1 % 9 + 1)) -20 -30").file(
        "max3/problem.toml",
        "[[generate]]\nname = 'low'\nprogram = 'gen.sh'\nargs = '{seed}'",
    );
    let ran = folder.run(CLASS);
    assert_eq!(strength(ran.exits(1))["inputs_from"], "generator");
    assert!(strength(&ran)["tests"][0]["input"].as_str().unwrap().ends_with(" -20 -30\n"));
}

#[test]
fn without_a_reference_that_passes_nothing_is_tried() {
    let folder = max3();
    folder.file("lazy.sh", "echo 3");
    folder
        .text("strengthen max3 --reference lazy.sh")
        .says("the reference, lazy.sh, gets WA on test 2")
        .exits(2);
    std::fs::remove_dir_all(folder.path("max3/solutions")).unwrap();
    folder.text("strengthen max3 -s lazy.sh").says("name a trusted one with --reference").exits(2);
}

#[test]
fn the_page_shows_each_new_test_and_whom_it_catches_as_text() {
    needs!("chromium");
    let folder = max3();
    folder.file("<img src=x>.sh", FROM_ZERO);
    folder.text("strengthen max3 -s '<img src=x>.sh' --iterations 60 -o r.json").exits(1);
    folder.text("report r.json -o ../page.html").exits(1);
    let mut browser = Browser::show(&folder);
    let seen =
        browser.run(r#"return [texts("h3"), texts("dd"), texts("tbody th"), all("img").length];"#);
    assert_eq!(
        seen,
        json!([["New test 1 catches 1 program"], ["-1 -1 -1\n", "-1\n"], ["<img src=x>.sh"], 0])
    );
}
