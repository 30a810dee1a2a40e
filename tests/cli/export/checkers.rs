//! Checkers, interactors and comparisons, as another judge calls them.

use super::sum;
use crate::harness::{Folder, Ran, joined};

/// Checkers that accept an output of `right`, reject `wrong`, and fail on anything else.
const CHECKERS: [(&str, &str); 7] = [
    (
        "testlib",
        "case $(cat $2) in right) exit 0 ;; wrong) exit 1 ;; half) echo points 0.5 >&2; exit 7 ;; esac; exit 3",
    ),
    (
        "kattis",
        "case $(cat) in right) exit 42 ;; wrong) exit 43 ;; half) echo .5 >$3/score_multiplier.txt; exit 42 ;; esac",
    ),
    ("cms", "case $(cat $3) in right) echo 1.0 ;; wrong) echo 0 ;; half) echo 0.5 ;; esac"),
    (
        "lemon",
        "case $(cat $2) in right) echo $4 ;; wrong) echo 0 ;; half) echo $(($4 / 2)) ;; esac >$5",
    ),
    ("syzoj", "case $(cat user_out) in right) echo 100 ;; wrong) echo 0 ;; half) echo 50 ;; esac"),
    ("hustoj", "case $(cat $3) in right) exit 0 ;; wrong | half) exit 1 ;; esac; kill -9 $$"),
    ("qduoj", "case $(cat $2) in right) exit 0 ;; wrong | half) exit 1 ;; esac; kill -9 $$"),
];

/// Its solution repeats each input, which is one of `outputs`.
fn echoing(settings: &str, outputs: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.file("p/problem.toml", settings).file("echo.sh", "cat");
    for (number, output) in outputs.iter().enumerate() {
        folder.test(&format!("p/tests/{number}"), output, "unused\n");
    }
    folder
}

fn of_cases(folder: &Folder, problem: &str, field: &str) -> String {
    let ran = folder.run(&format!("run {problem} -s echo.sh --no-skip"));
    joined(&ran.json["results"][0]["cases"], field)
}

#[test]
fn a_checker_in_any_protocol_gives_the_same_verdicts_and_shares() {
    for (protocol, checker) in CHECKERS {
        let folder = echoing(
            &format!("checker = 'check.sh'\nprotocol = '{protocol}'"),
            &["right", "wrong", "half", "other"],
        );
        folder.file("p/check.sh", checker);
        let original = ["verdict", "credit"].map(|field| of_cases(&folder, "p", field));
        assert!(
            ["AC WA PC JE", "AC WA WA JE"].contains(&&*original[0]),
            "{protocol}: {original:?}"
        );
        for judge in ["kattis", "problemtools"] {
            folder.also_run(&format!("export p {judge} --to {judge}"));
            assert_eq!(
                ["verdict", "credit"].map(|field| of_cases(&folder, judge, field)),
                original,
                "{protocol} for {judge}"
            );
        }
        folder.also_run("export p whole --to domjudge --pass-fail");
        assert_eq!(of_cases(&folder, "whole", "verdict"), "AC WA WA JE", "{protocol}");
    }
}

#[test]
fn shares_that_a_judge_cannot_count_are_never_lost_in_silence() {
    let folder = echoing("checker = 'check.sh'\nprotocol = 'kattis'", &["right", "half"]);
    folder.file("p/check.sh", CHECKERS[1].1);
    for judge in ["domjudge", "hydro"] {
        folder.text(&format!("export p out --to {judge}")).exits(2).says("part of a test's points");
    }
    folder.file("p/check.sh", CHECKERS[2].1);
    folder
        .text("export p out --to domjudge --protocol cms")
        .exits(0)
        .says("a judge error in DOMjudge");
    assert_eq!(of_cases(&folder, "out", "verdict"), "AC JE");
}

#[test]
fn a_checker_follows_an_interactor() {
    let folder = sum("interactor = 'talk.sh'\nchecker = 'ncmp'\nprotocol = 'testlib'");
    folder.file("p/talk.sh", "cat $1; read reply || exit 1; echo $reply >$2");
    folder.file("p/solutions/wrong_answer/four.sh", "read line; echo 4");
    let original = folder.run("run p --all").gets("AC WA").marks();
    folder.also_run("export p out --to domjudge");
    assert_eq!(folder.run("run out --all").marks(), original);
    folder.text("export p other --to hydro").exits(2).says("follows an interactor");
}

/// Builds and calls the checker as Hydro does, which reads only its words.
#[test]
fn hydro_hears_testlibs_words_from_a_checker_that_only_exits() {
    needs!("gcc");
    let folder = sum("checker = 'check.c'\nprotocol = 'testlib'");
    let checker = "#include <stdio.h>\nint main(int n, char **files) {\n\
                   fputs(\"score(100)\\n\", stderr); return getc(fopen(files[2], \"r\")) - '0'; }";
    folder.file("p/check.c", checker).also_run("export p out --to hydro");
    let in_testdata = |line: &str| {
        let line = format!("cd out/testdata && rm -rf feedback && {line}");
        Ran::from(folder.command_through(&["bash", "-c", &line], "").output().unwrap())
    };
    in_testdata("cp check.c foo.c && HYDRO_LANG=c bash compile.sh").exits(0);
    for (code, words) in [(0, "ok \n"), (1, "wrong answer - score(100) \n"), (3, "")] {
        let ran = in_testdata(&format!(
            "echo {code} >user_out && bash execute.sh 1-1.in user_out 1-1.out"
        ));
        assert_eq!(ran.exits(code).stderr, words);
    }
}

#[test]
fn the_exported_comparison_agrees_with_ours_on_random_outputs() {
    needs!("g++");
    const PIECES: [&str; 13] =
        ["a", "A", "1", "1.04", "1.5", "x:", " ", " ", "\t", "\n", "\n", "\r\n", "\r"];
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    folder.file("echo.sh", "cat");
    for test in 0..60 {
        let answer: Vec<&str> =
            (0..random.usize(1..6)).map(|_| PIECES[random.usize(..13)]).collect();
        let (mut output, at) = (answer.clone(), random.usize(..=answer.len()));
        let end = answer.len().min(at + random.usize(..2));
        output.splice(at..end, [PIECES[random.usize(..13)]]);
        folder.test(&format!("p/tests/{test:02}"), output.concat(), answer.concat());
    }
    for (number, flags) in
        ["tokens-by-line --ignore-case", "lines --tolerance 0.05", "ending"].iter().enumerate()
    {
        let original = of_cases(&folder, &format!("p --compare {flags}"), "verdict");
        assert!(original.matches("AC").count() >= 10 && original.matches("WA").count() >= 10);
        folder.also_run(&format!("export p out{number} --to kattis --compare {flags}"));
        assert!(folder.path(format!("out{number}/output_validator/compare.cc")).exists());
        assert_eq!(of_cases(&folder, &format!("out{number}"), "verdict"), original, "{flags}");
    }
}

#[test]
fn partial_credit_is_found_however_the_checker_spells_it() {
    needs!("python3");
    for reply in ["'points', 0.5", "f\"points {1 / 2}\""] {
        let folder = echoing("checker = 'chk.py'\nprotocol = 'testlib'", &["half"]);
        folder
            .file("p/chk.py", format!("import sys\nprint({reply}, file=sys.stderr)\nsys.exit(7)"));
        folder.also_run("export p out --to kattis");
        assert_eq!(of_cases(&folder, "out", "credit"), "0.5");
        let refused = folder.text("export p other --to hydro");
        refused.exits(2).says("make the checker give all or nothing").never_says("group");
    }
}

#[test]
fn a_comment_about_points_gives_no_partial_credit() {
    let folder = echoing("checker = 'chk.sh'\nprotocol = 'testlib'", &["any"]);
    folder
        .file("p/chk.sh", "# It used to echo points 0.5 here.\nexit 0")
        .also_run("export p out --to domjudge");
}

#[test]
fn flags_that_a_released_domjudge_would_not_read_are_refused() {
    let folder = Folder::new();
    folder.files(
        "p/data",
        &[
            ("sample/1.in", "3"),
            ("sample/1.ans", "1.0"),
            ("secret/1.in", "1"),
            ("secret/1.ans", "0.3333"),
        ],
    );
    folder
        .file("p/problem.yaml", "")
        .file("p/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1e-4");
    let export = "export p out --to domjudge -t 1 --pass-fail";
    folder.text(export).exits(2).says("--tolerance");
    folder.also_run(&format!("{export} --tolerance 1e-4"));
    assert!(folder.read("out/problem.yaml").contains("float_tolerance 1e-4"));
}
