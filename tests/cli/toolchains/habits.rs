//! Habits from Windows, and files that are called anything at all.

use super::{THREE_C, course};
use crate::harness::Folder;

#[test]
fn a_capital_c_is_cpp_unless_only_c_builds_it() {
    needs!("gcc", "g++");
    let folder = course();
    folder
        .file("class/a/SUM.C", format!("{THREE_C}void *any; int *number(void) {{ return any; }}"));
    folder.file("class/b/sum.C", format!("{THREE_C}class Unused {{}};"));
    folder
        .file("class/c/MAIN.CPP", "int three(); int main() { __builtin_printf(\"%d\", three()); }");
    folder.file("class/c/THREE.CPP", "int three() { return 3; }");
    folder.run("grade class").gets("AC AC AC").results("language", "c cpp cpp");
}

#[test]
fn a_header_is_found_in_any_letter_case_and_with_either_slash() {
    needs!("gcc");
    let folder = course();
    let main = "int main(void) { printf(\"%d\", three()); }";
    let header = "#pragma once\n#include <stdio.h>\nint three(void) { return 3; }";
    folder
        .file("class/a/sum.c", format!("#include \"adder.h\"\n#include \"ADDER.H\"\n{main}"))
        .file("class/a/Adder.h", header);
    folder
        .file("class/b/sum.c", format!("#include \"lib\\adder.h\"\n{main}"))
        .file("class/b/Lib/adder.h", header);
    folder.file("class/c/sum.c", format!("#include <Stdio.h>\n#include <sys\\types.h>\n{THREE_C}"));
    folder.run("grade class").gets("AC AC AC");
    folder.run("run problems -s class/a/sum.c -s class/b/sum.c -s class/b").gets("AC AC AC");
    folder.run("run problems -s class/c/sum.c --std c99").gets("CE");
}

#[test]
fn a_files_name_alone_never_fails_it() {
    needs!("gcc", "python3", "fpc", "go");
    let folder = course();
    let go = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }";
    let sources = [
        ("@sum.c", THREE_C),
        ("-sum.pas", "begin writeln(3) end."),
        ("math.pas", "uses Math; begin writeln(max(1, 3)) end."),
        ("_sum.go", go),
        ("sum_test.go", go),
        ("token.py", "import dataclasses\nprint(3)"),
        ("fractions.py", "from fractions import Fraction\nprint(Fraction(6, 2))"),
    ];
    for (author, (name, source)) in sources.iter().enumerate() {
        folder.file(format!("class/s{author}/{name}"), source);
    }
    folder
        .file("class/t/main.py", "import token\nprint(token.N)")
        .file("class/t/token.py", "N = 3");
    folder.run("grade class -t 10").gets(&["AC"; 8].join(" "));
}

#[test]
fn a_java_file_gets_a_name_that_a_class_could_have() {
    needs!("javac");
    // From Java 25 on, a source with no class takes its file's name for one.
    let source = "class A { public static void main(String[] a) { String file = new Error().getStackTrace()[0].getFileName(); System.out.println(file.matches(\"[a-z_]+.java\") ? 3 : 0); } }";
    Folder::with_sum().judge("two-sum.java", source, "-t 10").gets("AC");
}

#[test]
fn delphi_has_its_own_integers_and_its_own_words() {
    needs!("fpc");
    let folder = Folder::with_sum();
    let size = "begin writeln(sizeof(integer) - 1) end.";
    folder
        .file("a.dpr", size)
        .file("b.pas", format!("{{$APPTYPE CONSOLE}} {size}"))
        .file("c.pas", size);
    folder.file("d.pas", "function f: longint; begin Result := 3 end; begin writeln(f) end.");
    let ran = folder.run("run -s a.dpr -s b.pas -s c.pas -s d.pas");
    ran.gets("AC AC WA AC").results("standard", "delphi delphi fpc delphi");
}

#[test]
fn a_compile_error_from_windows_gets_its_true_cause() {
    needs!("gcc", "g++");
    let folder = Folder::with_sum();
    for (name, source, cause) in [
        ("a.c", "#include <conio.h>", "`conio.h` is from Windows"),
        ("b.c", "int main(void) { char s[] = \"\"; strrev(s); }", "`strrev` is from Windows"),
        ("c.cpp", "int main() { scanf_s(\"\"); }", "`scanf_s` is from Windows"),
        (
            "d.cpp",
            "#include <unistd.h>\nint link[9];\nint main() {}",
            "`link` is the name of a POSIX",
        ),
        ("e.c", "#include \"absent.h\"", "absent.h is not installed"),
    ] {
        let ran = folder.judge(name, source, "--std gnu17,gnu++20");
        ran.gets("CE")
            .says(cause)
            .never_says("sandbox may")
            .never_says("sandbox hides")
            .never_says(".o:");
    }
}

#[test]
#[cfg(target_arch = "x86_64")]
fn global_arrays_too_large_to_link_get_a_short_message() {
    needs!("gcc");
    let source =
        "volatile char a[3000000000], b[3000000000];\nint main(void) { return a[1] + b[1]; }";
    let ran = Folder::with_sum().judge("a.c", source, "");
    ran.gets("CE").says("its global arrays take more than 2 GB").never_says("relocation");
}

#[test]
fn a_windows_format_is_a_hint_and_only_where_it_is_compiled() {
    needs!("gcc");
    let folder = Folder::new();
    let source = |format: &str| {
        format!(
            "#include <stdio.h>\n/* %I64d */\n#ifdef _WIN32\n#define F \"%I64d\"\n#endif\nint main(void) {{ printf(\"{format}\", 1LL << 40); }}"
        )
    };
    folder
        .file("tests/1.in", "1\n")
        .file("a.sh", "# C would need %I64d\necho 1")
        .file("b.c", source("%lld"));
    folder.run("answers -s a.sh").exits(0).finds("");
    folder.run("run -s b.c").gets("WA").never_says("only Windows");
    folder.run("answers -s b.c --force").exits(0).finds("");
    folder.judge("c.c", &source("%I64d"), "").gets("WA").says("only Windows knows");
    folder.file("tests/2.in", "2\n").run("answers -s c.c").says("only Windows knows").exits(2);
}
