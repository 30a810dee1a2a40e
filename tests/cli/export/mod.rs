//! `export`. Most tests judge the export again, and hold it to the original's results.

mod checkers;
mod hydro_rules;
mod kit;
mod scores;

use std::collections::BTreeMap;
use std::path::Path;

use crate::harness::{Folder, Ran, SUM_SH};

const JUDGES: [&str; 4] = ["kattis", "problemtools", "domjudge", "hydro"];

fn shipped() -> Folder {
    let folder = Folder::new();
    folder.link("problems", Path::new(env!("CARGO_MANIFEST_DIR")).join("problems"));
    folder
}

/// A problem `p` with a sample, two hidden tests and a solution.
fn sum(settings: &str) -> Folder {
    let folder = Folder::new();
    folder
        .file("p/problem.toml", settings)
        .file("p/statement.md", "# Sum\n\nAdd two numbers.\n")
        .test("p/tests/sample/1", "1 2\n", "3\n")
        .test("p/tests/small/1", "2 2\n", "4\n")
        .test("p/tests/large/1", "7000 700\n", "7700\n")
        .file("p/solutions/accepted/add.sh", SUM_SH);
    folder
}

impl Ran {
    /// Each source's verdict and score, by its file's name. A built-in solver is no source.
    fn marks(&self) -> BTreeMap<String, String> {
        let results = self.json["results"].as_array().expect(&self.stderr).iter();
        let mark = |result: &serde_json::Value| {
            let name = result["submission"].as_str().unwrap().rsplit(['/', '-']).next().unwrap();
            let (verdict, score) = (&result["verdict"], result["score"].as_f64().unwrap());
            (name.to_owned(), format!("{verdict} {score:.6}"))
        };
        results.filter(|result| result["language"] != "builtin").map(mark).collect()
    }
}

#[test]
fn the_shipped_solutions_get_the_same_verdicts_and_scores_from_every_export() {
    needs!("g++", "python3");
    let folder = shipped();
    for name in ["fence", "handshakes", "higher-lower", "poj3083", "two-coins"] {
        // One solution waits until the time is up.
        let limit = if name == "higher-lower" { "-t 300ms" } else { "" };
        let original = folder.run(&format!("run problems/{name} --all {limit}")).exits(0).marks();
        assert!(original.len() >= 3);
        for judge in JUDGES {
            folder.also_run(&format!("export problems/{name} {judge}/{name} --to {judge} {limit}"));
            let exported = folder.run(&format!("run {judge}/{name} --all"));
            assert_eq!(exported.exits(0).finds("").marks(), original, "{name} for {judge}");
        }
    }
}

#[test]
fn what_each_judge_gets_of_a_problem_with_subtasks() {
    let (folder, mut text) = (shipped(), String::new());
    for judge in JUDGES.into_iter().chain(["student"]) {
        let line = format!("export problems/handshakes {judge} --to {judge}");
        text += &format!("$ gradebench {line}\n{}\n", folder.text(&line).exits(0).stdout);
        for (name, bytes) in folder.snapshot(judge) {
            let extension = name.extension().unwrap_or_default();
            if ["yaml", "ini", "toml"].iter().any(|settings| extension == *settings) {
                text += &format!("-- {}\n{}", name.display(), String::from_utf8_lossy(&bytes));
            } else if extension != "ans" && extension != "out" {
                text += &format!("-- {}\n", name.display());
            }
        }
        text += "\n";
    }
    insta::assert_snapshot!("handshakes", text);
}

#[test]
fn a_polygon_package_has_its_tests_made_first() {
    let folder = crate::judges::polygon::package();
    folder.file("statement-sections/english/legend.tex", "Add.\r\n");
    folder.file("statement-sections/english/tutorial.tex", "Use a plus sign.");
    folder.text("export . ../sum.zip --to kattis").exits(0).says("standard checker ncmp");
    folder.run("run ../sum.zip --all").gets("AC WA").results("score", "100.0 0.0").exits(0);
    folder.also_run("export . ../sum --to kattis");
    assert_eq!(
        folder.read("../sum/data/secret/1-02.in") + &folder.read("../sum/data/secret/1-02.ans"),
        "5 6\n11\n"
    );
    assert_eq!(folder.read("../sum/statement/problem.en.tex"), "\\problemname{}\n\nAdd.\n\n");
}

#[test]
fn the_same_problem_gives_the_same_bytes() {
    let (one, other) = (sum(""), sum(""));
    std::fs::File::open(other.path("p/tests/small/1.in"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    for judge in JUDGES.into_iter().chain(["student"]) {
        for folder in [&one, &other] {
            folder.also_run(&format!("export p out/{judge}.zip --to {judge}"));
        }
        one.run(&format!("run out/{judge}.zip -s p/solutions/accepted/add.sh")).gets("AC");
    }
    assert!(one.snapshot("out") == other.snapshot("out"));
}

#[test]
fn nothing_is_overwritten() {
    let folder = sum("");
    folder.file("a.zip", "mine").file("b/notes.txt", "mine").link("c", "nowhere");
    let before = folder.snapshot("");
    for target in ["a.zip", "b", "c", "p"] {
        folder.text(&format!("export p {target} --to kattis")).exits(2).says("was not overwritten");
    }
    folder.text("export p d.json --to kattis -o d.json").exits(2);
    assert!(folder.snapshot("") == before);
}

#[test]
fn what_would_change_a_verdict_is_refused_and_leaves_no_file() {
    let own_limit = "[[group]]\nname = 'small'\ntime_limit = '3s'\n[[group]]\nname = 'large'";
    let named = "input_file = 'a.in'\noutput_file = 'a.out'";
    for (settings, judge, reason) in [
        ("exit_code = 'ignore'", "kattis", "exit_code"),
        ("extract = '(.)'", "hydro", "`extract`"),
        ("flags = { c = '-Werror' }", "domjudge", "compiler `flags`"),
        ("memory_limit = '1500KB'", "hydro", "a limit of 1500 KB"),
        ("points = 2.5", "kattis", "worth 2.5 points"),
        ("points = 30", "hydro", "pass --points 100"),
        ("checker = 'uncmp'", "domjudge", "the standard checker uncmp"),
        ("files = ['statement.md']", "problemtools", "`files`"),
        (own_limit, "kattis", "limits that differ between tests"),
        (named, "domjudge", "named input and output files"),
        (named, "hydro", "both in a file and on stdin"),
    ] {
        let folder = sum(settings);
        folder.text(&format!("export p out --to {judge}")).exits(2).says(reason);
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    }
}

#[test]
fn a_problem_that_is_not_whole_is_refused() {
    let folder = sum("");
    folder.text("export p out --to kattis --test small").exits(2).says("leave out --test");
    folder.file("p/tests/small/1.out", "\u{feff}4\n");
    folder.text("export p out --to hydro").exits(2).says("small/1.out").says("byte-order mark");
    folder.file("p/tests/small/2.in", "1 1\n");
    folder.text("export p out --to kattis").exits(2).says("2.in: has no answer");
    shipped().text("export problems out --to kattis").exits(2).says("holds one problem");
}

#[test]
fn what_changes_no_verdict_is_named_as_it_is_left_out() {
    let folder = sum("forbid = ['eval']\nstandard = ['c99']");
    folder.file("secret.txt", "mine").link("p/attachments/notes.txt", "../../secret.txt");
    let ran = folder.run("export p out --to domjudge");
    ran.exits(0).says("`standard`").says("`forbid`").says("a link that leads out of the problem");
    assert!(!folder.path("out/attachments").exists());
}

#[test]
fn a_spec_and_a_validator_answer_as_input_validators() {
    let folder = sum("validator = 'odd.sh'\nprotocol = 'testlib'\n\
                      [[group]]\nname = 'small'\nspec = 'small.spec'\n[[group]]\nname = 'large'\nwhere = 'a >= 100'");
    folder.file("p/input.spec", "a b: 1..9000\n").file("p/small.spec", "a b: 1..9\n");
    folder.file("p/odd.sh", "read a b; [ $a != 13 ]");
    folder.text("export p out --to kattis").exits(0).says("needs gradebench");
    let small = yaml(&folder, "out/data/secret/1-small/test_group.yaml");
    assert_eq!(small["input_validator_args"]["gradebench_spec"][0], "group-small.spec");
    assert!(folder.read("out/data/secret/2-large/test_group.yaml").contains("group-2-large.where"));
    let bin = Path::new(crate::harness::BINARY).parent().unwrap().display();
    for (input, call, code) in [
        ("10 1", "gradebench_spec/run", 42),
        ("0 1", "gradebench_spec/run", 43),
        ("9 1", "gradebench_spec/run group-small.spec", 42),
        ("10 1", "gradebench_spec/run group-small.spec", 43),
        ("100 1", "gradebench_spec/run group-2-large.where", 42),
        ("99 1", "gradebench_spec/run group-2-large.where", 43),
        ("12 1", "odd/run", 42),
        ("13 1", "odd/run", 43),
    ] {
        let line = format!("echo {input} | PATH='{bin}':$PATH out/input_validators/{call}");
        Ran::from(folder.command_through(&["sh", "-c", &line], "").output().unwrap()).exits(code);
    }
    folder.run("verify out").never_says("invalid-input").exits(0);
}

#[test]
fn a_driver_and_a_tests_arguments_and_files_go_to_kattis() {
    needs!("gcc");
    let folder = Folder::new();
    let driver = "#include <stdio.h>\nint twice(int);\nint main(int n, char **words) {\n\
                  int x; fscanf(fopen(words[1], \"r\"), \"%d\", &x); printf(\"%d\\n\", twice(x)); }";
    folder
        .file("p/problem.toml", "driver = ['driver.c']")
        .file("p/driver.c", driver)
        .test("p/tests/1", "", "42\n")
        .file("p/tests/1.args", "number.txt")
        .file("p/tests/1.files/number.txt", "21")
        .file("p/solutions/accepted/right.c", "int twice(int x) { return 2 * x; }")
        .file("p/solutions/wrong_answer/wrong.c", "int twice(int x) { return x; }");
    folder.also_run("export p out --to kattis").run("run out --all").gets("AC WA").exits(0);
    folder.text("export p other --to domjudge").exits(2).says("a grader or a driver");
}

fn yaml(folder: &Folder, name: &str) -> serde_json::Value {
    serde_saphyr::from_str(&folder.read(name)).unwrap()
}

#[test]
fn a_key_that_old_yaml_takes_for_false_is_quoted() {
    let folder = sum("");
    folder.file("p/statement/problem.no.md", "# Sum\n").also_run("export p out --to kattis");
    let settings = folder.read("out/problem.yaml");
    assert!(settings.contains("'no':") || settings.contains("\"no\":"), "{settings}");
}
