use crate::harness::{Folder, SUM_C, SUM_SH, c};

#[test]
fn recursion_may_use_the_whole_memory_limit() {
    needs!("gcc");
    let source = "#include <stdio.h>\n\
        int dive(int depth) { volatile char frame[1000]; frame[0] = 1; return depth ? dive(depth - 1) * frame[0] : 3; }\n\
        int main(void) { printf(\"%d\", dive(100000)); }";
    Folder::with_sum().judge("deep.c", source, "-t 20 -m 256").gets("AC");
    Folder::with_sum().judge("deep.c", source, "-t 20 -m 32").gets("MLE");
}

#[test]
fn memory_is_the_programs_own_peak() {
    needs!("gcc");
    let folder = Folder::with_sum();
    let peak =
        folder.judge("some.c", &c("touch(50); puts(\"3\");"), "").gets("AC").figure("memory_kib");
    assert!((50.0..60.0).contains(&(peak / 1024.0)), "{peak}");
    folder.judge("much.c", &c("touch(70); puts(\"3\");"), "-m 64").gets("MLE");
    folder
        .judge(
            "untouched.c",
            &c("static volatile char big[1 << 30]; big[5] = 3; printf(\"%d\", big[5]);"),
            "-m 64",
        )
        .gets("AC");
}

#[test]
fn a_grader_that_holds_much_memory_does_not_add_it_to_a_tiny_program() {
    needs!("gcc");
    let folder = Folder::with_sum();
    // The build holds the whole of this header in the main process.
    folder.file("bulk.h", format!("/*{}*/", " ".repeat(8 << 20)));
    let peak = folder
        .judge("tiny.c", &format!("#include \"bulk.h\"\n{SUM_C}"), "-m 2 --no-cache")
        .gets("AC")
        .figure("memory_kib");
    assert!((20.0..2048.0).contains(&peak), "{peak}");
}

#[test]
fn the_page_cache_is_not_the_programs_memory_and_a_large_output_is_fine() {
    needs!("gcc");
    let text = "123456789\n".repeat(10 << 20);
    let folder = Folder::new();
    folder
        .test("1", &text, &text)
        .judge(
            "copy.c",
            &c("char b[65536]; for (long n; (n = read(0, b, sizeof b)) > 0;) write(1, b, n);"),
            "-t 20 -m 16",
        )
        .gets("AC");
}

#[test]
fn a_refused_allocation_is_mle() {
    needs!("g++");
    let source = "#include <vector>\n#include <cstdio>\nint main() { std::vector<char> v(1ULL << 46); std::puts(v.data()); }";
    Folder::with_sum().judge("greedy.cpp", source, "").gets("MLE");
}

#[test]
fn a_sleeper_is_tle_by_the_wall_clock() {
    Folder::with_sum()
        .judge("nap.sh", "sleep 30", "-t 100ms")
        .gets("TLE")
        .says("wall-clock limit of 1.2 s")
        .cases("rerun", "true");
}

#[test]
fn cpu_time_covers_child_processes() {
    Folder::with_sum()
        .judge("spin.sh", "(while :; do :; done) & sleep 30", "-t 0.3")
        .gets("TLE")
        .says("of CPU time, over the limit");
}

#[test]
fn endless_output_is_ole_even_if_the_signal_is_ignored() {
    needs!("gcc");
    let folder = Folder::with_sum();
    folder.judge("yes.sh", "yes", "--output-limit 1MB -t 20").gets("OLE");
    let deaf = c("signal(SIGXFSZ, SIG_IGN); for (;;) puts(\"3\");");
    assert!(
        folder.judge("deaf.c", &deaf, "--output-limit 1MB -t 20").gets("OLE").figure("cpu_ms")
            < 10_000.0
    );
}

#[test]
fn the_output_limit_is_never_below_twice_the_answer() {
    let text = "x".repeat(5000);
    Folder::new().test("1", &text, &text).run("run --output-limit 1KB -- cat").gets("AC");
}

#[test]
fn stderr_never_counts_against_a_program() {
    Folder::with_sum()
        .judge("noisy.sh", "head -c 3000000 /dev/zero >&2; echo 3", "--output-limit 1MB")
        .gets("AC");
}

#[test]
fn a_crash_is_told_in_words_with_the_end_of_stderr() {
    let folder = Folder::with_sum();
    folder
        .judge("segv.sh", "echo 3; seq 9999 >&2; kill -SEGV $$", "")
        .gets("RE")
        .says("SIGSEGV (segmentation fault")
        .says("9998\\n9999");
    folder.judge("code.sh", "echo 3; exit 137", "").gets("RE").says("exited with code 137");
    folder.judge("kill.sh", "kill -KILL $$", "").gets("RE").cases("rerun", "true");
}

#[test]
fn each_run_starts_in_an_empty_folder() {
    let folder = Folder::new();
    folder.test("1", "", "0").test("2", "", "0").test("3", "", "0");
    let messy = "ls -A | wc -l; mkdir -p $(printf 'deep/%.0s' $(seq 300)); mkdir -m 0 shut; ln -s / link; touch .hidden";
    for flags in ["-j 1", "-j 1 --sandbox off"] {
        folder.judge("messy.sh", messy, flags).cases("verdict", "AC AC AC");
    }
}

#[test]
fn named_files_stand_in_for_the_streams() {
    let folder = Folder::with_sum();
    let named = "--input-file a.txt --output-file b.txt";
    folder
        .judge("files.sh", "read a b < a.txt; echo noise; echo $((a + b)) > b.txt", named)
        .gets("AC");
    folder
        .judge("streams.sh", SUM_SH, named)
        .gets("WA")
        .says("did not write b.txt, but printed to stdout");
    let answer = folder.path("tests/1.out");
    folder.judge("cheat.sh", &format!("ln -s {} b.txt", answer.display()), named).gets("WA");
    folder.text(&format!("run {named} -- cat")).exits(2).says("pass the program with -s");
    folder.text("run --input-file ../x -- cat").exits(2).says("not a plain file name");
}

#[test]
fn a_forgotten_freopen_gets_the_flag_that_fixes_it() {
    needs!("gcc");
    let source = c(
        r#"int a = 0, b = 0; freopen("in.txt", "r", stdin); scanf("%d %d", &a, &b); printf("%d", a + b);"#,
    );
    let folder = Folder::with_sum();
    folder
        .judge("old.c", &source, "")
        .gets("WA")
        .says("it reads the file in.txt: pass --input-file in.txt");
    folder.judge("old.c", &source, "--input-file in.txt").gets("AC");
    folder
        .judge("wrong.c", &c("// freopen(\"in.txt\", \"r\", stdin);\nputs(\"4\");"), "")
        .gets("WA")
        .never_says("--input-file");
}

#[test]
fn a_command_runs_as_given_in_the_current_folder() {
    let folder = Folder::with_sum().with_variable("THREE", "3");
    folder.script("say", "#!/bin/sh\ntest -f say && test \"$1\" = 'a *' && echo $THREE");
    let ran = folder.run("run -- ./say 'a *'");
    ran.gets("AC").says("not confined");
    assert_eq!(ran.json["sandbox"], serde_json::json!([]));
    folder.run("run -- no-such-program").gets("JE").exits(1);
    folder.text("run --sandbox require -- ./say").exits(2);
}

#[test]
fn the_built_in_solver_runs_alone_and_as_a_solution() {
    let folder = Folder::new();
    folder.test("1", "1\r\n3 3\r\n#S#\r\n#.#\r\n#E#\r\n", "3 3 3").test(
        "2",
        "1\n3 3\n#S#\n###\n#E#\n",
        "",
    );
    folder
        .run("run -s builtin:poj3083")
        .cases("verdict", "AC RE")
        .says("line 5: E cannot be reached");
    let solved = folder
        .command("solve poj3083")
        .stdin(std::fs::File::open(folder.path("1.in")).unwrap())
        .output()
        .unwrap();
    assert_eq!(solved.stdout, b"3 3 3\n");
    folder.text("run -s builtin:poj1").exits(2).says("there is: poj3083");
}

#[test]
fn the_shipped_set_is_as_it_promises() {
    let problems = concat!(env!("CARGO_MANIFEST_DIR"), "/problems");
    Folder::new().run(&format!("run '{problems}'")).gets("AC AC AC AC AC AC AC").exits(0);
    needs!("gcc", "g++", "python3");
    Folder::new()
        .run(&format!("verify '{problems}'"))
        .exits(0)
        .never_says("\"warning\"")
        .says("\"TLE\"");
    Folder::new().run(&format!("generate '{problems}' --check")).finds("").exits(0);
}

#[test]
fn a_broken_test_that_was_not_selected_fails_nothing() {
    let folder = Folder::with_sum();
    folder.file("tests/2.out", "2\n");
    folder.judge("a.sh", "echo 3", "--test 1").exits(0);
    folder.judge("a.sh", "echo 3", "").exits(1);
}

#[test]
fn a_source_that_fails_only_another_sources_tests_is_told_so() {
    let folder = Folder::new();
    folder
        .file("p/A.Sum.sh", "echo 3")
        .file("p/A.Sum_input0.txt", "1 2")
        .file("p/A.Sum_output0.txt", "3");
    folder
        .file("p/B.Max.sh", "echo 5")
        .file("p/B.Max_input0.txt", "4 5")
        .file("p/B.Max_output0.txt", "5");
    folder.run("run p -s p/A.Sum.sh").finds("ambiguous-pairing").says("--test 'A.Sum*'");
    folder.run("run p -s p/A.Sum.sh --test 'A.Sum*'").gets("AC").finds("");
}
