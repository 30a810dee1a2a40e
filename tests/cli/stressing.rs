use crate::harness::{Folder, Ran, c};

const ARRAY: &str = "n: 1..1000\na[n]: -1000..1000\n";
const SUM: &str = "read n; read line; total=0; for x in $line; do total=$((total + x)); done";

/// The solution sums an array as the reference does, and then does `mischief`.
fn bench(mischief: &str) -> Folder {
    let folder = Folder::new();
    folder
        .file("input.spec", ARRAY)
        .file("brute.sh", format!("{SUM}; echo $total"))
        .file("mine.sh", format!("{SUM}; {mischief}; echo $total"));
    folder
}

fn found(ran: &Ran) -> [String; 3] {
    ["input", "expected", "actual"]
        .map(|field| ran.json["stress"][field].as_str().unwrap_or("null").to_owned())
}

#[test]
fn two_programs_and_a_spec_are_enough_to_find_and_shrink_a_failure() {
    let folder = bench("test $n -ge 3 && total=$((total + 1))");
    let ran = folder.run("stress . -s mine.sh");
    assert_eq!(found(ran.gets("WA").exits(1)), ["3\n0 0 0\n", "0\n", "1\n"]);
    let shown = folder.text("stress . -s mine.sh");
    shown
        .says("  input     3\n            0 0 0\n")
        .says("  expected  0\n  got       1\n")
        .says("gradebench stress . --seed 1 -s mine.sh");
}

#[test]
fn a_correct_solution_passes_the_count_of_inputs_asked_for() {
    let ran = bench(":").run("stress . -s mine.sh --iterations 40");
    assert_eq!(
        (found(ran.gets("AC").exits(0)), &ran.json["stress"]["iterations"]),
        (["null"; 3].map(String::from), &40.into())
    );
    bench(":").text("stress . -s mine.sh --duration 300ms").says("no failure on").exits(0);
}

#[test]
fn a_failure_is_shrunk_only_while_it_fails_the_same_way() {
    // Below four values the crash is gone, but a wrong answer is there to be mistaken for it.
    let folder = bench("test $n -ge 4 && exit 1; test \"$line\" = '0 0 0' && total=7");
    folder.file("input.spec", "n: 3..50\na[n]: 0..1000000\n");
    folder.file("gen.sh", "echo 6; echo 1 2 3 4 5 6");
    let crash = folder.run("stress . -s mine.sh --generator gen.sh");
    assert_eq!(found(crash.gets("RE"))[0], "4\n0 0 0 0\n");
    assert_eq!(
        found(
            bench("test $n -ge 2 && while :; do :; done")
                .run("stress . -s mine.sh -t 0.1")
                .gets("TLE")
        )[0],
        "2\n0 0\n"
    );
}

#[test]
fn the_same_seed_finds_the_same_failure_at_any_j() {
    let folder = bench("test $((total % 23)) = 7 && total=0");
    let first = folder.run("stress . -s mine.sh --seed 5 -j 1");
    let again = folder.run("stress . -s mine.sh --seed 5 -j 8");
    assert_eq!(
        (found(first.exits(1)), &first.json["stress"]["iterations"]),
        (found(&again), &again.json["stress"]["iterations"])
    );
}

#[test]
fn with_only_a_generator_the_smallest_failure_is_kept_and_its_seed_replays_it() {
    let folder = bench("test $n -ge 5 && total=0");
    folder.file("gen.sh", "n=$((30 - $1 % 30)); echo $n; seq -s ' ' $n");
    assert_eq!(
        found(&folder.run("stress . -s mine.sh --generator gen.sh"))[0].split_whitespace().count(),
        6
    );
    std::fs::remove_file(folder.path("input.spec")).unwrap();
    let ran = folder.run("stress . -s mine.sh --generator gen.sh");
    assert_eq!(
        (found(&ran)[0].as_str(), &ran.json["stress"]["seed"]),
        ("5\n1 2 3 4 5\n", &25.into())
    );
    let replay = ran.json["results"][0]["cases"][0]["detail"]["command"].as_str().unwrap();
    assert_eq!(
        folder.run(replay.strip_prefix("gradebench ").unwrap()).json["stress"]["iterations"],
        1
    );
}

#[test]
fn a_saved_failure_is_a_test_and_overwrites_nothing() {
    let folder = bench("total=x");
    folder
        .test("tests/stress-1", "1\n5\n", "5\n")
        .text("stress . -s mine.sh --save tests")
        .says("wrote tests/stress-2.in")
        .exits(1);
    assert_eq!(folder.read("tests/stress-1.in"), "1\n5\n");
    folder.run("run -s brute.sh").cases("verdict", "AC AC");
}

#[test]
fn the_problems_checker_judges() {
    let folder = bench("total=$total.0001");
    folder.run("stress . -s mine.sh --iterations 20").gets("WA");
    folder
        .file("problem.toml", "checker = 'rcmp4'")
        .run("stress . -s mine.sh --iterations 20")
        .gets("AC");
}

#[test]
fn a_failing_generator_is_not_held_against_the_solution() {
    let table = [
        ("gen.sh", "exit 1", "the generator gen.sh 1 exited with code 1"),
        ("gen.sh", "echo 0; echo", "a generated input is not valid on line 1"),
    ];
    for (name, source, message) in table {
        let folder = bench(":");
        let ran = folder
            .file("gen.sh", "echo 1; echo 1")
            .file(name, source)
            .run("stress . -s mine.sh --generator gen.sh");
        assert_eq!(found(ran.says(message).gets("SK").exits(1))[0], "null");
    }
}

#[test]
fn what_is_lacking_is_asked_for() {
    let folder = Folder::new();
    folder
        .file("mine.sh", "")
        .text("stress . -s mine.sh")
        .exits(2)
        .says("pass one with --reference");
    folder.file("brute.sh", "").text("stress . -s mine.sh").exits(2).says("or pass --generator");
}

#[test]
fn a_failing_reference_is_a_find_that_is_shrunk_and_not_saved() {
    let folder = bench(":");
    folder
        .file("brute.sh", format!("{SUM}; test $n -ge 4 && echo oops >&2 && exit 3; echo $total"));
    let ran = folder.run("stress . -s mine.sh --save tests");
    ran.gets("SK RE").says("the reference got RE").says("oops").says("-s mine.sh").exits(1);
    assert_eq!(found(&ran), ["4\n0 0 0 0\n", "null", ""]);
    assert!(!folder.path("tests").exists());
}

#[test]
fn an_overflow_that_needs_a_long_input_is_found_and_a_clean_run_says_how_large_it_went() {
    needs!("gcc");
    let sum = |total: &str| {
        c(&format!(
            r#"int n, x; {total} sum = 0; scanf("%d", &n); while (n--) scanf("%d", &x), sum += x; printf("%lld\n", (long long) sum);"#
        ))
    };
    let folder = Folder::new();
    folder.file("input.spec", "n: 1..2000\na[n]: 1..10^7\n").file("long.c", sum("long long"));
    folder.file("int.c", sum("int")).file("again.c", sum("unsigned long long"));
    let ran = folder.run("stress . -s int.c --reference long.c --iterations 2000");
    let count: usize = found(ran.gets("WA"))[0].lines().next().unwrap().parse().unwrap();
    assert!((215..500).contains(&count), "{count}");
    folder.text("stress . -s again.c --reference long.c --iterations 64").says("up to n = 2000");
}

#[test]
fn a_brute_force_is_excused_from_the_large_inputs() {
    let folder = bench(":");
    folder.file("input.spec", "n: 1..300\na[n]: 1..9\n");
    folder.file("brute.sh", format!("{SUM}; test $n -ge 200 && while :; do :; done; echo $total"));
    let ran = folder.run("stress . -s mine.sh --iterations 64 -t 0.3");
    ran.gets("AC").finds("not-checked").says("the largest inputs were left out").exits(0);
}

#[test]
fn set_narrows_the_search_and_the_shrinking_and_is_replayed() {
    let folder = bench("total=x");
    let ran = folder.run("stress . -s mine.sh --set n=3..max --set a=7..9");
    assert_eq!(found(ran.says("--set 'n=3..max'"))[0], "3\n7 7 7\n");
    folder.text("stress . -s mine.sh --set m=1").exits(2).says("no such variable");
    folder.text("stress . -s mine.sh --set n").exits(2).says("as in n=1..10");
    folder.text("stress . -s mine.sh --set n=1 --generator brute.sh").exits(2).says("cannot steer");
}

#[test]
fn a_generator_that_repeats_itself_is_pointed_out() {
    let (folder, line) = (bench(":"), "stress . -s mine.sh --generator gen.sh --iterations 30");
    let ran = folder.file("gen.sh", "echo 1; echo 5").run(line);
    ran.finds("repeated-input").says("30 inputs (1 distinct)").exits(0);
    let ran = folder.file("gen.sh", "echo 1; echo $1").run(line);
    assert_eq!(ran.finds("").json["stress"]["distinct"], 30);
}

#[test]
fn a_tle_is_not_shrunk_to_the_edge_of_the_limit() {
    needs!("gcc");
    let folder = Folder::new();
    let slow = "#include <stdio.h>\n#include <time.h>\n\
                int main() { long ms; scanf(\"%ld\", &ms); while (clock() < ms * 1000); puts(\"0\"); }";
    folder.file("input.spec", "ms: 1..1000").file("slow.c", slow).file("zero.sh", "echo 0");
    folder.file("gen.sh", "echo 900");
    let ran = folder.run("stress -s slow.c --reference zero.sh -t 0.1 --generator gen.sh");
    let shrunk: u32 =
        ran.gets("TLE").json["stress"]["input"].as_str().unwrap().trim().parse().unwrap();
    assert!((190..900).contains(&shrunk), "{shrunk}");
}

#[test]
fn a_source_among_the_paths_is_the_solution() {
    let folder = bench("test $n -ge 3 && total=$((total + 1))");
    folder.run("stress mine.sh --reference brute.sh").gets("WA").exits(1);
    for line in ["stress .", "stress mine.sh brute.sh"] {
        folder.text(line).exits(2).says("name one solution to try");
    }
}
