//! What `verify` says of tests and checkers that would let a wrong solution through.

use crate::harness::{Folder, joined};

fn with_greatest(n: u32) -> Folder {
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..10^6\n").file("echo.sh", "read n; echo $n");
    folder.test("tests/1", "1\n", "1\n").test("tests/2", format!("{n}\n"), format!("{n}\n"));
    folder
}

#[test]
fn a_gap_in_the_bounds_fails_a_strict_check_and_a_near_miss_does_not() {
    with_greatest(2985).run("verify --strict").says("the highest is 2985").exits(1);
    with_greatest(999_997).run("verify --strict").says("the highest is 999997").exits(0);
}

#[test]
fn allow_makes_a_note_of_a_finding() {
    let folder = with_greatest(2985);
    folder.also_run("verify --strict --allow bound-not-reached");
    let ran = folder.file("problem.toml", "allow = ['bound-not-reached']").run("verify --strict");
    assert!(
        joined(&ran.exits(0).says("the highest is 2985").json["findings"], "severity")
            .contains("note")
    );
    folder
        .file("problem.toml", "\nallow = 'bounds'")
        .text("verify")
        .exits(2)
        .says("problem.toml:2");
}

#[test]
fn answers_that_are_nearly_all_the_same_get_a_remark() {
    let folder = Folder::new();
    for n in 1..=10 {
        folder.test(&format!("tests/{n}"), format!("{n}\n"), if n == 7 { "YES\n" } else { "NO\n" });
    }
    folder.run("verify").says("9 of the 10 tests have the answer `NO`");
    folder.file("tests/1.out", "YES\n").run("verify").never_says("repeated-answer");
}

#[test]
fn a_checker_that_only_counts_the_tokens_is_pointed_out() {
    let folder = Folder::new();
    folder.test("tests/1", "4\n", "4\n2 4 1 3\n").file("a.sh", "echo 4; echo 2 4 1 3");
    folder.file("problem.toml", "checker = 'check.sh'\nprotocol = 'testlib'");
    folder.file("check.sh", "test $(wc -w < $2) = 5");
    let ran = folder.run("verify --strict");
    ran.says("changed to its first token, or to 0, or to -1, or to a huge number").exits(1);
    folder.file("check.sh", "test \"$(tail -n 1 $2 | tr ' ' '\\n' | sort | tr -d '\\n')\" = 1234");
    folder.run("verify --strict").exits(0);
}
