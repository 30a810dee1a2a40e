//! The kit for students.

use super::sum;
use crate::harness::{Folder, SUM_SH};

fn names(folder: &Folder, top: &str) -> String {
    let files = folder.snapshot(top).into_iter();
    files.map(|(name, _)| name.display().to_string()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_kit_has_the_public_tests_and_nothing_hidden() {
    let folder = sum("public = ['small/*']\ntime_limit = '3s'\ncompare = 'ending'");
    folder.file("p/input.spec", "a b: 1..9000\n").file("p/editorial.md", "Use a plus sign.");
    folder.also_run("export p kit --to student");
    assert_eq!(
        names(&folder, "kit"),
        "README.md problem.toml statement.md tests/1-1.in tests/1-1.out tests/2-small-1.in tests/2-small-1.out"
    );
    folder.file("mine.sh", format!("echo Two numbers, please; {SUM_SH}"));
    folder.run("run kit -s mine.sh").cases("verdict", "AC AC").finds("").says("\"time_ms\": 3000");
}

#[test]
fn a_kit_has_the_checker_only_when_asked() {
    let folder = sum("checker = 'check.sh'\nprotocol = 'testlib'");
    folder.file("p/check.sh", "exit 0").file("mine.sh", "echo anything");
    folder.text("export p kit --to student").exits(0).says("left out the checker");
    assert!(!names(&folder, "kit").contains("check"));
    assert!(folder.read("kit/README.md").contains("several right outputs"));
    folder.run("run kit -s mine.sh").gets("WA");
    folder
        .also_run("export p full --to student --with-checker")
        .run("run full -s mine.sh")
        .gets("AC");
    folder
        .text("export p other --to student --interactor p/check.sh --public small/1")
        .exits(2)
        .says("--with-checker");
}

#[test]
fn a_kit_has_the_driver_and_the_data_files() {
    needs!("python3");
    let folder = sum("driver = ['driver.py']\nfiles = ['base.txt']\naliases = ['sum']");
    let driver = "from sum import add\nprint(add(*map(int, input().split())) + int(open('base.txt').read()))";
    folder.file("p/driver.py", driver).file("p/base.txt", "0");
    folder
        .file("mine.py", "def add(a, b): return a + b")
        .text("export p kit.zip --to student")
        .exits(2);
    folder
        .also_run("export p kit.zip --to student --with-checker")
        .run("run kit.zip -s mine.py")
        .gets("AC")
        .exits(0);
}

#[test]
fn a_problem_with_no_public_test_has_no_kit() {
    Folder::with_sum()
        .text("export . ../kit --to student")
        .exits(2)
        .says("no test that students may see");
}
