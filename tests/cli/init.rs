use crate::harness::{Folder, SUM_SH};

#[test]
fn an_empty_folder_gets_the_shipped_problem_whole() {
    let folder = Folder::new();
    folder.text("init").exits(0).says("problems/poj3083");
    let shipped = concat!(env!("CARGO_MANIFEST_DIR"), "/problems/poj3083");
    assert_eq!(folder.snapshot("problems/poj3083"), folder.snapshot(shipped));
    folder.text("").exits(0).says("15 tests passed");
    Folder::new().also_run("init new/set").run("run new/set").gets("AC");
}

#[test]
fn a_folder_of_tests_gets_settings_that_change_nothing_and_can_all_be_used() {
    let folder = Folder::new();
    folder
        .test("tests/a/1", "1 2\n", "3\n")
        .test("tests/b/1", "2 2\n", "4\n")
        .file("my \"sum\".sh", SUM_SH);
    folder.text("init").says("wrote problem.toml for 2 tests");
    folder.run("run").cases("test", "a/1 b/1").exits(0);
    let text = folder.read("problem.toml");
    let is_usable = |line: &&str| {
        (line.contains(" = ") || line.contains("[["))
            && !line.contains("checker")
            && !line.contains("_file")
    };
    let uncommented: Vec<&str> =
        text.lines().filter(is_usable).map(|line| line.trim_start_matches("# ")).collect();
    folder
        .file("problem.toml", uncommented.join("\n"))
        .run("run")
        .results("score", "100.0")
        .says("\"name\": \"b\"");
}

#[test]
fn nothing_is_overwritten_and_no_test_is_hidden() {
    let folder = Folder::new();
    folder.file("config.toml", "title = 'mine'").text("init").says("kept config.toml");
    let before = folder.snapshot("");
    folder.text("init").exits(0).says("kept problems/poj3083/problem.toml");
    assert_eq!(
        (folder.snapshot(""), folder.read("config.toml")),
        (before, "title = 'mine'".to_owned())
    );
    Folder::with_sum().test("flat", "", "").text("init").says("skipped problem.toml");
}

#[test]
fn inside_a_set_a_new_folder_gets_the_start_of_one_problem() {
    let folder = Folder::new();
    folder.also_run("init").text("init problems/count").says("solutions/accepted/").exits(0);
    assert_eq!(folder.snapshot("problems/count").len(), 2);
    folder.file("problems/count/solutions/accepted/n.sh", "read n; echo $n");
    folder
        .also_run("generate problems/count --count 2")
        .run("run problems/count")
        .cases("verdict", "AC AC");
}
