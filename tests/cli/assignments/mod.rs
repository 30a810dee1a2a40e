//! Assignments as courses set them, in plain folders.

mod drivers;

use crate::harness::Folder;

/// The problem `sum`, with these settings and two tests.
fn assignment(settings: &str) -> Folder {
    let folder = Folder::new();
    folder
        .file("problems/sum/problem.toml", settings)
        .test("problems/sum/tests/1", "1\n2\n", "3\n")
        .test("problems/sum/tests/2", "10\n20\n", "30\n");
    folder
}

#[test]
fn with_an_ending_prompts_do_no_harm_and_a_wrong_value_is_shown_in_its_place() {
    let asks = "printf 'First: '; read a; printf 'Second:\\nsum='; read b";
    assignment("compare = 'ending'")
        .file("class/a/sum.sh", format!("{asks}; echo $((a + b))"))
        .file("class/b/sum.sh", format!("{asks}; echo 3"))
        .file("class/c/sum.sh", format!("{asks}; echo -$((a + b))"))
        .run("grade class")
        .grades("a: 100; b: 50; c: 0")
        .says("line 2, column 5: expected `30`, got `3`");
}

#[test]
fn a_test_has_its_own_arguments_and_files() {
    let folder = Folder::new();
    folder
        .test("p/1", "", "-n|two words|")
        .file("p/1.args", "\u{feff}-n 'two words'\r\n")
        .test("p/2", "", "| a b")
        .file("p/2.files/input.txt", "a\n")
        .file("p/2.files/more/1.in", "b\n")
        .file("p/input3.txt", "")
        .file("p/output3.txt", "x|")
        .file("p/input3.args", "x");
    let program = "printf '%s|' \"$@\"; echo; cat input.txt more/1.in; true";
    folder
        .judge("a.sh", program, "")
        .results("problem", "p")
        .cases("verdict", "AC AC AC")
        .finds("");
    folder.file("p/1.args", "-n 3").run("run -s a.sh").cases("verdict", "WA AC AC");
}

#[test]
fn arguments_that_fit_no_test_or_cannot_be_read_are_reported() {
    let folder = Folder::new();
    folder.test("1", "", "").test("2", "", "").file("01.args", "x");
    folder.run("run -- true").finds("unused-setting").says("belongs to no test");
    folder
        .file("2.args", "it's")
        .run("run -- true")
        .cases("test", "1")
        .results("score", "null")
        .says("has a quote that is never closed");
}

#[test]
fn extract_compares_only_what_it_captures() {
    let folder = assignment(r"extract = '(-?\d+) is the (?:sum|total)$'");
    folder
        .file("problems/sum/tests/1.out", "Hello\r\n3 is the sum\r\n")
        .file("problems/sum/tests/2.out", "30 is the sum\n")
        .file(
            "class/a/sum.sh",
            "read a; read b; echo \"1. Numbers? $((a + b)) is the total\"; echo Bye",
        )
        .file("class/b/sum.sh", "echo 3 is the sum")
        .file("class/c/sum.sh", "echo 3 IS THE SUM");
    folder.run("grade class").grades("a: 100; b: 50; c: 0").says("nothing in the output matches");
    folder.run("grade class --ignore-case").grades("a: 100; b: 50; c: 50");
    folder
        .run("grade class --extract 'x(y)'")
        .grades("a: JE; b: JE; c: JE")
        .says("captures nothing in the answer");
    folder.text("grade class --extract '('").exits(2).says("is not a regular expression");
}

#[test]
fn an_exit_code_may_be_ignored_but_never_a_signal_or_a_references() {
    let folder = assignment("exit_code = 'ignore'");
    folder
        .file("class/a/sum.sh", "read a; read b; echo $((a + b)); exit 2")
        .file("class/b/sum.sh", "echo 3; exit 1")
        .file("class/c/sum.sh", "read a; read b; echo $((a + b)); kill -SEGV $$");
    folder.run("grade class").grades("a: 100; b: 50; c: 0").says("exited with code 1");
    folder.run("grade class --exit-code fail").grades("a: 0; b: 0; c: 0");
    folder
        .file("problems/sum/tests/3.in", "1\n1\n")
        .text("answers problems -s class/b/sum.sh")
        .says("exited with code 1");
    assert!(!folder.path("problems/sum/tests/3.out").exists());
}

#[test]
fn every_run_gets_fresh_files_and_a_change_to_them_is_judged_again() {
    let folder = Folder::new();
    folder
        .file("problems/sum/problem.toml", "files = ['input.txt', 'more']")
        .file("problems/sum/input.txt", "a\n")
        .file("problems/sum/more/b.txt", "b\n")
        .test("problems/sum/1", "", "a b")
        .test("problems/sum/2", "", "own b")
        .file("problems/sum/2.files/input.txt", "own\n")
        .test("problems/sum/3", "", "a b")
        .file("class/a/sum.sh", "cat input.txt more/b.txt; echo spoilt >> input.txt");
    folder.run("grade class -j 1").grades("a: 100").finds("");
    folder.file("problems/sum/more/b.txt", "c\n").run("grade class").grades("a: 0");
    for (files, fault) in
        [("problems", "would show every program an answer"), ("lost", "does not exist")]
    {
        folder.text(&format!("grade class --files {files}")).exits(2).says(fault);
    }
}

#[test]
fn points_scale_a_problem_and_keep_every_share() {
    let groups = "[[group]]\nname = '1'\npoints = 10\n[[group]]\nname = '2'\npoints = 40";
    for (settings, score) in [("points = 30", "15.0"), (&format!("points = 30\n{groups}"), "6.0")] {
        assignment(settings)
            .file("class/a/sum.sh", "echo 3")
            .run("grade class")
            .results("score", score)
            .results("max_score", "30.0");
    }
    assignment("points = -1")
        .text("run problems -- true")
        .exits(2)
        .says("problem.toml:1: `-1` is not");
}

#[test]
fn a_public_test_is_shown_in_full_and_counts_and_no_other_is_shown() {
    let folder = assignment("public = ['visible/*', 'example']");
    for name in ["example", "counter-example", "hidden/example1", "visible/1"] {
        folder.test(&format!("problems/sum/tests/{name}"), format!("in-{name}\n"), "7\n");
    }
    folder.test("problems/sum/tests/visible/2", "", "3\n").test("problems/sum/tests/z", "", "7\n");
    folder
        .file("class/a/sum.sh", "echo 3")
        .also_run("grade class --report-dir out --feedback samples");
    let letter = folder.read("out/feedback/a.txt");
    assert!(letter.contains("Total: 25/100"), "{letter}");
    assert!(letter.contains("in-example") && letter.contains("in-visible/1"), "{letter}");
    assert!(!letter.contains("counter") && !letter.contains("example1"), "{letter}");
    folder.run("grade class --public open").says("`public` names `open`, which matches none");
}

#[test]
fn the_guides_examples_work_together() {
    needs!("python3");
    let settings = crate::docs::blocks("docs/assignments.md", &["toml"]).concat();
    let driver =
        "from solution import least\nprint('Well,', least(input().split()), 'is the smallest')";
    Folder::new()
        .file("p/problem.toml", settings)
        .files("p", &[("driver.py", driver), ("driver.c", ""), ("list.h", "")])
        .test("p/tests/visible/1", "5 4\n", "4 is the smallest\n")
        .judge("mine.py", "least = min", "p")
        .results("score", "30.0")
        .finds("");
}

#[test]
fn problems_in_folders_of_folders_are_all_graded_however_the_class_lies() {
    let folder = Folder::new();
    for (answer, name) in ["lab1/ex1", "lab1/ex2", "lab2/ex1"].iter().enumerate() {
        folder.test(&format!("tests/{name}/1"), "", answer.to_string());
        for author in ["s1", "s2"] {
            let source = format!("echo {answer} # {author}");
            folder
                .file(format!("by-problem/{name}/{author}/main.sh"), &source)
                .file(format!("by-author/{author}/{name}/main.sh"), &source)
                .file(format!("by-file/{author}/{name}.sh"), &source);
        }
    }
    for class in ["by-problem", "by-author", "by-file", "by-problem --pattern {problem}/{author}"] {
        let ran = folder.run(&format!("grade {class} --problems tests"));
        ran.grades("s1: 100 100 100; s2: 100 100 100").finds("");
    }
    folder.run("grade by-problem/lab2 --problems tests").grades("s1: - - 100; s2: - - 100");
}

#[test]
fn a_visible_folder_costs_nobody_half_the_marks() {
    Folder::new()
        .test("problems/sum/visible/1", "1 2\n", "3\n")
        .test("problems/sum/hidden/1", "2 2\n", "4\n")
        .file("class/s1/sum.sh", crate::harness::SUM_SH)
        .run("grade class")
        .grades("s1: 100")
        .finds("");
}
