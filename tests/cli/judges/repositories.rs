//! Repositories that keep generators in place of tests.

use crate::harness::{Folder, SUM_SH};

const TWICE: &str = "read n; echo $((2 * n))";

fn cms_task(list: &str, text: &str) -> Folder {
    let folder = Folder::new();
    folder.files(
        "p",
        &[
            ("task.yaml.orig", "title: Twice\ntime_limit: 1\nmemory_limit: 64\n"),
            (list, text),
            ("gen/one.txt", "1\n"),
            ("gen/generator.sh", "echo $1"),
            ("gen/validator.sh", r#"read n < "$1"; [ $2 = 2 -o $n -lt 10 ]"#),
            ("sol/solution.sh", TWICE),
            ("sol/low.sh", "# @check-accepted: small\n# @check-wrong-answer: l*\nread n; echo $((2 * n % 100))"),
        ],
    );
    folder
}

#[test]
fn task_makers_two_lists_give_tests_subtasks_and_expected_verdicts() {
    let older = "#ST: 30\n#STNAME: small\n#COPY: gen/one.txt\n2\n\n#ST: 70\n#STNAME: large\n#STDEP: small\n500 # big\n";
    let newer = ":GEN default gen/generator.sh N\n:VAL default gen/validator.sh $INPUT 1\n:VAL any gen/validator.sh $INPUT 2\n\
        :SUBTASK 30 small\n:COPY gen/one.txt\n2\n:SUBTASK 70 large\n:STDEP small\n:VAL any\n:RUN default 500\n";
    for (list, text) in [("gen/GEN", older), ("gen/cases.gen", newer)] {
        let folder = cms_task(list, text);
        let before = folder.snapshot("p");
        folder
            .run("run p --all")
            .exits(0)
            .results("score", "100.0 30.0")
            .cases("test", "000 001 002");
        folder.run("verify p").never_says("invalid-input");
        assert_eq!(folder.snapshot("p"), before);
        folder.judge("odd.sh", "read n; echo $((n == 1 ? 0 : 2 * n))", "p").results("score", "0.0");
        folder.file(format!("p/{list}"), text.replace("\n2\n", "\n60\n"));
        folder.run("run p --all").exits(1).says("expected AC in group `small`, got WA");
        folder.run("verify p").says("invalid-input");
    }
    cms_task("gen/cases.gen", ":SUBTASK 9\n:RUN big 1").run("run p").says("defines `big`");
}

fn bapctools(list: &str) -> Folder {
    let folder = Folder::new();
    folder.files(
        "p",
        &[
            ("problem.yaml", "limits: {time_limit: 1}"),
            (
                "generators/generators.yaml",
                &format!("solution: /submissions/accepted/a.sh\n{list}"),
            ),
            ("generators/say.sh", "echo $1"),
            ("generators/write.sh", "echo 5 > $1.in; echo 10 > $1.ans"),
            ("generators/manual/kept.in", "6\n"),
            ("submissions/accepted/a.sh", TWICE),
        ],
    );
    folder
}

#[test]
fn bapctools_tests_are_named_and_seeded_as_it_does() {
    let folder = bapctools(
        "data:\n  sample:\n    data:\n      '1': {in: '2'}\n  secret:\n    data:\n      - small: say.sh {seed}\n\
        \x20     - many: {generate: 'say.sh {seed:1}', count: 2, random_salt: abc}\n      - '': write.sh {name}\n      - kept: {copy: manual/kept}\n    include: ['1']\n",
    );
    let ran = folder.judge("square.sh", "read n; echo $((n * n))", "p --no-skip -v");
    ran.exits(1).cases(
        "test",
        "sample/1 secret/1 secret/1-small secret/2-many-1 secret/3-many-2 secret/4 secret/5-kept",
    );
    let inputs = ran.json["results"][0]["cases"].as_array().unwrap().iter();
    let inputs: String = inputs.filter_map(|case| case["detail"]["input"].as_str()).collect();
    assert_eq!(
        inputs.split_whitespace().collect::<Vec<_>>(),
        ["1940288092", "289055634", "324937356", "5", "6"]
    );
    assert!(!folder.path("p/data").exists());
    folder.test("p/data/secret/1-small", "2\n", "4\n").file("p/data/secret/1-small.ans", "4\n");
    folder.run("run p -s square.sh --test secret/1-small").exits(0);
    bapctools("data: {secret: {data: {a: gone.sh 1}}}")
        .run("run p")
        .says("the generator `gone.sh` does not exist");
}

/// Some generators seed themselves from all their arguments, the first too.
#[test]
fn a_compiled_generator_has_the_same_name_in_every_run() {
    needs!("gcc");
    let folder = bapctools("data: {secret: {data: {a: name.c}}}");
    let source = "#include <stdio.h>\n#include <string.h>\n\
                  int main(int n, char **words) { printf(\"%d\\n\", !strcmp(words[0], \"generator\")); }";
    let ran = folder.file("p/generators/name.c", source).judge("wrong.sh", "echo no", "p");
    assert_eq!(ran.json["results"][0]["cases"][0]["detail"]["input"].as_str().unwrap().trim(), "1");
}

#[test]
fn a_layout_that_needs_its_own_tool_says_so_and_is_judged_once_it_has_tests() {
    let spec = "#include <tcframe/spec.hpp>\nvoid GradingConfig() { TimeLimit(3); }\nvoid Subtask1() { Points(30); }\nvoid Subtask2() { Points(70); }\n\
        void TestGroup1() { Subtasks({1, 2}); }\nvoid TestGroup2() {\n// Subtasks({1});\nSubtasks({2}); }";
    let set = "subtask_testset(name='a', score=30, input_patterns=['1*'])\nsubtask_testset(name='b', score=70, input_patterns=['*'])";
    let layouts: [(&[_], _, _); 3] = [
        (
            &[("spec.cpp", spec), ("solution.sh", SUM_SH)],
            "tcframe build",
            ["tc/p_1_1.in", "tc/p_1_1.out", "tc/p_2_1.in", "tc/p_2_1.out"],
        ),
        (
            &[
                ("PROBLEM", "problem(time_limit=3.0)"),
                ("tests/TESTSET", set),
                ("ac/SOLUTION", "script_solution(src='a.sh')"),
                ("ac/a.sh", SUM_SH),
            ],
            "rime build",
            [
                "rime-out/tests/1.in",
                "rime-out/tests/1.diff",
                "rime-out/tests/2.in",
                "rime-out/tests/2.diff",
            ],
        ),
        (
            &[
                ("config.yml", "sinol_task_id: abc\ntime_limit: 3000\nscores: {1: 30, 2: 70}"),
                ("prog/abc.sh", SUM_SH),
                ("prog/abcingen.sh", ""),
            ],
            "sinol-make gen",
            ["in/abc1a.in", "out/abc1a.out", "in/abc2a.in", "out/abc2a.out"],
        ),
    ];
    for (files, command, tests) in layouts {
        let folder = Folder::new();
        folder.files("p", files);
        let ran = folder.text("run p");
        assert_eq!(ran.exits(2).says(command).stderr.lines().count(), 1);
        folder.files("p", &tests.into_iter().zip(["1 2", "3", "2 2", "4"]).collect::<Vec<_>>());
        folder.text("run p --all").exits(0).says("2 tests, 3 s");
        folder.judge("three.sh", "echo 3", "p").results("score", "30.0");
    }
}

#[test]
fn a_kattis_grader_gives_each_group_its_verdict_and_score() {
    let folder = Folder::new();
    folder.files(
        "p",
        &[
            ("problem.yaml", "type: scoring\nlimits: {time_limit: 1}"),
            ("data/testdata.yaml", "grading: custom\non_reject: continue\nrange: 0 60\ngrader_flags: 1"),
            ("data/secret/a/testdata.yaml", "grader_flags: 30"),
            ("graders/g.sh", r#"sum=0; while read verdict score; do sum=$((sum + ${score%.*})); done; echo AC $((sum * $1))"#),
            ("data/secret/a/1.in", "1 2"), ("data/secret/a/1.ans", "3"),
            ("data/secret/a/2.in", "2 2"), ("data/secret/a/2.ans", "4"),
            ("submissions/accepted/a.sh", SUM_SH),
            ("submissions/partially_accepted/b.sh", "echo 4"),
        ],
    );
    folder.run("run p --all").exits(0).results("score", "60.0 30.0");
    folder.file("p/graders/g.sh", "echo fine");
    folder.run("run p").gets("JE").says("the grader printed `fine`");
}
