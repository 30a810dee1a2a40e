use super::{HALF, MAX, SUM, course};
use crate::harness::{Folder, c};

#[test]
fn no_verdict_of_a_students_fails_the_run_or_touches_another_student() {
    needs!("gcc");
    let folder = course();
    for (author, body) in [
        ("a", "int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b);"),
        ("b", "puts(\"0\");"),
        ("c", "for (;;);"),
        ("d", "touch(200);"),
        ("e", "for (;;) puts(\"more and more\");"),
        ("f", "abort();"),
        ("g", "nonsense"),
    ] {
        folder.file(format!("class/{author}/sum.c"), c(body));
    }
    let ran = folder
        .file("class/h/README.md", "")
        .run("grade class --problems problems/sum -t 300ms -m 64 --output-limit 1");
    ran.gets("AC WA TLE MLE OLE RE CE MISSING")
        .results("score", "100.0 0.0 0.0 0.0 0.0 0.0 0.0 null")
        .exits(0);
    let missing = &ran.json["results"][7];
    assert!(
        missing["submission"].is_null()
            && missing["language"].is_null()
            && missing["cases"] == serde_json::json!([])
    );
}

#[test]
fn identical_submissions_are_pointed_out_whatever_their_names_and_line_ends() {
    needs!("python3");
    let (folder, long) = (course(), crate::similar::programs::PYTHON.original(0));
    folder.files(
        "class",
        &[
            ("a_sum.py", &format!("# mine\n{long}")),
            ("b_sum.py", &format!("# mine \r\n{long}\n")),
            ("c_sum.sh", SUM),
            ("d_sum.sh", ""),
            ("e_sum.sh", ""),
        ],
    );
    folder
        .run("grade class")
        .finds("no-submissions identical-submissions")
        .says("2 authors handed in the same source: a, b")
        .exits(0);
}

#[test]
fn a_broken_problem_is_a_judge_error_and_its_work_is_not_taken_for_anothers() {
    let folder = course();
    folder
        .file("problems/max/problem.toml", "time_limit = ")
        .files("class", &[("a/max.sh", MAX), ("b/sum.sh", HALF)]);
    folder.run("grade class").grades("a: - JE; b: 50 -").says("problem.toml").exits(1);
}

#[test]
fn a_missing_compiler_is_a_judge_error_and_hides_no_better_attempt() {
    let folder = course();
    folder.file(
        "config.toml",
        "[languages.ghost]\nlike = 'shell'\nextensions = ['gh']\nrun = 'no-such-tool {source}'",
    );
    folder.files("class", &[("a/sum_v1.gh", ""), ("a/sum_v2.sh", HALF)]);
    folder.run("grade class").grades("a: - 50").exits(0);
    folder.run("grade class --attempt best").grades("a: - JE").says("no-such-tool").exits(1);
}

#[test]
fn the_example_class_gets_its_grades() {
    needs!("g++", "python3");
    let root = env!("CARGO_MANIFEST_DIR");
    let line = format!(
        "grade {root}/examples/class --problems {root}/problems --roster {root}/examples/roster.csv"
    );
    let ran = Folder::new().run(&line);
    ran.exits(0).finds("identical-submissions");
    assert!(
        ran.table().starts_with(
            "student-01 (1001): 100 100 100 100 100 100 100; student-02 (1002): 100 20 - - - - 100;"
        ),
        "{}",
        ran.table()
    );
    assert!(ran.table().ends_with("student-07 (1007): - - - - - - -"), "{}", ran.table());
}
