use std::io::Write;
use std::process::Stdio;

use crate::harness::Folder;

const COUNT_SH: &str = "read n; echo $n";

fn arrays() -> Folder {
    let folder = Folder::new();
    folder.test("tests/1", "3\n5 17 8\n", "3\n").test("tests/2", "5\n9 2 100 1 2\n", "5\n");
    folder.test("tests/3", "2\n6 44\n", "2\n").file("count.sh", COUNT_SH);
    folder
}

#[test]
fn infer_prints_a_spec_and_writes_nothing() {
    let folder = arrays();
    let before = folder.snapshot("");
    folder.text("infer").exits(0).says("# Inferred from 3 tests").says("a[n]: 1..100");
    folder.text("infer --exact").says("n: 2..5");
    assert_eq!(folder.snapshot(""), before);
}

#[test]
fn a_written_spec_validates_the_tests_makes_more_and_is_never_replaced() {
    let folder = arrays();
    folder.text("infer --write").exits(0).says("wrote input.spec");
    folder.also_run("generate").run("verify").exits(0).never_says("invalid-input");
    folder.file("input.spec", "# mine\nn: 1..9\n").text("infer --write").exits(1).says("was kept");
    assert!(folder.read("input.spec").starts_with("# mine"));
}

#[test]
fn the_test_that_fits_nothing_is_named() {
    let folder = arrays();
    folder.test("tests/4", "4\n1 2\n", "4\n").test("tests/5", "1\n7\n", "1\n");
    folder.text("infer").exits(2).says("tests/4.in:2").says("that 4 other tests share");
}

#[test]
fn the_commands_that_need_a_spec_name_infer_and_init_shows_it() {
    let folder = arrays();
    folder.text("generate").exits(2).says("gradebench infer --write");
    folder.file("other.sh", COUNT_SH);
    folder
        .text("stress -s other.sh --reference count.sh --iterations 20")
        .exits(0)
        .says("gradebench infer --write");
    folder.text("init").exits(0).says("a[n]: 1..100").says("gradebench infer --write");
    assert!(!folder.path("input.spec").exists());
}

#[test]
fn validate_exits_as_a_kattis_validator_does() {
    let folder = Folder::new();
    folder.file("good.spec", "n: 1..9\n").file("bad.spec", "n: 1..m\n");
    let validate = |line: &str, input: &str| {
        let mut command = folder.command(&format!("validate {line}"));
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        // With a bad spec it may be gone already.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(validate("good.spec", "9\n"), (42, String::new()));
    assert_eq!(validate("good.spec", "10\n"), (43, "1:1: n = 10 is above 9\n".to_owned()));
    assert_eq!(["5\n", "6\n"].map(|n| validate("good.spec --where 'n < 6'", n).0), [42, 43]);
    let (code, said) = validate("bad.spec", "1\n");
    assert!(code == 2 && said.contains("bad.spec:1"), "{said}");
}

#[test]
fn the_spec_is_tried_against_the_validators() {
    let folder = arrays();
    folder.file("problem.toml", "validator = \"check.sh\"\n");
    folder.file("check.sh", "read n; [ $n -ge 2 ] && exit 42; exit 43");
    folder.text("infer").exits(0).says("accept 60 of 60 inputs").says("n: 2..5");
    folder.file("check.sh", "read n; [ $n != 4 ] && exit 42; echo four >&2; exit 43");
    folder.text("infer").exits(0).says("a validator rejects").never_says("60 of 60");
}
