use crate::harness::Folder;

/// It asks for `first`, and then for `second`, and knows the pass by a file that it keeps.
const TWO_PASSES: &str = r#"read said; [ "$said" = "$(cat $1)" ] || { echo "got $said" > $3judgemessage.txt; exit 43; }
if [ -e $3seen ]; then [ "$said" = second ] || exit 1; else touch $3seen; echo second > $3nextpass.in; fi; exit 42"#;
const ECHO: &str = "read word; echo $word";

fn package(kind: &str, validator: &str) -> Folder {
    let folder = Folder::new();
    folder
        .file(
            "problem.yaml",
            format!("problem_format_version: 2025-09\ntype: {kind}\nlimits: {{time_limit: 1}}"),
        )
        .file("data/secret/1.in", "first\n")
        .file("data/secret/1.ans", "")
        .file("output_validator/check.sh", validator);
    folder
}

#[test]
fn the_program_runs_again_on_the_next_input_and_keeps_nothing() {
    let interactor = format!("cat $1; {TWO_PASSES}");
    for folder in
        [package("multi-pass", TWO_PASSES), package("[interactive, multi-pass]", &interactor)]
    {
        folder.judge("echo.sh", ECHO, "").gets("AC").exits(0);
        folder.judge("stuck.sh", "echo first", "").gets("WA").says("pass 2: got first");
        folder
            .judge("crash.sh", &format!("{ECHO}; [ $word = first ]"), "")
            .gets("RE")
            .says("pass 2");
        folder
            .judge("note.sh", &format!("[ -e note ] && exit 1; touch note; {ECHO}"), "")
            .gets("AC");
    }
}

#[test]
fn a_validator_that_steps_outside_the_protocol_is_a_judge_error() {
    let table = [
        ("multi-pass", 42, "more than 2 passes"),
        ("multi-pass", 43, "yet asked for another pass"),
        ("pass-fail", 42, "the problem is not multi-pass"),
    ];
    for (kind, code, message) in table {
        package(kind, &format!("echo > $3nextpass.in; exit {code}"))
            .judge("echo.sh", ECHO, "")
            .gets("JE")
            .says(message);
    }
}

#[test]
fn verify_and_stress_go_through_every_pass() {
    let folder = package("multi-pass", TWO_PASSES);
    folder
        .file("submissions/accepted/echo.sh", ECHO)
        .file("submissions/wrong_answer/stuck.sh", "echo first")
        .file("gen.sh", "echo first");
    folder.run("verify").gets("AC WA").exits(0);
    folder
        .text("stress . -s wrong_answer/stuck.sh --generator gen.sh --iterations 1")
        .exits(1)
        .says("pass 2");
}

#[test]
fn settings_that_bapctools_has_not_written_out_still_apply() {
    package("multi-pass", r#"[ "$4" = strict ] && exit 42"#)
        .file(
            "generators/generators.yaml",
            "data:\n  secret:\n    test_group.yaml: {output_validator_args: [strict]}",
        )
        .judge("echo.sh", ECHO, "")
        .gets("AC");
}
