use super::RUNS_INPUT;
use crate::harness::{Folder, c};
use crate::kinds::communication::{MANAGER, ON_STDIO};

const STREAMS: &str = "infile: ''\noutfile: ''\n";

/// Each test is answered by `a b`.
fn task(settings: &str, commands: &[&str]) -> Folder {
    let folder = Folder::new();
    let head =
        format!("name: add\nn_input: {}\ntime_limit: 0.8\nmemory_limit: 64\n", commands.len());
    folder.file("t/task.yaml", head + settings).file("mine.sh", RUNS_INPUT);
    for (number, command) in commands.iter().enumerate() {
        folder
            .file(format!("t/input/input{number}.txt"), command)
            .file(format!("t/output/output{number}.txt"), "a b\n");
    }
    folder
}

#[test]
fn files_are_the_default_and_only_line_breaks_matter() {
    let folder =
        task("total_value: 60", &["echo ' a   b'; echo", "echo a; echo b", "echo; echo a b"]);
    folder.run("run t -s mine.sh").gets("WA").says("did not write output.txt").says("(CMS layout)");
    folder
        .judge("files.sh", "sh input.txt > output.txt", "t")
        .cases("test", "000 001 002")
        .cases("verdict", "AC WA WA")
        .results("score", "20.0")
        .has_limits(800, 64);
}

#[test]
fn gen_gives_subtasks_that_score_as_their_weakest_test() {
    task(STREAMS, &["echo 1", "echo 0.5", "echo 0", "echo 1"])
        .file("t/gen/GEN", "# seeds\n#ST: 40\n#COPY: a.txt\n7 # small\n\n# ST: 60\n8\n9\n")
        .file("t/check/checker", "built for another machine")
        .file("t/check/checker.sh", "cat $3; echo translate:partial >&2")
        .run("run t -s mine.sh")
        .cases("verdict", "AC PC WA SK")
        .subtasks("score", "20.0 0.0");
}

#[test]
fn a_stated_score_type_beats_gen() {
    for (kind, parameters, score) in [
        ("Sum", "7", "14.0"),
        ("GroupMin", "[[30, 1], [70, 2]]", "30.0"),
        ("GroupMin", "[[45, '00[02]'], [55, '.*']]", "45.0"),
        ("GroupMin", "[[40, ['000', '002']], [60, ['000', '001']]]", "40.0"),
        ("GroupMin", "[{max_score: 25, testcases: 1}, {max_score: 75, testcases: 2}]", "25.0"),
    ] {
        task(
            &format!("{STREAMS}score_type: {kind}\nscore_type_parameters: {parameters}"),
            &["echo a b", "echo no", "echo a b"],
        )
        .file("t/gen/GEN", "#ST: 100\n1\n2\n3\n")
        .run("run t -s mine.sh")
        .results("score", score);
    }
}

#[test]
fn an_old_task_has_italian_keys_one_folder_up() {
    Folder::new()
        .file(
            "somma.yaml",
            "nome_breve: somma\ntimeout: 3\nmemlimit: 32\nn_input: 1\ninfile: ''\noutfile: ''",
        )
        .file("somma/input/input0.txt", "echo 1")
        .file("somma/output/output0.txt", "1")
        .file("somma/sol/soluzione.sh", RUNS_INPUT)
        .file("somma/sol/slow.sh", "echo 2")
        .run("run --all")
        .gets("AC WA")
        .has_limits(3000, 32)
        .exits(0);
}

#[test]
fn a_grader_is_joined_with_the_submission_and_never_with_the_jurys_solution() {
    needs!("gcc", "python3");
    let folder = task(STREAMS, &["1"]);
    folder
        .file("t/sol/add.h", "const char *f(void);")
        .file("t/sol/grader.c", format!("#include \"add.h\"\n{}", c("puts(f());")))
        .file("t/sol/solution.c", "const char *f(void) { return \"a b\"; }")
        .file("t/sol/grader.py", "from add import f\nprint(f())")
        .file("t/sol/add.py", "def f(): return 'a b'");
    folder.run("run t --all").gets("AC AC");
    folder
        .judge("grader.c", "#include \"add.h\"\nconst char *f(void) { return \"a b\"; }", "t")
        .gets("AC");
    folder.judge("thief.c", "#include \"solution.c\"", "t").gets("CE");
    folder.judge("mine.py", "def f(): return 'no'", "t").gets("WA");
    folder.run("run t -s mine.sh").gets("CE").says("there is none for shell");
}

#[test]
fn a_pascal_submission_is_a_unit_beside_the_graders_own() {
    needs!("fpc");
    task(STREAMS, &["1"])
        .file("t/sol/grader.pas", "uses add; begin writeln(f) end.")
        .file("t/sol/graderlib.pas", "unit graderlib; interface const a = 'a'; implementation end.")
        .judge("mine.pas", "unit add; interface function f: string; implementation uses graderlib; function f: string; begin f := a + ' b' end; end.", "t")
        .gets("AC");
}

#[test]
fn what_is_broken_or_unsupported_is_said_with_its_place() {
    let table = [
        ("output_only_testcases: 0", "gen/notes", "", "task.yaml:5: partly output-only tasks"),
        ("", "check/controller.cpp", "", "check/controller.cpp: controller tasks"),
        (
            "score_type: GroupThreshold\nscore_type_parameters: []",
            "gen/notes",
            "",
            "task.yaml:5: `GroupThreshold`",
        ),
        (
            "score_type: GroupMin\nscore_type_parameters: [[100, ['007']]]",
            "gen/notes",
            "",
            "task.yaml:6: `score_type_parameters` must be",
        ),
        ("", "check/checker.unknown", "", "checker does not exist"),
        ("", "gen/GEN", "1\n2", "task.yaml:2: `n_input` is 1, but gen/GEN has 2"),
        ("", "gen/GEN", "\n#ST: lots\n1", "GEN:2: `lots` is not a number"),
    ];
    for (settings, file, content, message) in table {
        task(settings, &[""])
            .file(format!("t/{file}"), content)
            .text("run t -s mine.sh")
            .exits(2)
            .says(message);
    }
}

#[test]
fn a_misspelt_key_and_a_subtask_without_tests_are_named() {
    task("time_limt: 5\ndifficulty: 1", &["echo a b"])
        .run("run t -s mine.sh")
        .finds("unsupported-setting")
        .says("did you mean `time_limit`");
    task(STREAMS, &["echo a b"])
        .file("t/gen/GEN", "#ST: 40\n1\n#ST: 60\n")
        .text("run t -s mine.sh")
        .says("subtask 2 is worth points but has no tests")
        .exits(2);
}

#[test]
fn a_score_type_without_n_input_is_ignored_as_cms_ignores_it() {
    task(&format!("{STREAMS}score_type: Sum\nscore_type_parameters: 50"), &["echo a b", "echo no"])
        .edit("t/task.yaml", "n_input: 2", "")
        .file("t/gen/GEN", "#ST: 100\n1\n2\n")
        .run("run t -s mine.sh")
        .results("score", "0.0")
        .finds("unsupported-setting")
        .says("and `n_input` are all given");
}

#[test]
fn a_task_may_be_output_only_or_have_a_manager() {
    let folder = task("output_only: True", &["", ""]);
    folder.file("mine/output_001.txt", folder.read("t/output/output1.txt"));
    folder.run("run t -s mine").cases("verdict", "WA AC");
    let folder = task("num_processes: 2", &["41\n"]);
    folder.file("t/check/manager.sh", MANAGER).judge("a.sh", ON_STDIO, "t").gets("AC");
}
