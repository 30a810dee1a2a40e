//! `standard`, `defines` and `flags`.

use super::{THREE_C, course};
use crate::harness::Folder;

/// `data` is a name in `std` from C++17 on.
const OLD_CPP: &str = "#include <array>\n#include <cstdio>\nusing namespace std;\nint data = 3;\nint main() { printf(\"%d\", data); }";

/// Prints 3 if `condition` holds for the preprocessor.
fn three_if(condition: &str) -> String {
    format!("#if {condition}\n{THREE_C}#else\nint main(void) {{ return 0; }}\n#endif\n")
}

#[test]
fn a_source_that_fails_under_the_usual_standard_is_tried_under_the_others() {
    needs!("gcc", "g++");
    let folder = course();
    folder.file("class/a/sum.cpp", THREE_C).file("class/b/sum.cpp", OLD_CPP);
    folder.file(
        "class/c/sum.cpp",
        format!("auto size = 1uz; static_assert(__cplusplus > 202002);\n{THREE_C}"),
    );
    folder.file(
        "class/d/sum.c",
        format!("{THREE_C}int getline(char *line, int most) {{ return 0; }}"),
    );
    for _fresh_then_cached in 0..2 {
        let ran = folder.run("grade class");
        ran.gets("AC AC AC AC").results("standard", "gnu++20 c++14 gnu++23 c11");
    }
    let ran = folder.text("run problems -s class/b/sum.cpp");
    ran.says("note: class/b/sum.cpp: does not build").says("built as c++14");
}

#[test]
fn a_source_that_no_standard_builds_gets_the_usual_standards_complaint() {
    needs!("g++");
    let source = "static_assert(__cplusplus != 202002, \"usual\");\nstatic_assert(__cplusplus == 202002, \"other\");\nint main() {}";
    Folder::with_sum()
        .judge("a.cpp", source, "")
        .gets("CE")
        .says("failed: usual")
        .never_says("failed: other");
}

#[test]
fn a_stated_standard_is_the_only_one_and_binds_only_its_language() {
    needs!("gcc", "g++");
    let folder = Folder::with_sum();
    folder.file("a.c", three_if("__STDC_VERSION__ == 199901")).file("b.cpp", OLD_CPP);
    folder.run("run -s a.c -s b.cpp --std c++17").gets("WA CE");
    folder.file("problem.toml", "standard = ['C++17', 'c99']");
    folder.run("run -s a.c -s b.cpp --std c++11").gets("AC AC").results("standard", "c99 c++11");
    folder.file("problem.toml", "flags = { cpp = '-std=c++17' }").run("run -s b.cpp").gets("CE");
    folder
        .file("problem.toml", "")
        .file("config.toml", "[languages.cpp]\ncompile = 'g++ -std=c++17 {sources} -o main'");
    folder.run("run -s b.cpp").gets("CE");
    folder.run("run -s b.cpp --std c++14").gets("AC");
}

#[test]
fn defines_take_the_place_of_online_judge() {
    needs!("gcc", "javac", "fpc");
    let folder = Folder::with_sum();
    folder.file("a.c", three_if("defined EVAL && N == 7 && !defined ONLINE_JUDGE"));
    folder.file(
        "b.pas",
        "begin {$ifdef EVAL} {$ifndef ONLINE_JUDGE} writeln(3) {$endif} {$endif} end.",
    );
    folder.file("C.java", r#"class C { public static void main(String[] a) { if (Boolean.getBoolean("EVAL") && !Boolean.getBoolean("ONLINE_JUDGE")) System.out.println(Integer.getInteger("N") - 4); } }"#);
    folder.run("run -s a.c -s b.pas").gets("WA WA");
    folder.run("run -s a.c -s b.pas -s C.java --defines EVAL,N=7 -t 10").gets("AC AC AC");
    folder
        .file("problem.toml", "defines = []")
        .judge("d.c", &three_if("!defined ONLINE_JUDGE"), "")
        .gets("AC");
}

#[test]
fn flags_are_added_for_solutions_but_not_for_the_checker() {
    needs!("gcc");
    let folder = Folder::with_sum();
    folder
        .file("check.c", "int main(int count, char **unused) { return 0; } // any output will do");
    folder.file("problem.toml", "checker = 'check.c'\nprotocol = 'testlib'\nstandard = 'c90'\nflags = { c = '-Wall -Wextra -Werror -pedantic' }");
    folder.file("tidy.c", THREE_C).file("untidy.c", "int main(void) { int unused; return 0; }");
    folder.run("run -s tidy.c -s untidy.c").gets("AC CE").says("unused variable");
    folder.run("run -s untidy.c --flags c=-Wall").gets("AC");
}

#[test]
fn a_flag_that_the_compiler_refuses_is_not_the_programs_fault() {
    needs!("gcc");
    Folder::with_sum().judge("a.c", THREE_C, "--flags c=-fno-such-flag").gets("JE").says("`flags`");
}

#[test]
fn a_mistake_in_a_build_setting_is_named() {
    let folder = Folder::with_sum();
    for (setting, message) in [
        ("standard = 'c++15'", "`c++15` is not a standard"),
        ("standard = ['c++14', 'c++17']", "standards of one language"),
        ("defines = ['-DEVAL']", "with no -D"),
        ("flags = { ccp = '-Wall' }", "did you mean `cpp`?"),
        ("flags = { shell = '-e' }", "is not compiled"),
        ("build = 'cmake'", "make"),
    ] {
        folder
            .file("problem.toml", setting)
            .file("a.sh", "")
            .text("run")
            .says(message)
            .says("problem.toml:1");
    }
    folder.text("run --flags -Wall").exits(2).says("name the language first");
}

#[test]
fn old_c_builds_whether_or_not_the_compiler_has_become_strict() {
    needs!("gcc");
    // As GCC does from version 14 on, this one refuses old C unless it is given -fpermissive.
    let strict = "#!/bin/bash\nstrict='-Werror=implicit-int -Werror=implicit-function-declaration'\n\
                  for word; do shift; [ \"$word\" = -fpermissive ] && strict= || set -- \"$@\" \"$word\"; done\n\
                  exec gcc \"$@\" $strict";
    let folder = Folder::with_sum();
    folder.file("a.c", "#include <stdio.h>\nmain() { char s[9]; gets(s); for (int i = 0; i < 1; i++) printf(\"%d\", abs(-3)); }");
    folder.run("run -s a.c").gets("AC");
    folder.script("../tools/bin/newer-gcc", strict).set_mode("..", 0o755);
    let tool = folder.path("../tools/bin/newer-gcc").canonicalize().unwrap();
    folder.file(
        "config.toml",
        format!("[languages.c]\ncompile = '{} {{sources}} -o main'", tool.display()),
    );
    folder.run("run -s a.c --std gnu17 --config config.toml").gets("AC");
    folder
        .file("config.toml", folder.read("config.toml") + "\noptional_flags = ''")
        .run("run -s a.c --std gnu17 --config config.toml")
        .gets("CE");
}
