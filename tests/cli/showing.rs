use crate::harness::{Folder, Ran, SUM_SH};

fn one_wrong() -> Folder {
    let folder = Folder::with_sum();
    folder
        .test("tests/2", "2 2\n", "5\n")
        .test("tests/3", "0 0\n", "0\n")
        .file("my sum.sh", format!("echo thinking >&2; {SUM_SH}"));
    folder
}

#[test]
fn a_failure_is_shown_with_all_that_helps() {
    let shown = one_wrong().text("run -t 3 --sandbox off").exits(1).stdout.clone();
    let figures = regex::Regex::new(r"(?-u) +[\d.]+ m?s +[\d.]+ [KM]B").unwrap();
    let expected = "\
1 problem, 3 tests (plain layout)

work  3 tests, 3 s, 256 MB, tokens
  ✗ WA  my sum.sh  ·W·

WA my sum.sh on work, test 2
  line 1, column 1: expected `5`, got `4`
  expected  5
  got       4
  input     2 2
  file      tests/2.in
  stderr    thinking
  again     gradebench run . --test 2 --time-limit 3 --sandbox off -s 'my sum.sh'

warning: the sandbox was off, so the answers were readable to every program

failed: 2 of 3 tests passed; 1 warning
";
    assert_eq!(figures.replace_all(&shown, ""), expected);
}

#[test]
fn the_command_that_is_offered_runs_that_one_test() {
    let folder = one_wrong();
    let ran = folder.run("run --ignore-case --compare lines");
    let command = ran.json["results"][0]["cases"][1]["detail"]["command"].as_str().unwrap();
    folder
        .run(command.strip_prefix("gradebench ").unwrap())
        .cases("test", "2")
        .gets("WA")
        .says("lines in any case");
}

#[test]
fn the_json_has_every_field_of_the_contract() {
    let ran = one_wrong().file("tests/7.in", "").run("run");
    let has = |object: &serde_json::Value, fields: &str| {
        fields.split(' ').for_each(|field| assert!(object.get(field).is_some(), "{field}"))
    };
    let result = &ran.json["results"][0];
    has(&ran.json, "schema command ok sandbox results findings");
    has(
        result,
        "problem submission language author author_id expected verdict score max_score message limits groups cases",
    );
    has(&result["limits"], "time_ms memory_kib time_from");
    has(&result["cases"][0], "test verdict cpu_ms wall_ms memory_kib credit cached message");
    has(&ran.json["findings"][0], "code severity problem path line message");
    ran.results("expected", r#"["AC"]"#)
        .cases("credit", "1.0 0.0 1.0 0.0")
        .results("max_score", "100.0");
    assert_eq!((&ran.json["schema"], &ran.json["command"]), (&1.into(), &"run".into()));
}

#[test]
fn a_report_file_takes_its_format_from_its_name_and_the_terminal_still_gets_the_summary() {
    let folder = one_wrong();
    folder.text("run -o report.json").says("2 of 3 tests passed").exits(1);
    assert!(folder.read("report.json").starts_with("{\n  \"schema\": 1,"));
    folder.text("run -o report.doc").exits(2).says("pass --format");
    folder.text("run -o nowhere/report.json").exits(2).never_says("passed");
}

#[test]
fn there_is_colour_only_when_asked_for_and_never_a_programs_own() {
    let folder = Folder::with_sum();
    folder.file("\x1b[31m.sh", r"printf '\033[2J'; printf '\033[2J' >&2");
    folder.text("run -v").never_says("\x1b").says(r"\x1b[2J");
    folder.text("run --color always").says("\x1b[31m✗").never_says("\x1b[2J");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_a_progress_bar_and_colour_unless_no_color_is_set() {
    needs!("script");
    let folder = Folder::with_sum().with_variable("TERM", "xterm");
    folder.file("slow.sh", "sleep 1; echo 3");
    let on_terminal = |folder: &Folder| {
        let line = format!("-qec 'stty cols 80 rows 24; {} run' /dev/null", crate::harness::BINARY);
        Ran::from(folder.command_through(&["script"], &line).output().unwrap())
    };
    on_terminal(&folder).says("0/1, ").says(" left").says("\x1b[32m");
    on_terminal(&folder.with_variable("NO_COLOR", "1")).says("0/1, ").never_says("\x1b[32m");
}

#[test]
fn many_tests_fit_one_row_and_many_findings_a_few_lines() {
    let folder = Folder::new();
    (0..300).for_each(|test| {
        _ = folder.test(&test.to_string(), "7", if test == 150 { "8" } else { "7" })
    });
    (0..50).for_each(|test| _ = folder.file(format!("lone{test}.in"), ""));
    let ran = folder.text("run -- cat");
    ran.says("·W·").says("and 47 more like it (missing-answer)");
    assert!(
        ran.stdout.lines().count() < 35
            && ran.stdout.lines().all(|line| line.chars().count() <= 120),
        "{}",
        ran.stdout
    );
}

#[test]
fn a_closed_stdout_changes_nothing() {
    let folder = one_wrong();
    let mut child = folder.command("run").spawn().unwrap();
    drop(child.stdout.take());
    Ran::from(child.wait_with_output().unwrap()).exits(1).never_says("error");
}

#[test]
fn every_command_has_an_example_in_its_help() {
    for command in
        ["run", "answers", "verify", "generate", "stress", "init", "solve", "doctor", "cache"]
    {
        Folder::new()
            .text(&format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("  gradebench {command}"));
    }
    Folder::new().text("answer").exits(2).says("'answers'");
}

#[test]
fn help_is_short_and_names_the_flags_that_it_does_not_explain() {
    for command in ["run", "verify", "strengthen", "grade"] {
        let short = Folder::new().text(&format!("{command} --help"));
        assert!(short.stdout.lines().count() <= 60, "{}", short.stdout);
        short.says("--time-limit <TIME>").says("--sanitize").never_says("sanitizers").exits(0);
        Folder::new().text(&format!("help {command}")).says("sanitizers").never_says("More flags");
    }
    let top = Folder::new().text("--help");
    assert!(top.exits(0).says("strengthen").stdout.lines().count() <= 40, "{}", top.stdout);
}

#[test]
fn an_audit_of_a_contest_has_a_line_for_each_problem_and_what_needs_action_last() {
    let folder = Folder::new();
    for name in ["a", "b", "c"] {
        folder
            .test(&format!("{name}/tests/1"), "1 2\n", "3\n")
            .file(format!("{name}/problem.toml"), "time_limit = 5");
        folder.file(format!("{name}/solutions/accepted/sum.sh"), crate::harness::SUM_SH);
    }
    folder.file("b/tests/2.in", "2 2\n");
    let ran = folder.text("verify .");
    let shown = ran.stdout.lines().filter(|line| !line.contains("namespaces"));
    insta::assert_snapshot!(shown.collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_report_never_takes_the_place_of_a_test() {
    let folder = Folder::new();
    folder
        .file("input.txt", "7")
        .file("output.txt", "7")
        .text("run -o output.txt -- cat")
        .exits(2)
        .says("--output-file");
    assert_eq!(folder.read("output.txt"), "7");
}
