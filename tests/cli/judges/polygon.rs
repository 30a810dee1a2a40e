use super::RUNS_INPUT;
use crate::harness::{Folder, SUM_SH, c};

const XML: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="sum">
<judging input-file="" output-file="">
<testset name="tests">
<time-limit>1500</time-limit>
<memory-limit>67108864</memory-limit>
<tests>
<test method="manual" sample="true"/>
<test cmd="gen 5 6" method="generated"/>
</tests>
</testset>
</judging>
<files><executables><executable><source path="files/gen.sh"/></executable></executables></files>
<assets>
<checker name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp"/></checker>
<solutions>
<solution tag="wrong-answer"><source path="solutions/wrong.sh"/></solution>
<solution tag="main"><source path="solutions/sum.sh"/></solution>
<solution tag="do-not-run"><source path="solutions/absent.sh"/></solution>
</solutions>
</assets>
</problem>
"#;
const GENERATED: &str = r#"<test cmd="gen 5 6" method="generated"/>"#;
const STANDARD_CHECKER: &str =
    r#"name="std::ncmp.cpp" type="testlib"><source path="files/check.cpp"/>"#;

/// A standard package from Windows: one stored input, with CRLF, and no answers.
pub fn package() -> Folder {
    let folder = Folder::new();
    folder
        .file("problem.xml", XML.replace('\n', "\r\n"))
        .file("tests/01", "1 2\r\n")
        .file("files/gen.sh", "echo $1 $2")
        .file("solutions/sum.sh", SUM_SH)
        .file("solutions/wrong.sh", "echo 3");
    folder
}

/// A full package with these attributes and commands for tests, each answered by `1`.
fn full_package(tests: &[(&str, &str)], groups: &str) -> Folder {
    let folder = package();
    let listed: String =
        tests.iter().map(|(attributes, _)| format!("<test {attributes}/>")).collect();
    folder
        .edit("problem.xml", r#"<test method="manual" sample="true"/>"#, "")
        .edit("problem.xml", GENERATED, &listed)
        .edit("problem.xml", "</tests>", &format!("</tests><groups>{groups}</groups>"));
    for (number, (_, command)) in (1..).zip(tests) {
        folder.file(format!("tests/0{number}"), command).file(format!("tests/0{number}.a"), "1\n");
    }
    folder
}

#[test]
fn a_standard_package_is_generated_in_the_cache_and_left_as_it_was() {
    let folder = package();
    let before = folder.snapshot("");
    folder
        .run("run --all")
        .gets("AC WA")
        .cases("test", "01 02")
        .has_limits(1500, 64)
        .finds("")
        .exits(0)
        .says("(Polygon layout)");
    folder
        .run("run --all --no-cache")
        .results("submission", "sum.sh wrong.sh")
        .results("score", "100.0 0.0");
    folder.run("verify --fix").exits(0);
    folder.text("answers --force").says("made in the cache");
    folder.text("generate").says("new ones would never be run");
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn a_change_to_the_generator_or_the_main_solution_makes_the_tests_again() {
    let folder = package();
    folder.judge("mine.sh", "echo 11", "--test 02").gets("AC");
    folder.file("files/gen.sh", "echo $1 $1").run("run -s mine.sh --test 02").says("expected `10`");
    folder.file("solutions/sum.sh", "echo 7").run("run -s mine.sh --test 02").says("expected `7`");
}

#[test]
fn tests_that_cannot_be_made_give_no_verdict() {
    package()
        .file("files/gen.sh", "echo oops >&2; exit 3")
        .text("run")
        .exits(2)
        .says("files/gen.sh 5 6")
        .says("oops");
    package()
        .file("solutions/sum.sh", "exit 1")
        .text("run --all")
        .exits(2)
        .says("the reference got RE");
}

#[test]
fn one_command_may_write_several_tests() {
    package()
        .edit("problem.xml", GENERATED, &GENERATED.repeat(2))
        .file("files/gen.sh", "echo 1 1 > 2; echo 2 2 > 03")
        .judge("mine.sh", "echo 4", "")
        .cases("verdict", "WA WA AC");
}

#[test]
fn the_validator_gets_lf_and_the_group_and_its_finding_names_the_packages_file() {
    let validator = r#"<validators><validator><source path="files/val.sh"/></validator></validators><solutions>"#;
    package()
        .edit("problem.xml", "<solutions>", validator)
        .edit("problem.xml", r#"method="generated""#, r#"group="big""#)
        .file("files/val.sh", r#"read line; [ "$line $*" = "1 2 --testset tests" ]"#)
        .text("verify")
        .says("tests/02: files/val.sh --testset tests --group big rejects it")
        .never_says("tests/01")
        .never_says("store-1");
}

#[test]
fn groups_follow_their_policies_and_dependencies() {
    let tests = [
        (r#"group="a" points="10""#, "echo 1"),
        (r#"group="a" points="0""#, "echo 2"),
        (r#"group="b" points="5""#, "echo 2"),
        (r#"group="b" points="15.5""#, "echo 1"),
        (r#"group="c" points="30""#, "echo 1"),
        (r#"points="2""#, "echo 1"),
    ];
    let groups = r#"<group name="a" points-policy="complete-group"/><group name="b" points-policy="each-test"/>
        <group name="c" points-policy="complete-group"><dependencies><dependency group="b"/></dependencies></group>"#;
    full_package(&tests, groups)
        .judge("mine.sh", RUNS_INPUT, "")
        .subtasks("score", "0.0 15.5 0.0")
        .cases("verdict", "AC WA WA AC SK AC")
        .results("score", "17.5")
        .results("max_score", "62.5");
}

#[test]
fn a_checkers_points_are_the_tests_own_or_a_percentage() {
    let folder = full_package(&[(r#"points="20""#, "echo 1")], "");
    folder
        .edit("problem.xml", STANDARD_CHECKER, r#"type="testlib"><source path="files/check.sh"/>"#)
        .file("files/check.sh", "echo points 5 >&2; exit 7")
        .judge("mine.sh", RUNS_INPUT, "")
        .gets("PC")
        .results("score", "5.0");
    folder.edit(
        "problem.xml",
        "<judging",
        r#"<judging treat-points-from-checker-as-percent="true""#,
    );
    folder.run("run -s mine.sh").results("score", "1.0");
}

#[test]
fn named_files_are_used_for_the_answers_too() {
    package()
        .edit(
            "problem.xml",
            r#"input-file="" output-file="""#,
            r#"input-file="s.in" output-file="s.out""#,
        )
        .file("solutions/sum.sh", "read a b < s.in; echo $((a + b)) > s.out")
        .run("run --all")
        .gets("AC WA")
        .says("did not write s.out");
}

#[test]
fn an_interactors_file_from_the_main_solution_is_the_answer() {
    package()
        .edit(
            "problem.xml",
            "<solutions>",
            r#"<interactor><source path="files/talk.sh"/></interactor><solutions>"#,
        )
        .file("files/talk.sh", "cat $1; read sum; echo $sum > $2")
        .run("run --all")
        .gets("AC WA")
        .says("expected `11`, got `3`");
}

#[test]
fn a_resource_for_solutions_is_compiled_with_them() {
    needs!("gcc");
    let resource = r#"<files><resources><file path="files/grader.c"><stages><stage name="compile"/></stages>
        <assets><asset name="solution"/></assets></file></resources>"#;
    full_package(&[("", "")], "")
        .edit("problem.xml", "<files>", resource)
        .file("files/grader.c", c(r#"int f(void); printf("%d", f());"#))
        .judge("mine.c", "int f(void) { return 1; }", "")
        .gets("AC");
}

#[test]
fn stress_borrows_the_packages_generator() {
    package().text("stress . -s solutions/wrong.sh --iterations 3").exits(1).says("expected `11`");
}

#[test]
fn a_broken_or_unsupported_package_is_refused_with_its_line() {
    package().file("problem.xml", "").text("run").exits(2).says("is not XML");
    let deep = "<a>".repeat(50_000);
    let table = [
        ("1500", "soon", "problem.xml:5: <time-limit>: `soon` is not a time"),
        ("</tests>", "</test>", "problem.xml:10: is not XML"),
        ("<tests>", &deep, "problem.xml:7: is nested"),
        ("<problem", "<!DOCTYPE p [<!ENTITY a 'b'>]><problem", "is not XML"),
        ("files/gen.sh", "../gen.sh", "problem.xml:13: `../gen.sh` leads out of the package"),
        ("cmd=\"gen", "cmd=\"other", "problem.xml:9: the generator `other`"),
        (
            "<judging",
            "<judging run-count=\"2\"",
            "problem.xml:3: a `run-count` above 1 is not supported",
        ),
    ];
    for (old, new, message) in table {
        package().edit("problem.xml", old, new).text("run").exits(2).says(message);
    }
}

#[test]
fn a_problem_whose_only_grader_is_unsupported_is_not_judged() {
    let resource = r#"<files><resources><file path="files/grader.py"><assets><asset name="solution"/></assets></file></resources>"#;
    full_package(&[("", "")], "")
        .edit("problem.xml", "<files>", resource)
        .file("files/grader.py", "")
        .judge("mine.sh", "", "")
        .gets("")
        .says("was not judged");
}

#[test]
fn a_missing_file_stops_only_what_needs_it() {
    let validator = r#"<validators><validator><source path="files/val.cpp"/></validator></validators><solutions>"#;
    let folder = full_package(&[("", "")], "");
    folder.edit("problem.xml", "<solutions>", validator);
    for lost in ["solutions/sum.sh", "solutions/wrong.sh"] {
        std::fs::remove_file(folder.path(lost)).unwrap();
    }
    folder.run("run -- echo 1").gets("AC").exits(0);
    folder.run("run --all").gets("JE JE").says("sum.sh: No such file");
    folder.text("verify").says("val.cpp: No such file").never_says("\nok");
}

/// Each test's input is the number that the checker gives.
fn scored_by_checker(tests: &[(&str, &str)], groups: &str) -> Folder {
    let folder = full_package(tests, groups);
    folder
        .edit("problem.xml", STANDARD_CHECKER, r#"type="testlib"><source path="files/check.sh"/>"#)
        .file("files/check.sh", "echo points $(cat $1) >&2; exit 7");
    folder
}

#[test]
fn a_complete_group_earns_its_least_share_and_caps_those_that_depend_on_it() {
    let groups = r#"<group name="a" points="60" points-policy="complete-group"/>
        <group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>"#;
    let with_first = |first| {
        let (a, b) = (r#"group="a" points="60""#, r#"group="b" points="40""#);
        scored_by_checker(&[(r#"group="a" points="0""#, first), (a, "100"), (b, "100")], groups)
    };
    for (first, scores) in [("90", "54.0 36.0"), ("100", "60.0 40.0"), ("0", "0.0 0.0")] {
        with_first(first)
            .edit(
                "problem.xml",
                "<judging",
                r#"<judging treat-points-from-checker-as-percent="true""#,
            )
            .run("run -- true")
            .subtasks("score", scores);
    }
    with_first("30")
        .file("tests/02", "60")
        .file("tests/03", "10")
        .run("run -- true")
        .subtasks("score", "30.0 10.0");
}

#[test]
fn a_checkers_points_on_tests_worth_nothing_are_judged() {
    let nothing = r#"points="0.0""#;
    scored_by_checker(&[(nothing, "10"), (nothing, "2.5"), (nothing, "0")], "")
        .run("run -- true")
        .cases("verdict", "AC AC WA")
        .results("score", "12.5");
    scored_by_checker(&[(nothing, "10"), (r#"points="20""#, "10")], "")
        .run("run -- true")
        .cases("verdict", "AC PC")
        .results("score", "10.0");
}

#[test]
fn the_stored_tests_are_judged_although_the_main_solution_does_not_build() {
    needs!("g++");
    let folder = package();
    folder
        .edit("problem.xml", "solutions/sum.sh", "solutions/sum.cpp")
        .file("solutions/sum.cpp", "#include <unistd.h>\nint link[9];\nint main() {}")
        .file("tests/01.a", "3\n");
    let ran = folder.judge("mine.sh", SUM_SH, "");
    ran.gets("AC").cases("test", "01").results("score", "null").finds("tool-failed").exits(1);
    ran.says("1 test could not be made").says("`link` is the name of a POSIX");
}
