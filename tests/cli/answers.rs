use crate::finding::STYLES;
use crate::harness::{Folder, SUM_SH, c};

#[test]
fn missing_answers_are_written_and_then_pass() {
    let folder = Folder::new();
    folder.file("1.in", "1 2\n").file("2.in", "3 4\n").file("sum.sh", SUM_SH);
    assert_eq!(
        folder.run("answers").exits(0).json["written"],
        serde_json::json!(["1.out", "2.out"])
    );
    assert_eq!(folder.read("2.out"), "7\n");
    folder.text("answers").says("0 answers written, 2 already right").exits(0);
    folder.text("run").exits(0);
}

#[test]
fn a_new_answer_is_named_in_the_folders_own_style() {
    for (input, answer, _) in STYLES.iter().filter(|(input, ..)| input.contains('1')) {
        let folder = Folder::new();
        folder.file(input, "7").file(answer, "7").file(input.replace('1', "9"), "8");
        folder.run("answers -- cat").exits(0);
        assert_eq!(folder.read(&answer.replace('1', "9")), "8", "{input}");
    }
}

#[test]
fn with_no_pair_to_follow_the_name_mirrors_the_input() {
    for (input, answer) in [
        ("1.IN", "1.OUT"),
        ("input/Input1.txt", "output/Output1.txt"),
        ("x.in.2h", "x.out.2h"),
        ("I.1", "O.1"),
    ] {
        let folder = Folder::new();
        folder.file(input, "7").run("answers -- cat").exits(0);
        assert_eq!(folder.read(answer), "7");
    }
}

#[test]
fn an_answer_that_differs_is_reported_and_kept_unless_forced() {
    let folder = Folder::new();
    folder.test("1", "1 2\n", "4\n").test("2", "1 1\n", " 2 ").file("sum.sh", SUM_SH);
    folder.run("answers").finds("wrong-answer-file").says("--force").exits(1);
    assert_eq!(folder.read("1.out"), "4\n");
    folder.run("answers --force").exits(0);
    assert_eq!([folder.read("1.out"), folder.read("2.out")], ["3\n", " 2 "]);
}

#[test]
fn a_failed_run_writes_nothing_even_when_forced() {
    for (ending, verdict) in [("exit 3", "RE"), ("while :; do :; done", "TLE"), ("yes", "OLE")] {
        let folder = Folder::new();
        let before = folder
            .file("1.in", "")
            .test("2", "", "old")
            .file("half.sh", format!("echo half; {ending}"))
            .snapshot("");
        folder.run("answers --force -t 0.3 --output-limit 1MB").gets(verdict).exits(1);
        assert_eq!(folder.snapshot(""), before);
    }
}

#[test]
fn a_solution_that_uses_freopen_writes_no_empty_answers() {
    needs!("gcc");
    let folder = Folder::new();
    let source = c(
        r#"int a = 0; freopen("in.txt", "r", stdin); freopen("out.txt", "w", stdout); scanf("%d", &a); printf("%d", a);"#,
    );
    folder.file("1.in", "\u{feff}7\r\n").file("old.c", source);
    folder.run("answers").exits(1).says("pass --input-file in.txt --output-file out.txt");
    folder.run("answers --output-file out.txt").exits(1).says("pass --input-file in.txt");
    assert!(!folder.path("1.out").exists());
    folder.run("answers --input-file in.txt --output-file out.txt").finds("line-endings").exits(0);
    assert_eq!(folder.read("1.out"), "7");
}

#[test]
fn nothing_is_written_through_a_link_or_into_a_zip() {
    let folder = Folder::new();
    folder.file("p/1.in", "7").file("precious", "old").link("p/1.out", "../precious");
    folder.run("answers p --force -- cat").finds("not-written").exits(1);
    assert_eq!(folder.read("precious"), "old");
    folder
        .file("t.zip", crate::zips::zip(&[("1.in", "7")]))
        .text("answers t.zip -- cat")
        .exits(2)
        .says("unpack it first");
}

#[test]
fn one_solution_is_for_one_problem() {
    let folder = Folder::new();
    folder.file("a/1.in", "").file("b/1.in", "").file("sum.sh", SUM_SH);
    folder.text("answers -s sum.sh").exits(2).says("several here (a, b)");
    assert!(!folder.path("a/1.out").exists());
}

#[test]
fn an_output_that_the_checker_does_not_accept_is_never_written() {
    for checker in ["exit 1", "kill -ABRT $$"] {
        let folder = Folder::new();
        let before = folder
            .test("1", "7", "by hand")
            .file("2.in", "7")
            .file("check.sh", checker)
            .snapshot("");
        folder.run("answers --force --checker check.sh --protocol testlib -- cat").exits(1);
        assert_eq!(folder.snapshot(""), before);
    }
}

#[test]
fn a_linked_input_gets_its_own_answer_and_a_linked_answer_follows_its_file() {
    let folder = Folder::new();
    folder
        .file("problem.yaml", "")
        .file("data/secret/b/1.in", "7")
        .file("data/secret/b/1.ans", "8");
    folder
        .link("data/secret/a/1.in", "../b/1.in")
        .link("data/secret/a/1.ans", "../b/1.ans")
        .link("data/secret/c/1.in", "../b/1.in");
    folder.run("answers --force -- cat").exits(0);
    folder.run("run -- cat").cases("verdict", "AC AC AC").exits(0);
}

#[test]
fn an_input_in_utf16_is_answered_once_it_is_fixed() {
    let folder = Folder::new();
    folder
        .file("1.in", b"\xff\xfe7\0\r\0\n\0")
        .file("2.in", b"\xff\xfe7\0\0\xd8")
        .file("copy.sh", "cat");
    folder.text("answers").says("verify --fix").exits(1);
    folder.text("verify --fix").says("1 file fixed");
    folder.text("answers --test 1").exits(0);
    assert_eq!(folder.read("1.out"), "7\n");
}

#[test]
fn an_answer_that_windows_line_ends_would_change_is_not_written() {
    let folder = Folder::new();
    folder.file("1.in", "abc\r\n").file("length.sh", "read line; echo ${#line}");
    folder.text("answers").says("they change the reference's output").exits(1);
    assert!(!folder.path("1.out").exists());
    folder.text("verify --fix").says("1 file fixed");
    folder.run("answers").finds("").exits(0);
    assert_eq!(folder.read("1.out"), "3\n");
}

#[test]
fn the_advice_for_a_path_from_windows_works() {
    needs!("gcc");
    let folder = Folder::new();
    let source = |path: &str| {
        c(&format!(
            r#"int a = 0; freopen("{path}", "r", stdin); scanf("%d", &a); printf("%d", a);"#
        ))
    };
    folder.file("1.in", "7\n").file("old.c", source("D:/oi/a.in"));
    folder.text("answers").says("take the folder out of the name").exits(1);
    folder.file("old.c", source(r"D:\\oi\\a.in"));
    folder.text("answers").says(r#"--input-file "D:\\oi\\a.in""#).exits(1);
    folder.text(r#"answers --input-file "D:\\oi\\a.in""#).exits(0);
    assert_eq!(folder.read("1.out"), "7");
}

#[test]
fn a_script_whose_name_is_not_utf8_runs() {
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::new();
    folder.test("1", "1 2\n", "3\n").file(std::ffi::OsStr::from_bytes(b"l\xf6sung.sh"), SUM_SH);
    folder.run("run").gets("AC").exits(0);
}

#[test]
fn no_answer_is_taken_from_a_reference_that_prints_with_windows_format() {
    needs!("gcc");
    let folder = Folder::new();
    let source = crate::harness::c(r#"long long n; scanf("%lld", &n); printf("%I64d\n", n * n);"#);
    folder.file("t/1.in", "100000\n").file("t/input.spec", "n: 1..100000\n").file("old.c", source);
    folder.file("a.sh", "echo 1");
    for line in ["answers t -s old.c", "generate t -s old.c", "stress t -s a.sh --reference old.c"]
    {
        folder.text(line).exits(2).says("%lld");
    }
    assert_eq!(folder.snapshot("t").len(), 2);
}
