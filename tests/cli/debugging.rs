//! What `run` gives to someone who is looking for a bug.

use crate::harness::{Folder, SUM_SH, c};
use crate::reports::browser::Browser;

fn counting(last: u32) -> String {
    (1..=last).map(|number| format!("{number}\n")).collect()
}

/// The lines of the diff of `output` against `answer`, as the terminal shows them.
fn diff(answer: &str, output: &str, flags: &str) -> String {
    let folder = Folder::new();
    folder.test("1", output, answer).file("cat.sh", "cat");
    let shown = folder.text(&format!("cat.sh --diff {flags}")).exits(1).stdout.clone();
    let lines = shown.lines().skip_while(|line| !line.starts_with("  diff")).skip(1);
    let lines = lines.take_while(|line| line.starts_with("      ")).map(str::trim);
    lines.collect::<Vec<_>>().join("|")
}

#[test]
fn a_source_is_judged_on_the_tests_beside_it() {
    let folder = Folder::new();
    folder.test("a/1", "1 2\n", "3\n").file("a/main.sh", SUM_SH).file("a/other.sh", "echo 0");
    folder.run("a/main.sh").exits(0).gets("AC");
    folder.run("a/main.sh a/other.sh").exits(1).gets("AC WA");
    folder.test("b/tests/1", "2 2\n", "4\n").file("b/solutions/accepted/sum.sh", SUM_SH);
    folder.run("b/solutions/accepted/sum.sh").exits(0).gets("AC");
    folder.file("b.sh", "echo 4").run("b.sh").exits(0).gets("AC");
    folder.run("a b.sh").gets("WA");
    folder.text("a/main.sh b.sh").exits(2).says("different tests beside them");
}

#[test]
fn a_diff_has_every_differing_line_by_the_problems_own_comparison() {
    let output = counting(12).replace("2\n3", "2\n4").replace("11", "eleven");
    assert_eq!(
        diff(&counting(12), &output, ""),
        "1   1|2   2|3 - 3|3 + 4|4   4|5   5|⋮|9   9|10   10|11 - 11|11 + eleven|12   12"
    );
    assert_eq!(diff("a\nb\nc\n", "a\ndebug\nb\nc\n", ""), "1   a|2 + debug|2   b|3   c");
    assert_eq!(diff("1\n2\n3\n", "1 5 3", ""), "1   1|2 - 2|2 + 5|3   3");
    assert_eq!(diff("0.5\n1.0\n", "0.5001\n2\n", "--tolerance 0.01"), "1   0.5|2 - 1.0|2 + 2");
    assert_eq!(diff("a b\nc\n", "a  b\nc \n", "--compare lines"), "1 - a␣b|1 + a␣␣b|2   c");
    assert_eq!(diff("a\n", "a", "--compare exact"), r"1 - a\n|1 + a");
}

#[test]
fn a_diff_of_huge_outputs_is_bounded_and_starts_at_the_first_difference() {
    let answer = counting(1_500_000);
    let output = answer.replace("\n14", "\n15");
    let shown = diff(&answer, &output, "");
    assert!(shown.starts_with("12   12|13   13|14 - 14|14 + 15|"), "{shown}");
    assert!(shown.len() < 10_000 && shown.contains("more lines that differ"), "{shown}");
    let late = diff(&answer, &answer.replace("\n1400000\n", "\n0\n"), "");
    assert!(late.starts_with("1399998   1399998|1399999   1399999|1400000 - 1400000|"), "{late}");
}

#[test]
fn the_page_shows_the_diff() {
    needs!("chromium");
    let folder = Folder::new();
    folder.test("1", "1\n<b>\n3\n", "1\n2\n4\n").file("cat.sh", "cat");
    folder.text("cat.sh -o ../page.html").exits(1);
    let mut browser = Browser::show(&folder);
    browser.run(r#"all("button.link")[0].click();"#);
    let seen = browser.waits_for(r#"all("del").length > 1"#).run(r#"return texts("del");"#);
    assert_eq!(seen, serde_json::json!(["<b>", "+ got", "<b>", "3"]));
}

#[test]
fn a_failure_under_a_checker_shows_the_output_and_where_the_input_is() {
    let folder = Folder::new();
    folder.test("t/1", "10\n", "5 5\n").file("check.sh", "echo 0; echo no >&2");
    folder.file("wrong.sh", "echo 31337 4242");
    let ran = folder.text("run t -s wrong.sh --checker check.sh --protocol cms");
    ran.exits(1).says("printed   31337 4242").says("file      t/1.in");
}

#[test]
fn verbose_shows_the_stderr_of_a_pass_and_the_compilers_warnings() {
    needs!("gcc");
    let folder = Folder::new();
    let source = c(r#"int unused; fputs("trace 7\n", stderr); puts("3");"#);
    folder.test("1", "1 2\n", "3\n").file("main.c", source);
    folder.text("main.c").exits(0).never_says("trace 7").never_says("unused");
    folder.text("main.c -v").exits(0).says("trace 7").says("unused variable");
}

#[test]
fn keep_saves_the_outputs_and_the_program_and_overwrites_no_answer() {
    needs!("gcc");
    let folder = Folder::new();
    folder.test("t/1", "1 2\n", "3\n").file("main.c", c(r#"fputs("e", stderr); puts("4");"#));
    folder.text("main.c --keep t").exits(2).says("holds other files");
    assert_eq!(folder.read("t/1.out"), "3\n");
    for _ in 0..2 {
        let ran = folder.text("main.c --keep kept");
        ran.exits(1)
            .says("1 problem, 1 test")
            .says("gdb -q -d ./ -ex 'run < t/1.in' kept/program/main");
    }
    assert_eq!((folder.read("kept/1.out"), folder.read("kept/1.err")), ("4\n".into(), "e".into()));
    let again = std::process::Command::new(folder.path("kept/program/main")).output().unwrap();
    assert_eq!(again.stdout, b"4\n");
}

#[test]
fn an_input_with_no_answer_is_run_and_shown_but_never_passes() {
    let folder = Folder::new();
    folder.file("2.in", "20 22\n").file("main.sh", SUM_SH);
    folder.text("main.sh").exits(1).says("printed   42").says("no answer to compare with");
    folder.run("main.sh").exits(1).gets("SK");
    folder.test("1", "1 2\n", "3\n").run("main.sh").exits(1).cases("verdict", "AC SK");
}

#[test]
fn answers_holds_the_trusted_solution_only_to_a_limit_that_somebody_set() {
    let folder = Folder::new();
    folder.file("t/1.in", "1\n").file("slow.sh", "sleep 5.5; echo 1");
    folder.run("answers t -s slow.sh -t 0.1").exits(1).gets("TLE");
    folder.run("answers t -s slow.sh").exits(0);
    assert_eq!(folder.read("t/1.out"), "1\n");
}
