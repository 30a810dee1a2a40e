//! What runs on a student's own machine runs here, with the same result.

use super::course;
use crate::harness::Folder;

#[test]
fn python_may_raise_its_stack_limit() {
    needs!("python3");
    for limits in ["(-1, -1)", "(2**27, -1)"] {
        let source = format!(
            "import resource\nresource.setrlimit(resource.RLIMIT_STACK, {limits})\nprint(3)"
        );
        Folder::with_sum().judge("a.py", &source, "").gets("AC");
    }
}

#[test]
fn c_may_define_a_name_of_the_c_librarys() {
    needs!("gcc");
    let own_strlen = "#include <stdio.h>\nint strlen(char *s) { int n = 0; while (s[n] != '\\n') n++; return n; }\n\
                      int main(void) { char line[99]; fgets(line, 99, stdin); printf(\"%s%d\", line + 4, strlen(line)); }";
    let own_free = "#include <stdio.h>\nint free[10];\nint main(void) { free[0] = 3; printf(\"%d\", free[0]); }";
    for source in [own_strlen, own_free] {
        Folder::with_sum().judge("a.c", source, "").gets("AC");
    }
}

#[test]
fn a_main_in_any_style_is_set_aside_under_a_driver() {
    needs!("gcc");
    let folder = course();
    let add = "int add(int a, int b) { return a + b; }\n";
    folder.file("problems/sum/problem.toml", "driver = ['driver.c']");
    folder.file(
        "problems/sum/driver.c",
        "int add(int, int); int main(void) { __builtin_printf(\"%d\", add(1, 2)); }",
    );
    folder.file("class/a.c", format!("{add}int main(c, v) int c; char **v; {{ return 0; }}"));
    let two_headings =
        "#ifdef LOCAL\nint main(int c, char **v) {\n#else\nint main(void) {\n#endif\nreturn 0; }";
    folder.file("class/b.c", format!("{add}{two_headings}"));
    folder.run("grade class").gets("AC AC");
}

#[test]
fn a_shared_header_does_not_bring_back_a_line_that_a_trigraph_comments_out() {
    needs!("g++");
    let folder = course();
    let source = |name: &str| {
        format!(
            "#include <cstdio>\n#include <array>\nint main() {{ int {name} = 3; printf(\"%d\", {name}); }}"
        )
    };
    for name in ["a", "b", "c", "d"] {
        folder.file(format!("class/{name}.cpp"), source(name));
    }
    folder.file("class/e.cpp", format!("// why??/\n{}", source("e")));
    folder.run("grade class --std c++14 -j 1").gets("AC AC AC AC CE");
}

#[test]
fn an_edit_in_a_package_that_is_used_through_another_reaches_a_cached_result() {
    needs!("python3");
    let folder = course().with_own_cache();
    folder.set_mode("..", 0o755);
    assert!(
        folder
            .command_through(&["python3"], "-m venv --without-pip ve")
            .status()
            .unwrap()
            .success()
    );
    let version = std::fs::read_dir(folder.path("ve/lib")).unwrap().next().unwrap().unwrap();
    let site = version.path().join("site-packages");
    folder.file(site.join("course/__init__.py"), "from core.sums import N");
    folder.file(site.join("core/__init__.py"), "").file(site.join("core/sums.py"), "N = 2");
    folder.file("class/ann.py", "import course; print(course.N)");
    let path = format!("{}:{}", folder.path("ve/bin").display(), std::env::var("PATH").unwrap());
    let folder = folder.with_variable("PATH", path);
    folder.run("grade class").gets("WA");
    folder.file(site.join("core/sums.py"), "N = (3)").run("grade class").gets("AC");
}
