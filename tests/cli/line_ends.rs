//! Tests that were saved on Windows, and tests whose CRs are data.

use crate::harness::Folder;

const LENGTH: &str = "IFS= read -r line; echo ${#line}";

#[test]
fn tests_saved_on_windows_give_the_grades_of_clean_ones() {
    for compare in ["tokens", "exact"] {
        let folder = Folder::new();
        let long = format!("{}\r\n", "x".repeat(5000));
        folder.test("p/1", "hello\r\n", "5\r\n").test("p/2", "\u{feff}abc\r\n", "3\r\n");
        folder
            .test("p/3", long, "5000\r\n")
            .file("class/ann.sh", LENGTH)
            .file("class/bob.sh", "echo 6");
        let before = folder.snapshot("p");
        let ran = folder.run(&format!("grade class --problems p --compare {compare}"));
        ran.grades("ann: 100; bob: 0").finds("line-endings").exits(0);
        folder.run(&format!("run p -s class/ann.sh --compare {compare}")).gets("AC");
        assert!(folder.snapshot("p") == before);
    }
}

#[test]
fn new_tests_are_saved_beside_the_windows_ones() {
    let folder = Folder::new();
    folder.test("p/tests/1", "1 2\r\n", "3\r\n").file("p/input.spec", "a b: 1..9\n");
    folder.file("p/solutions/accepted/a.sh", crate::harness::SUM_SH).file("three.sh", "echo 3");
    folder.text("strengthen p -s three.sh --mutants 0 --iterations 20 --save p/tests").exits(1);
    folder.run("run p -s three.sh").gets("WA");
    folder.run("run p").gets("AC").exits(0);
}

fn tests_that_need_their_bytes() -> Folder {
    let folder = Folder::new();
    folder.file("http/problem.toml", "compare = 'exact'").test("http/tests/1", "a\n", "OK\r\n\r\n");
    folder.file("http/solutions/accepted/a.sh", r"printf 'OK\r\n\r\n'");
    folder.test("count/tests/1", "abc", "3\n").test("count/tests/2", "a\r\n", "3\n");
    folder.test("count/tests/3", b"\x89PNG\r\n\x1a\n\xff\xfe", "10\n");
    folder.file("count/solutions/accepted/a.sh", "wc -c");
    folder
}

#[test]
fn the_bytes_stay_where_the_reference_needs_them() {
    let folder = tests_that_need_their_bytes();
    folder.run("run http count").gets("AC AC").says("the reference fails without them");
}

#[test]
fn a_fix_never_breaks_a_test_that_the_reference_passed() {
    let folder = tests_that_need_their_bytes();
    let before = folder.snapshot("");
    folder.run("verify http count --fix").says("was not fixed");
    assert!(folder.snapshot("") == before);

    folder.test("count/tests/4", "ab\n", "3\r\n").run("verify count --fix");
    assert_eq!(folder.read("count/tests/4.out"), "3\n");
}

#[test]
fn a_binary_input_is_left_alone_even_with_no_reference() {
    let folder = Folder::new();
    let before = folder.test("p/1", b"\x89PNG\r\n\x1a\n\xff\xfe", "10\n").snapshot("p");
    folder.judge("count.sh", "wc -c", "p").gets("AC");
    folder.run("verify p --fix");
    assert!(folder.snapshot("p") == before);
}
