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
