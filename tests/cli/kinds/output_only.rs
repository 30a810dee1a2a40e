use crate::harness::Folder;
use crate::zips::zip;

pub fn three_tests() -> Folder {
    let folder = Folder::new();
    folder.file("p/problem.toml", "task = 'output-only'");
    for test in 1..=3 {
        folder.test(&format!("p/tests/0{test}"), "x\n", format!("{test}\n"));
    }
    folder
}

#[test]
fn outputs_are_named_as_answers_may_be_and_an_absent_one_earns_nothing() {
    let folder = three_tests();
    folder.file("mine/output_1.txt", "1\r\n").file("mine/deep/02.ANS", "5\n");
    folder.run("run p -s mine").cases("verdict", "AC WA WA").says("no output was handed in");
    folder.file("mine.zip", zip(&[("1.out", "1"), ("2.out", "2"), ("3.out", "3")]));
    folder.run("run p -s mine.zip").exits(0).gets("AC").results("language", "outputs");
    folder.file("mine/1.out", "7");
    folder.run("run p -s mine").gets("JE").says("may be the output; keep one");
    folder.file("solve.sh", "echo 2").run("run p -s solve.sh").cases("verdict", "WA AC WA");
}

#[test]
fn a_class_hands_in_outputs_and_a_program_is_not_run() {
    let folder = three_tests();
    folder.file("class/ann/p.zip", zip(&[("1.out", "1"), ("2.out", "2"), ("3.out", "3")]));
    folder.file("class/bob/1.out", "1").file("class/bob/make.sh", "echo 2");
    folder.file("class/cy/1.out", "1").file("class/dee/p.sh", "echo 1");
    let ran = folder.run("grade class --problems p --points 3 --report-dir g");
    ran.results("score", "3.0 1.0 1.0 null").says("its problem takes only outputs");
    ran.never_says("the same source");
    std::fs::remove_dir_all(folder.path("class")).unwrap();
    folder.run("regrade g").results("score", "3.0 1.0 1.0 null");
}

#[test]
fn a_search_for_inputs_makes_no_sense() {
    let folder = three_tests();
    folder.file("p/solve.sh", "echo 1").file("p/input.spec", "n: 1..9").file("a.sh", "echo 2");
    for line in ["stress p -s a.sh", "strengthen p"] {
        folder.text(line).exits(2).says("output-only");
    }
}

#[test]
fn each_output_is_a_subtask_where_there_are_no_groups() {
    let folder = three_tests();
    for author in ["ann", "bob"] {
        folder
            .file(format!("runs/{author}1/1.out"), "1")
            .file(format!("runs/{author}2/2.out"), "2");
    }
    let rows = "ann,p,1,ann1\nann,p,2,ann2\nbob,p,1,bob1\nbob,p,2,bob2\n";
    folder.file("log.csv", format!("author,problem,time,file\n{rows}"));
    let flags = "--problems p --points 3 --log log.csv --attempt subtasks --report-dir g";
    let ran = folder.run(&format!("grade runs {flags}"));
    ran.results("score", "2.0 2.0");
    assert_eq!(crate::harness::joined(&ran.json["problems"][0]["suspect_tests"], "test"), "03");
    assert!(folder.read("g/feedback/ann.txt").contains("best of each subtask from attempts 1 + 2"));
}
