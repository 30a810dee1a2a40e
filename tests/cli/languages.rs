use crate::harness::{Folder, SUM_C, SUM_SH};

/// A tool, a file name, and a sum that also uses threads or `/dev/stdin` where the language has them.
pub const SUMS: &[(&str, &str, &str)] = &[
    ("gcc", "sum.c", SUM_C),
    (
        "g++",
        "sum.cpp",
        "#include <fstream>\n#include <iostream>\n#include <thread>\nint main() { std::thread([] { long a, b; std::ifstream(\"/dev/stdin\") >> a >> b; std::ofstream(\"/dev/stdout\") << a + b; }).join(); }",
    ),
    (
        "rustc",
        "1 sum.rs",
        "fn main() { std::thread::spawn(|| { let text = std::io::read_to_string(std::io::stdin()).unwrap(); println!(\"{}\", text.split_whitespace().map(|n| n.parse::<i64>().unwrap()).sum::<i64>()) }).join().unwrap() }",
    ),
    (
        "python3",
        "-sum.py",
        "import threading, random, decimal, tempfile\ntempfile.TemporaryFile()\nthreading.Thread(target=lambda: print(sum(map(int, open('/dev/stdin').read().split())))).start()",
    ),
    (
        "javac",
        "Sum.java",
        "public class Sum { public static void main(String[] a) { new Thread(() -> { var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); }).start(); } }",
    ),
    (
        "node",
        "sum.js",
        "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number); console.log(a + b);",
    ),
    (
        "bash",
        "sum.sh",
        "tr ' ' '\\n' | sort > numbers; echo $(($(head -1 numbers) + $(tail -1 numbers)))",
    ),
];

fn sums(tool: &str, name: &str, source: &str, language: &str) {
    needs!(tool);
    Folder::with_sum()
        .file(name, source)
        .run(&format!("run -s './{name}' -t 10"))
        .gets("AC")
        .results("language", language);
}

#[test]
fn the_usual_languages_run() {
    for ((tool, name, source), language) in
        SUMS.iter().zip(["c", "cpp", "rust", "python", "java", "javascript", "shell"])
    {
        sums(tool, name, source, language);
    }
}

#[test]
fn pypy_is_chosen_by_a_first_line_or_a_flag() {
    let source = "import sys\nprint(3 if sys.implementation.name == 'pypy' else 0)";
    needs!("pypy3");
    sums("pypy3", "sum.py", &format!("#!/usr/bin/env pypy3\n{source}"), "pypy");
    Folder::with_sum().judge("sum.py", source, "--language pypy -t 10").gets("AC");
}

#[test]
fn kotlin_runs() {
    sums(
        "kotlinc",
        "sum.kt",
        "fun main() { println(readLine()!!.split(' ').map { it.toInt() }.sum()) }",
        "kotlin",
    );
}

#[test]
fn go_runs() {
    sums(
        "go",
        "sum.go",
        "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }",
        "go",
    );
}

#[test]
fn pascal_runs() {
    sums("fpc", "SUM.PAS", "var a, b: longint; begin readln(a, b); writeln(a + b) end.", "pascal");
}

#[test]
fn java_runs_whatever_its_class_package_or_file_is_called() {
    needs!("javac");
    let main = "public static void main(String[] a) { System.out.println(3); }";
    let folder = Folder::with_sum();
    folder.file("alice-1.java", format!("\u{feff}// public class No {{\npackage a.b;\nclass H {{ public class In {{}} }}\npublic final class Yes {{ {main} }}"));
    folder.file(
        "bob.java",
        format!("class Helper {{ long n = 1L << 40; }}\nclass Solution {{ {main} }}"),
    );
    folder.file("none.java", "class Nothing {}");
    folder
        .run("run -s alice-1.java -s bob.java -s none.java -t 10")
        .gets("AC AC CE")
        .says("no class has a");
}

#[test]
fn a_jvm_starts_under_256_mb_and_may_use_most_of_it() {
    needs!("javac");
    let source = |mb: u32| {
        format!(
            "class M {{ public static void main(String[] a) {{ byte[] b = new byte[{mb} << 20]; System.out.println(b[7] + 3); }} }}"
        )
    };
    Folder::with_sum().judge("M.java", &source(200), "-m 256 -t 20").gets("AC");
    Folder::with_sum().judge("M.java", &source(300), "-m 256 -t 20").gets("MLE");
}

#[test]
fn runtimes_with_a_stack_of_their_own_may_recurse_deeply_too() {
    needs!("javac", "node");
    let folder = Folder::with_sum();
    folder.file("D.java", "class D { static int f(int n) { return n == 0 ? 3 : f(n - 1) + 0 * n; } public static void main(String[] a) { System.out.println(f(500000)); } }");
    folder.file("d.js", "const f = n => n ? f(n - 1) + 0 : 3; console.log(f(500000));");
    folder.run("run -s D.java -s d.js -t 20").gets("AC AC");
}

#[test]
fn a_syntax_error_is_ce_and_has_no_cases() {
    needs!("gcc", "python3");
    let folder = Folder::with_sum();
    folder.file("a.c", "int main( {").file("b.py", "print 3");
    folder
        .run("run -s a.c -s b.py")
        .gets("CE CE")
        .results("cases", "[] []")
        .results("score", "0.0 0.0")
        .says("a.c:1:")
        .exits(1);
}

#[test]
fn a_missing_compiler_is_named_and_is_not_ce() {
    let folder = Folder::with_sum();
    folder.file("config.toml", "[languages.c]\ncompile = 'no-such-cc {sources} -o main'");
    folder
        .judge("sum.c", SUM_C, "")
        .gets("JE")
        .results("score", "null")
        .says("`no-such-cc` is not on the PATH")
        .exits(1);
}

#[test]
fn a_broken_toolchain_is_neither_ce_nor_re() {
    needs!("gcc");
    let folder = Folder::with_sum();
    folder.file("config.toml", "[languages.c]\ncompile = 'gcc --no-such-flag {sources}'\n[languages.shell]\nrun = 'bash --no-such-flag {dir}/{source}'");
    folder
        .file("sum.sh", SUM_SH)
        .judge("sum.c", SUM_C, "-s sum.sh")
        .gets("JE JE")
        .says("even an empty c program fails");
}

#[test]
fn a_language_can_be_added() {
    let folder = Folder::with_sum();
    folder
        .file("sum.awk", "{ print $1 + $2 }")
        .text("run -s sum.awk")
        .exits(2)
        .says("no known language");
    folder.file(
        "config.toml",
        "[languages.awk]\nextensions = ['awk']\nrun = 'awk -f {dir}/{source}'",
    );
    folder.run("run -s sum.awk").gets("AC").results("language", "awk");
}

#[test]
fn an_executable_or_a_folder_is_a_solution() {
    needs!("gcc", "python3");
    let folder = Folder::with_sum();
    folder.file("sum.c", SUM_C);
    assert!(
        std::process::Command::new("gcc")
            .args(["sum.c", "-o", "built"])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
    folder
        .file(
            "c/main.c",
            "#include <stdio.h>\nint three(void);\nint main(void) { printf(\"%d\", three()); }",
        )
        .file("c/lib/three.c", "int three(void) { return 3; }");
    folder.file("py/go.py", "import lib\nprint(lib.N)").file("py/lib.py", "N = 3");
    folder.file("made/build", "#!/bin/sh\ngcc sum.c -o run").file("made/sum.c", SUM_C);
    folder
        .run("run -s built -s c -s py -s made")
        .gets("AC AC AC AC")
        .results("language", "executable c python script");
}

#[test]
fn a_files_extension_or_a_comments_encoding_does_not_make_it_ce() {
    needs!("gcc", "javac", "node");
    let folder = Folder::with_sum();
    folder.judge("sum.txt", SUM_C, "--language c").gets("AC");
    folder.file(
        "D.JAVA",
        b"// caf\xe9\nclass D { public static void main(String[] a) { System.out.println(3); } }",
    );
    folder.judge("E.JS", "console.log(3)", "-s D.JAVA -t 10").gets("AC AC");
}
