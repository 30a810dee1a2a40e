//! Groups that a `where` describes, and the groups that a saved test joins.

use crate::harness::Folder;

const GROUPS: &str = "[[group]]\nname = 'small'\npoints = 30\nwhere = 'n <= 5'
[[group]]\nname = 'even'\npoints = 20\nwhere = 'n % 2 = 0'
[[group]]\nname = 'full'\npoints = 50\n";

/// The task is to repeat a number.
fn subtasks(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..12\n").file("problem.toml", settings);
    folder.file("solutions/accepted/echo.sh", "read n; echo $n");
    folder
}

fn wrong_for(condition: &str) -> String {
    format!("read n; test {condition} && n=0; echo $n")
}

fn numbers(folder: &Folder, group: &str) -> Vec<u32> {
    let mut files = folder.snapshot(&format!("tests/{group}"));
    files.retain(|(name, _)| name.extension().unwrap() == "in");
    let text = |(_, bytes)| String::from_utf8(bytes).unwrap();
    let mut all: Vec<u32> =
        files.into_iter().map(|file| text(file).trim().parse().unwrap()).collect();
    all.sort_unstable();
    all
}

#[test]
fn a_where_fills_its_group_and_validates_it() {
    let folder = subtasks(GROUPS);
    folder.text("run").says("`gradebench generate` writes them");
    folder.also_run("generate").also_run("generate --check").run("verify --strict").exits(0);
    assert_eq!(numbers(&folder, "small"), [1, 2, 3, 4, 5]);
    assert!(numbers(&folder, "even").iter().all(|n| n % 2 == 0));
    assert_eq!(numbers(&folder, "full").last(), Some(&12));
    folder.judge("slow.sh", &wrong_for("$n -gt 5"), "").results("score", "30.0");
    folder.test("tests/small/mine", "6\n", "6\n").text("verify").exits(1);
    folder.text("verify").says("small/mine.in:1").says("group `small` has `n <= 5`");
}

#[test]
fn a_where_steers_the_plans_that_fill_its_group() {
    let plan = "[[generate]]\nname = 'small'\nset = { n = 'max' }";
    let folder = subtasks(&format!("{GROUPS}{plan}"));
    assert_eq!(numbers(folder.also_run("generate"), "small"), [5]);
    folder.text("verify").says("problem.toml:1").says("in group `small`, no test has n = 1");
}

#[test]
fn a_where_that_cannot_be_used_is_an_error_with_its_line() {
    let folder = subtasks(&GROUPS.replace("n % 2", "m % 2"));
    folder.text("generate").exits(2).says("problem.toml:5").says("`where` in group `even`");
    std::fs::remove_file(folder.path("input.spec")).unwrap();
    folder.test("tests/small/1", "1\n", "1\n").text("verify").exits(1).says("needs an input.spec");
}

#[test]
fn a_score_that_is_too_high_names_the_group_that_leaked() {
    let folder = subtasks(&format!("{GROUPS}[solutions]\n'slow.sh' = {{ score = 30 }}"));
    folder.file("solutions/slow.sh", wrong_for("$n -gt 5 -a $((n % 2)) = 1")).also_run("generate");
    folder
        .run("verify")
        .says("got 50 of 100, as the tests of group `even` let it through")
        .exits(1);
}

#[test]
fn a_saved_test_joins_the_groups_that_it_fits() {
    let folder = subtasks(GROUPS);
    for group in ["small", "even", "full"] {
        folder.test(&format!("tests/{group}/1"), "2\n", "2\n");
    }
    folder.file("eight.sh", wrong_for("$n = 8")).text("stress -s eight.sh --save tests").exits(1);
    let all = |folder: &Folder| ["small", "even", "full"].map(|group| numbers(folder, group).len());
    assert_eq!(all(&folder), [1, 2, 2]);
    folder.run("run -s eight.sh").results("score", "30.0");
    folder.run("verify").never_says("ungrouped-test").never_says("duplicate-input");
    folder.text("stress -s eight.sh --save tests/small").says("tests/even/stress-2.in");
    folder.text("stress -s eight.sh --save elsewhere").says("elsewhere/stress-1.in");
    assert_eq!(all(&folder), [1, 3, 3]);
}

#[test]
fn a_test_is_not_put_in_a_group_whose_bounds_are_unknown() {
    let folder = subtasks("[[group]]\nname = 'a'\n[[group]]\nname = 'b'\n");
    folder.test("tests/a/1", "1\n", "1\n").test("tests/b/1", "12\n", "12\n");
    folder.file("five.sh", wrong_for("$n = 5"));
    folder.run("stress -s five.sh --save tests").finds("ungrouped-test").says("tests/stress-1.in");
    folder.run("verify --strict").says("ungrouped-test").exits(1);
    folder.run("stress -s five.sh --save tests/b").finds("").says("tests/b/stress-1.in");

    folder.file("problem.toml", "[[group]]\nname = 'all'\ntests = ['a/*']\n");
    folder.run("stress -s five.sh --save tests").finds("").says("tests/a/stress-1.in");
}

#[test]
fn a_pattern_takes_groups_from_the_tests_names_and_init_only_proposes_it() {
    for names in [
        ["z.in.1a", "z.in.1b", "z.in.2a"],
        ["1-01.in", "1-02.in", "2-01.in"],
        ["abc1a.in", "abc1b.in", "abc2a.in"],
    ] {
        let folder = Folder::new();
        for (name, answer) in names.into_iter().zip(["3", "3", "4"]) {
            folder.file(name, "1").file(name.replace(".in", ".out"), answer);
        }
        let groups =
            |line: &str| folder.run(line).json["results"][0]["groups"].as_array().unwrap().len();
        folder.file("three.sh", "echo 3").text("init").says("2 subtasks");
        assert_eq!(groups("run"), 0);
        let proposed = folder.read("problem.toml").replace("# group_pattern", "group_pattern");
        folder.file("problem.toml", proposed);
        folder.run("run").results("score", "50.0");
    }
}

#[test]
fn a_solution_is_held_to_its_verdicts_by_group() {
    let folder = Folder::new();
    folder.test("1a", "1 2", "3").test("2a", "2 2", "4").file("three.sh", "echo 3");
    let settings = |groups: &str| {
        format!(
            "group_pattern = '(\\d+)[a-z]$'\n[solutions]\n'three.sh' = {{ groups = {{ {groups} }} }}"
        )
    };
    folder.file("problem.toml", settings("1 = 'AC', 2 = 'WA'")).run("run --all").exits(0);
    folder
        .file("problem.toml", settings("2 = 'TLE'"))
        .run("run --all")
        .exits(1)
        .says("expected TLE in group `2`, got WA");
    folder
        .file("problem.toml", settings("3 = 'TLE'"))
        .run("run --all")
        .says("there is no group `3`");
}

#[test]
fn a_folder_for_each_test_is_one_problem_and_helpers_are_no_solutions() {
    let folder = Folder::new();
    for test in ["Test01", "Test02"] {
        folder.file(format!("SUM/{test}/SUM.INP"), "1 2").file(format!("SUM/{test}/SUM.OUT"), "3");
    }
    folder.file("SUM/sum.py", "print(3)").file("SUM/gen.py", "").file("SUM/run_all.sh", "");
    needs!("python3");
    folder.run("run --all").exits(0).gets("AC").cases("verdict", "AC AC");
}
