//! Projects with a Makefile.

use super::{THREE_C, course};
use crate::harness::Folder;

const MAIN: &str = "#include <stdio.h>\n#include \"add.h\"\n#ifndef BASE\n#define BASE 0\n#endif\nint main(void) { printf(\"%d\", add(1, 2) + BASE); }";
const ADD: &str = "int add(int a, int b) { return a + b; }";

fn class() -> Folder {
    let folder = course();
    folder
        .file("class/a/src/main.c", MAIN)
        .file("class/a/src/add.c", ADD)
        .file("class/a/include/add.h", "int add(int, int);");
    folder.file("class/a/Makefile", "sum: src/main.c src/add.c\r\n\t$(CC) -Iinclude -o sum $^\r\n");
    folder.file("class/b/main.c", MAIN.replace("BASE 0", "BASE 1")).file("class/b/add.h", ADD);
    folder.file("class/b/Makefile", "all: sum tests\nsum: main.c\n\tgcc -DBASE=0 -o sum main.c\ntests:\n\tgcc -o tests main.c\n");
    folder.file("class/b/sum", b"\x7FELF\0an old build");
    folder
        .file("class/c/sum.c", THREE_C)
        .file("class/c/makefile", "sum:\n\t$(CC) -o sum absent.c\n");
    folder.file("class/d/sum.c", THREE_C);
    folder
}

#[test]
fn a_submission_is_built_by_its_own_makefile_when_that_is_asked_for() {
    needs!("gcc", "make");
    let folder = class();
    folder
        .run("grade class --build make")
        .gets("AC AC CE AC")
        .says("absent.c")
        .never_says("ignored-makefile");
    folder
        .run("run problems -s class/a -s class/b -s class/c -s class/d --build make")
        .gets("AC AC CE AC");
}

#[test]
fn makefiles_that_are_not_used_get_a_warning_that_names_the_key() {
    needs!("gcc");
    let folder = class();
    folder
        .run("grade class")
        .gets("AC WA AC AC")
        .says("ignored-makefile")
        .says("build = \\\"make\\\"");
    folder.run("run problems -s class/a").gets("AC");
}

#[test]
fn a_makefile_gets_the_problems_flags_and_stays_confined() {
    needs!("gcc", "make");
    let folder = course();
    folder.set_mode("..", 0o755).file("class/a/sum.c", "int main(void) { int unused; }");
    folder.file("class/a/Makefile", "sum:\n\tgcc -o sum sum.c\n");
    folder
        .run("grade class --build make --flags 'c=-Wall -Werror'")
        .gets("CE")
        .says("unused variable");

    let answer = folder.path("problems/sum/tests/1.out");
    folder.file("class/a/sum.c", "int main(void) { __builtin_printf(\"%d\", N); }");
    folder.file(
        "class/a/Makefile",
        format!("sum:\n\tgcc -DN=$(shell cat {} || echo 0) -o sum sum.c\n", answer.display()),
    );
    folder.run("grade class --build make --sandbox off").gets("AC");
    #[cfg(target_os = "linux")]
    if crate::confinement::has_every_layer() {
        folder.run("grade class --build make").gets("WA");
    }
}

#[test]
fn a_makefile_is_taken_from_a_zip_but_not_through_a_link() {
    needs!("gcc", "make");
    let folder = course();
    let main = "int main(void) { __builtin_printf(\"%d\", N); }";
    let rules = "sum:\n\tgcc -DN=3 -o sum sum.c\n";
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in
        [("lab/sum.c", main), ("lab/Makefile", "include rules.mk"), ("lab/rules.mk", rules)]
    {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    folder.file("class/a.zip", zip.finish().unwrap().into_inner());
    folder
        .file("jury/Makefile", rules)
        .file("class/b/sum.c", main)
        .link("class/b/Makefile", "../../jury/Makefile");
    folder.run("grade class --build make").gets("AC CE");
}

#[test]
fn a_projects_empty_folders_are_there_for_its_makefile() {
    needs!("gcc", "make");
    let folder = course();
    folder
        .file("class/a/sum.c", THREE_C)
        .file("class/b/sum.c", THREE_C)
        .file("class/b/bin/.gitkeep", "");
    std::fs::create_dir(folder.path("class/a/obj")).unwrap();
    folder.file("class/a/Makefile", "sum:\n\tgcc -c -o obj/sum.o sum.c\n\tgcc -o sum obj/sum.o\n");
    folder.file("class/b/Makefile", "bin/sum:\n\tgcc -o bin/sum sum.c\n");
    folder.run("grade class --build make").gets("AC AC");
    folder.run("run problems -s class/a -s class/b --build make").gets("AC AC");
}

#[test]
fn the_sanitizers_hold_however_a_makefile_calls_the_compiler_and_may_run_the_program() {
    needs!("gcc", "make");
    let folder = course();
    let overrun = "int main(void) { int v[2] = {0}; volatile int k = 2; __builtin_printf(\"%d\", 3 + 0 * v[k]); }";
    let gcc = which::which("gcc").unwrap();
    folder.file("class/a/sum.c", overrun).file("class/a/Makefile", "sum:\n\tgcc -o sum sum.c\n");
    folder.file("class/b/sum.c", overrun);
    folder.file("class/b/Makefile", format!("sum:\n\t{} -o sum sum.c\n", gcc.display()));
    folder
        .file("class/c/sum.c", THREE_C)
        .file("class/c/Makefile", "all:\n\tgcc -o sum sum.c\n\t./sum\n");
    folder.run("grade class --build make --sanitize").gets("RE RE AC");
}

#[test]
fn make_and_a_driver_are_refused_together() {
    let folder = course();
    folder.file("problems/sum/driver.c", THREE_C).file("class/a/sum.c", "");
    folder.file("problems/sum/problem.toml", "driver = ['driver.c']\nbuild = 'make'");
    folder.text("grade class").exits(2).says("does not link the driver");
}
