//! `--sanitize`.

use super::course;

#[test]
fn undefined_behaviour_is_a_runtime_error_with_the_students_line() {
    needs!("gcc", "g++");
    let folder = course();
    let c = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{\n{body}\nputs(\"3\"); }}"
        )
    };
    folder.file("class/a/sum.c", c("int *v = malloc(4); scanf(\"%d %d\", v, v + 1);"));
    folder.file("class/b/sum.c", c("volatile int big = 2147483647; big = big + 1;"));
    folder.file("class/c/sum.cpp", "#include <cstdio>\n#include <vector>\nint main() { std::vector<int> v(1); v.reserve(9);\n\nv[5] = 1; puts(\"3\"); }");
    folder.file("class/d/sum.c", c("void *volatile leaked = malloc(9); leaked = 0;"));
    folder.run("grade class").gets("AC AC AC AC");

    let ran = folder.run("grade class --sanitize --report-dir grades --feedback full");
    ran.gets("RE RE RE AC").says("heap-buffer-overflow at sum.c:4").says("signed integer overflow");
    ran.says("failed at sum.cpp:5").never_says("fa fa");
    assert!(folder.read("grades/feedback/a.txt").contains("heap-buffer-overflow at sum.c:4"));
    folder.run("grade class --flags c=-fsanitize=address").gets("RE AC AC AC");
}
