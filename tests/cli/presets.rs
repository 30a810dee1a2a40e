//! Building and judging as the contest's own judge does.

use serde_json::json;

use crate::harness::{Folder, c};
use crate::judges::{lemon, polygon};

/// Prints the macros that it was built with.
fn macros() -> String {
    let print = |name: &str| format!("\n#ifdef {name}\nputs(\"{name}\");\n#endif\n");
    c(&["ONLINE_JUDGE", "EVAL"].map(print).concat())
}

#[test]
fn each_preset_has_its_judges_macros_and_comparison() {
    needs!("gcc");
    for (preset, defined, verdicts) in [
        ("icpc", "", "AC AC AC"),
        ("cms", "EVAL", "WA WA AC"),
        ("codeforces", "ONLINE_JUDGE", "WA AC AC"),
        ("lemon", "", "WA WA AC"),
        ("hydro", "", "WA WA WA"),
    ] {
        let folder = Folder::new();
        let flag = format!("--preset {preset}");
        folder.test("m/1", "", defined).judge("m.c", &macros(), &format!("m {flag}")).gets("AC");
        for (name, output) in [("1", "A b"), ("2", "a\nb"), ("3", "a  b")] {
            folder.test(&format!("p/{name}"), output, "a b\n");
        }
        folder.run(&format!("run p {flag} -- cat")).cases("verdict", verdicts);
    }
}

#[test]
fn noi_names_the_files_after_each_problem_and_leaves_stdin_empty() {
    let folder = Folder::new();
    folder.test("day1/sum/1", "7\n", "7\n").test("day2/sum/1", "8\n", "8\n");
    folder.judge("a.sh", "cat sum.in > sum.out", "--preset noi").gets("AC AC");
    folder.judge("b.sh", "cat > sum.out", "--preset noi").gets("WA WA");
    folder.run("run -s b.sh --output-file {problem}.out").gets("AC AC");
}

#[test]
fn any_other_key_beats_the_preset_wherever_it_stands() {
    let folder = Folder::new();
    folder.test("p/1", "a\nb\n", "a b\n").file("a.sh", "cat p.in > p.out");
    folder.run("run p -s a.sh --preset noi").gets("WA");
    folder.file("config.toml", "[defaults]\ncompare = 'tokens'");
    folder.run("run p -s a.sh --preset noi").gets("AC");
    folder.file("p/problem.toml", "preset = 'ioi'").text("run p -s a.sh").exits(2).says("`noi`");
}

#[test]
fn a_cms_task_defines_eval() {
    needs!("gcc");
    let guarded = "\n#ifdef EVAL\nfreopen(\"output.txt\", \"w\", stdout);\n#endif\nputs(\"3\");";
    Folder::new()
        .file("sum/task.yaml", "name: sum\nn_input: 1")
        .file("sum/input/input0.txt", "1 2\n")
        .file("sum/output/output0.txt", "3\n")
        .file("sum/sol/soluzione.c", c(guarded))
        .run("run sum")
        .gets("AC");
}

#[test]
fn a_lemon_task_has_no_macro_and_the_standard_that_it_states() {
    needs!("g++");
    let settings = json!({"compilerConfiguration": {"g++": "C++14 O2", "gcc": "default"}});
    let source = "#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE\n\
                  if (__cplusplus == 201402) puts(\"1.5 2\");\n#endif\n}";
    let folder = lemon::contest(settings, &[""]);
    folder.judge("mine.cpp", source, "data/a").gets("AC");
    folder.run("run data/a -s mine.cpp --std c++17").gets("WA");
}

#[test]
fn a_kattis_solution_may_be_in_cpp23() {
    needs!("g++");
    let source = "#include <string>\n#include <cstdio>\n\
                  int main() { std::puts(std::string(\"abc\").contains(\"b\") ? \"3\" : \"0\"); }";
    Folder::new()
        .file("problem.yaml", "limits: {time_limit: 2}")
        .file("data/secret/1.in", "")
        .file("data/secret/1.ans", "3\n")
        .file("submissions/accepted/a.cpp", source)
        .run("run")
        .gets("AC")
        .finds("");
}

#[test]
fn a_polygon_solution_is_built_under_the_standard_of_its_type() {
    needs!("g++");
    let source = "#include <cstdio>\nint main() { std::printf(\"%ld\", __cplusplus); }";
    let folder = polygon::package();
    let xml = folder.read("problem.xml").replace(r#"sum.sh""#, r#"sum.cpp" type="cpp.g++17""#);
    folder.file("problem.xml", xml).file("solutions/sum.cpp", source).file("tests/01.a", "201703");
    folder.run("run --test 01").gets("AC");
}
