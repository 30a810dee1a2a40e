//! A library that is installed or fixed after a grading is noticed by the next.

use std::process::Command;

use super::{THREE_C, course};
use crate::harness::Folder;

/// A course that the confined user can read, for libraries that lie in it.
fn open_course() -> Folder {
    let folder = course();
    folder.set_mode("..", 0o755);
    folder
}

#[test]
fn a_module_in_the_users_site_folder_is_found_and_followed_as_it_changes() {
    needs!("python3");
    let folder = open_course();
    let base = folder.path("base");
    let asked = Command::new("python3")
        .args(["-m", "site", "--user-site"])
        .env("PYTHONUSERBASE", &base)
        .output()
        .unwrap();
    if !asked.status.success() {
        return crate::harness::skip("python3 has no user site folder");
    }
    let module =
        format!("{}/courselib/__init__.py", String::from_utf8(asked.stdout).unwrap().trim());
    let folder = folder.with_variable("PYTHONUSERBASE", base);
    folder.file("class/a/sum.py", "import courselib\nprint(courselib.N)");
    folder.run("grade class").gets("RE").never_says("the sandbox may be");
    folder.file(&module, "N = 44").run("grade class").gets("WA");
    folder.file(&module, "N = 3").run("grade class").gets("AC").cases("cached", "false");
    folder.run("grade class").gets("AC").cases("cached", "true");
}

#[test]
fn a_header_in_a_readable_folder_is_followed_as_it_changes() {
    needs!("gcc");
    for settings in [
        "[languages.c]\ncompile = 'gcc -ILIB {sources} -o main'\nreadable = ['LIB']",
        "[defaults]\nflags = { c = '-ILIB' }\nreadable = ['LIB']",
    ] {
        let folder = open_course();
        folder.file("config.toml", settings.replace("LIB", folder.path("lib").to_str().unwrap()));
        folder.file("lib/old.h", THREE_C.replace('3', "44"));
        folder.file("class/a/sum.c", "#include <old.h>").file("class/b/sum.c", "#include <new.h>");
        folder.run("grade class").gets("WA CE");
        folder
            .file("lib/old.h", THREE_C)
            .file("lib/new.h", THREE_C)
            .run("grade class")
            .gets("AC AC");
    }
}

#[test]
fn a_header_in_the_compilers_own_folders_is_followed_as_it_changes() {
    needs!("gcc");
    let folder = open_course();
    let include = folder.path("include").display().to_string();
    folder.script("bin/cc", &format!("#!/bin/sh\nexec gcc -isystem {include} \"$@\""));
    let tool = folder.path("bin/cc").display().to_string();
    folder.file("config.toml", format!("[languages.c]\ncompile = '{tool} {{sources}} -o main'"));
    folder.file("class/a/sum.c", "#include <contest/all>").run("grade class").gets("CE");
    folder.file("include/contest/all", "#include \"inner/main.h\"");
    folder
        .file("include/contest/inner/main.h", THREE_C.replace('3', "44"))
        .run("grade class")
        .gets("WA");
    folder.file("include/contest/inner/main.h", THREE_C).run("grade class").gets("AC");
}

#[test]
#[cfg(target_os = "linux")]
fn the_sandbox_is_blamed_for_a_header_only_if_it_hides_one() {
    needs!("gcc");
    let folder = open_course();
    folder
        .file("lib/all.h", THREE_C)
        .file("a.c", "#include <all.h>")
        .file("b.c", "#include <none.h>");
    let flags = format!("--flags c=-I{}", folder.path("lib").display());
    if crate::confinement::has_every_layer() {
        folder.run(&format!("run problems -s a.c {flags}")).gets("CE").says("the sandbox hides it");
    }
    folder.run(&format!("run problems -s b.c {flags}")).gets("CE").never_says("the sandbox hides");
}
