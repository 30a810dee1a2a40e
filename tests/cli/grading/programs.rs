use super::{HALF, SUM, course};
use crate::harness::SUM_C;

const GRADE: &str = "grade class --problems problems/sum";
const USES_ADD: &str = "#include <stdio.h>\nint add(int, int);\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";

#[test]
fn a_program_gets_its_helpers_and_no_stray_file_breaks_its_build() {
    needs!("gcc", "python3");
    let folder = course();
    folder.files(
        "class",
        &[
            ("a/prog.c", USES_ADD),
            ("a/arith.c", "int add(int a, int b) { return a + b; }"),
            ("a/notes.c", "to do: everything"),
            ("b/sum.c", SUM_C),
            ("b/naive.c", "int main() {}"),
            ("b/run.sh", "gcc sum.c"),
            ("c/go.py", "from lib.arith import add\nprint(add(*map(int, input().split())))"),
            ("c/lib/arith.py", "def add(a, b): return a + b"),
            ("d/sum.py", "print(sum(map(int, input().split())))"),
            ("d/test_sum.py", "import sum"),
            ("e/main.c", USES_ADD),
            ("e/sum.c", "int add(int a, int b) { return b + a; }"),
            ("f/demo.c", USES_ADD),
            ("f/sum.c", "int add(int x, int y) { return x + y; }"),
        ],
    );
    folder
        .run(GRADE)
        .grades("a: 100; b: 100; c: 100; d: 100; e: 100; f: 100")
        .results("submission", "a/prog.c b/sum.c c/go.py d/sum.py e/main.c f/demo.c")
        .says("b/naive.c")
        .exits(0);
}

#[test]
fn java_runs_whatever_an_export_calls_it() {
    needs!("javac");
    let main = |body: &str| {
        format!(
            "public class Main {{ public static void main(String[] x) {{ var s = new java.util.Scanner(System.in); int a = s.nextInt(), b = s.nextInt(); System.out.println({body}); }} }}"
        )
    };
    let folder = course();
    folder.files(
        "class",
        &[
            ("张三_1_10_sum-2.java", &main("Adder.add(a, b)")),
            (
                "张三_1_11_Helpers.java",
                "class Adder { static int add(int a, int b) { return a + b; } }",
            ),
            ("张三_1_12_最大 max.java", &main("Math.max(a, b)").replace("public class", "class")),
        ],
    );
    folder.run("grade class").grades("张三 (1): 100 100").finds("");
}

#[test]
fn numbers_in_names_order_attempts_and_a_guess_by_time_is_pointed_out() {
    let folder = course();
    folder.files(
        "class",
        &[
            ("a/sum_v10.sh", SUM),
            ("a/sum_v9.sh", HALF),
            ("b/sum (1).sh", "echo 9"),
            ("b/sum.sh", "echo"),
            ("c/sum.sh", "read a b; expr $a + $b"),
            ("c/old/sum.sh", ""),
        ],
    );
    folder.run(GRADE).grades("a: 100; b: 50; c: 100").finds("");
    folder.files("class", &[("d/x.sh", "echo 3 "), ("d/y.sh", "echo 0")]);
    std::fs::File::open(folder.path("class/d/y.sh"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    folder.run(GRADE).grades("a: 100; b: 50; c: 100; d: 50").finds("not-final");
}

#[test]
fn sources_in_gbk_and_utf16_compile_and_print_what_their_authors_saw() {
    needs!("g++", "python3");
    let folder = crate::harness::Folder::new();
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let cpp = "#include <cstdio>\r\nint main() { // 输出问候语\r\n  puts(\"你好世界\"); }";
    folder
        .test("problems/hello/1", "1\n", "你好世界\n")
        .file("class/a.cpp", gbk(cpp))
        .file("class/b.cpp", utf16(&format!("{cpp} // b")));
    folder
        .file("class/c.py", gbk("# 输出问候语\nprint('你好世界')"))
        .file("class/d.py", gbk("# -*- coding: gbk -*-\nprint('你好世界')"));
    folder.run("grade class").grades("a: JE; b: 100; c: JE; d: 100");
    folder
        .run("grade class --encoding gbk")
        .grades("a: 100; b: 100; c: 100; d: 100")
        .says("输出问候语");
    // Where the answers are in GBK too, a C++ literal must keep its bytes.
    folder
        .test("problems/hello/1", "1\n", gbk("你好世界\n"))
        .file("old/a.cpp", gbk(cpp))
        .run("grade old")
        .grades("a: 100");
}

#[test]
fn a_submission_gets_none_but_its_authors_files_and_no_settings_from_them() {
    needs!("gcc", "python3");
    let folder = course();
    folder.file("problems/sum/model.c", SUM_C);
    let model = format!(
        "#include \"{}{}\"",
        "../".repeat(12),
        folder.path("problems/sum/model.c").display()
    );
    folder.files(
        "class",
        &[
            ("alice.c", SUM_C),
            ("bob.c", "#include \"alice.c\""),
            ("carol.c", &model),
            ("dave.py", "print(sum(map(int, input().split())))"),
            ("erin.py", "import dave"),
            ("frank/sum.sh", "echo 4"),
            ("frank/problem.toml", "tolerance = 9"),
            ("frank/config.toml", "[defaults]\ntolerance = 9"),
        ],
    );
    folder.run(GRADE).grades("alice: 100; bob: CE; carol: CE; dave: 100; erin: 0; frank: 0");
}

#[test]
fn a_students_own_driver_gives_way_to_the_problems_grader() {
    needs!("gcc");
    let folder = crate::harness::Folder::new();
    let task = "name: sum\nn_input: 1\ninfile: ''\noutfile: ''\n";
    folder.files(
        "problems/sum",
        &[
            ("task.yaml", task),
            ("input/input0.txt", "1 2\n"),
            ("output/output0.txt", "3\n"),
            ("sol/grader.c", USES_ADD),
        ],
    );
    for (author, driver) in [("a", "grader.c"), ("b", "test.c"), ("c", "main.c")] {
        let add = format!("int add(int {author}, int y) {{ return {author} + y; }}");
        folder.files(&format!("class/{author}"), &[("sum.c", &add), (driver, USES_ADD)]);
    }
    folder
        .run("grade class")
        .grades("a: 100; b: 100; c: 100")
        .says("the problem's own grader")
        .exits(0);
}

#[test]
fn a_number_that_marks_no_attempt_decides_nothing_in_silence() {
    for other in ["backup1/sum.sh", "tests/case1/main.sh", "v2/sum.sh"] {
        let ran = course()
            .files("class/a", &[("sum.sh", SUM), (other, HALF)])
            .file("class/b/sum.sh", "")
            .run(GRADE);
        ran.grades("a: 100; b: 0").finds(if other.starts_with("backup") {
            ""
        } else {
            "not-final"
        });
    }
    let sections =
        [("sec1/1001/sum.sh", SUM), ("sec1/1002/sum.sh", HALF), ("sec2/1003/sum.sh", "")];
    course().files("class", &sections).run(GRADE).says("the work of different people");
}

#[test]
fn a_revised_file_is_a_later_attempt_and_a_test_file_is_none() {
    let canvas = [
        ("a_1_10_sum.sh", HALF),
        ("a_1_11_sum_fixed.sh", SUM),
        ("b_2_20_hw3_sum.sh", "read a b; expr $a + $b"),
        ("b_2_21_hw3_sum_test.sh", ""),
    ];
    let folder = course();
    folder.files("class", &canvas).run(GRADE).grades("a (1): 100; b (2): 100");
    folder
        .files("class", &[("c_3_30_my_sum.sh", "echo"), ("c_3_31_other_sum.sh", "echo 9")])
        .run(GRADE)
        .says("the last of c_3_30_my_sum.sh");
    let plain = [("a/sum_final.sh", SUM), ("a/sum_v2.sh", HALF), ("b/sum.sh", "")];
    course().files("class", &plain).run(GRADE).grades("a: 100; b: 0").finds("");
}

#[test]
fn beside_a_first_version_the_time_decides_and_the_score_is_not_final() {
    let folder = course();
    folder.files("class", &[("a/sum_v1.sh", HALF), ("a/sum.sh", SUM), ("b/sum.sh", "")]);
    let first = std::fs::File::open(folder.path("class/a/sum_v1.sh")).unwrap();
    first.set_modified(std::time::UNIX_EPOCH).unwrap();
    folder.run(GRADE).grades("a: 100; b: 0").finds("not-final");
}

#[test]
fn a_script_named_for_the_problem_is_the_program_unless_it_runs_another() {
    needs!("python3");
    let files = [
        ("a/sum.sh", SUM),
        ("a/x.py", "print(0)"),
        ("b/sum.sh", "python3 x.py"),
        ("b/x.py", "print(sum(map(int, input().split())))"),
    ];
    course().files("class", &files).run(GRADE).grades("a: 100; b: 100");
}

#[test]
fn an_author_with_nothing_to_grade_is_not_said_to_have_sent_nothing() {
    let folder = course();
    let files = [("a/sum.sh", SUM), ("b/sum.pdf", ""), ("c/sum.rar", ""), ("d/.DS_Store", "")];
    let ran = folder.files("class", &files).text("grade class --report-dir out");
    ran.says("1 author graded, 2 sent no program, 1 sent nothing");
    let letter = folder.read("out/feedback/c.txt");
    assert!(letter.contains("Total: no program to grade"), "{letter}");
    assert!(letter.ends_with("c/sum.rar: is an archive, but not a zip\n"), "{letter}");
}

#[test]
fn a_test_that_most_fail_alike_is_pointed_out() {
    let folder = course();
    folder.test("problems/sum/2", "5 4\n", "3\n").file("class/z.sh", HALF);
    for author in ["a", "b", "c", "d"] {
        folder.file(format!("class/{author}.sh"), format!("{SUM} # {author}"));
    }
    folder.text(GRADE).says("4 of 5 fail test 2 in the same way");
}
