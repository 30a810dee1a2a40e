//! What runtimes do by themselves is not held against a program, and what they hide is shown.

use super::course;
use crate::harness::Folder;

#[test]
fn csharp_runs_with_threads_and_in_several_files() {
    needs!("mcs", "mono");
    let folder = course();
    folder.file("class/a/Program.cs", "class P { static void Main() { var t = new System.Threading.Thread(() => System.Console.WriteLine(Three.N)); t.Start(); t.Join(); } }");
    folder.file(
        "class/a/Three.cs",
        "class Three { public static System.Numerics.BigInteger N = 3; }",
    );
    folder
        .file("class/b/sum.cs", "class P { static void Main() { throw new System.Exception(); } }");
    folder.run("grade class -t 10").gets("AC RE").results("language", "csharp csharp");
}

#[test]
fn python_reads_and_prints_integers_of_any_length() {
    needs!("python3");
    let (folder, long) = (Folder::new(), "7".repeat(5000));
    folder.test("1", &long, &long).judge("a.py", "print(int(input()))", "").gets("AC");
}

#[test]
fn garbage_is_collected_before_it_passes_the_memory_limit() {
    needs!("go", "pypy3");
    let folder = Folder::with_sum();
    folder.file("a.go", "package main\nimport \"fmt\"\nvar kept, garbage []byte\nfunc fill(mb int) []byte { b := make([]byte, mb << 20); for i := 0; i < len(b); i += 4096 { b[i] = 1 }; return b }\nfunc main() { kept = fill(140); for i := 0; i < 300; i++ { garbage = fill(1) }; fmt.Println(3) }");
    folder.file("b.py", "#!/usr/bin/env pypy3\nkept = [[1] * 131072 for i in range(190)]\nfor i in range(400): garbage = [1] * 131072\nprint(3)");
    folder.run("run -s a.go -s b.py -m 256 -t 20").gets("AC AC");
}

#[test]
fn an_exception_that_ends_a_thread_is_a_runtime_error_unless_the_output_is_right() {
    needs!("javac", "python3");
    let folder = Folder::with_sum();
    let java = |body: &str| {
        format!(
            "class M {{ public static void main(String[] a) {{ new Thread(null, () -> {{ {body} }}, \"go\", 1 << 26).start(); }} }}"
        )
    };
    folder
        .file("A.java", java("int[] v = {}; v[0] = 1;"))
        .file("B.java", java("int[] v = new int[1 << 29];"));
    let python = |body: &str| {
        format!("import threading\ndef go(): {body}\nthreading.Thread(target=go).start()")
    };
    folder.file("c.py", python("1 / 0")).file("d.py", python("print(3); 1 / 0"));
    folder.run("run -s A.java -s B.java -s c.py -s d.py -t 10").gets("RE MLE RE AC");
    folder.text("run -s A.java -t 10").says("    at M.lambda");

    folder.file("tests/2.in", "2 2\n").run("answers -s d.py").exits(1);
    assert!(!folder.path("tests/2.out").exists());
}

#[test]
fn a_users_language_with_a_broken_toolchain_gives_je_even_with_no_sample() {
    let folder = Folder::with_sum();
    folder
        .file("right.x", "echo 3")
        .file("wrong.x", "echo 4")
        .file("crash.x", "exit 7")
        .file("broken.x", "fi");
    let judge = |commands: &str| {
        folder.file("config.toml", format!("[languages.x]\nextensions = ['x']\n{commands}"));
        folder.run("run -s right.x -s wrong.x -s crash.x -s broken.x")
    };
    let run = "run = 'sh {dir}/{source}'";
    judge(&format!("{run}\ncompile = 'sh -n {{source}}'")).gets("AC WA RE CE");
    judge("run = 'sh --no-such-flag {dir}/{source}'")
        .gets("JE JE JE JE")
        .says("even an empty x program fails");
    judge(&format!("{run}\ncompile = 'sh --no-such-flag {{source}}'")).gets("JE JE JE JE");
    judge(r#"run = "sh -c 'echo warning; . $0' {dir}/{source}""#)
        .gets("JE JE RE RE")
        .says("prints something");
    // In this language an empty file is no program, and that says nothing about the others.
    judge(&format!("{run}\ncompile = \"sh -c 'test -s $0 && sh -n $0' {{source}}\""))
        .gets("AC WA RE CE");
}
