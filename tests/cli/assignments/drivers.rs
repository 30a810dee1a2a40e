use super::assignment;

const DRIVER_C: &str = "#include <stdio.h>\nint add(int, int);\n\
    int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 1; printf(\"%d\\n\", add(a, b)); }";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";
const ADD_PY: &str = "def add(a, b):\n    return a + b\n";

fn driver_py(module: &str) -> String {
    format!("import sys\nfrom {module} import add\nprint(add(*map(int, sys.stdin)))")
}

#[test]
fn a_driver_calls_a_submission_of_any_name_with_or_without_a_main() {
    needs!("gcc", "python3");
    assignment("driver = ['driver.c', 'driver.py']\nflags = { c = '-Wall -Werror' }")
        .file("problems/sum/driver.c", DRIVER_C)
        .file("problems/sum/driver.py", driver_py("sum"))
        .file("problems/sum/sum.py", ADD_PY)
        .file("class/a/sum.c", ADD_C)
        .file("class/b/driver.c", format!("{ADD_C}// main()\nint main(void) {{ add(1, 2); }}"))
        .file("class/c/my work.py", ADD_PY)
        .file("class/d/sys.py", format!("{ADD_PY}def main():\n    print(input())\nmain()\n"))
        .file("class/e/main.py", format!("{ADD_PY}if __name__ == '__main__':\n    print(1)"))
        .file("class/f/sum.py", "def add(a, b): return 3")
        .file("class/g/sum.sh", "read a; read b; echo $((a + b))")
        .run("grade class")
        .grades("a: 100; b: 100; c: 100; d: 100; e: 100; f: 50; g: CE")
        .says("there is none for shell");
}

#[test]
fn a_driver_may_include_the_submission_and_bring_a_header() {
    needs!("gcc");
    let driver = DRIVER_C.replace("int add(int, int);", "#include \"solution.c\"");
    let folder = assignment("driver = ['main.c', 'number.h']");
    folder
        .file("problems/sum/main.c", driver)
        .file("problems/sum/number.h", "typedef int number;")
        .file("problems/sum/solution.c", ADD_C);
    let own = "#include \"number.h\"\nstatic number add(int a, int b) { return 3; }\nint main() { return 1; }";
    folder.judge("main.c", own, "problems").cases("verdict", "AC WA");
    folder
        .judge("bad.c", "int main() {\n}\nint add(int a, int b) { return c; }", "problems")
        .says(".c:3:");
    folder.run("run problems").results("submission", "solution.c").gets("AC");
}

#[test]
fn a_java_driver_is_the_class_that_starts() {
    needs!("javac");
    let main = "public static void main(String[] words)";
    assignment("driver = 'Check.java'")
        .file("problems/sum/Check.java", format!("class Check {{ {main} {{ System.out.println(Adder.add(1, 2)); }} }}"))
        .judge("mine.java", &format!("public class Adder {{ static int add(int a, int b) {{ return a + b; }} {main} {{}} }}"), "problems --test 1")
        .gets("AC");
}

#[test]
fn a_driver_that_is_missing_or_imports_no_known_name_is_the_teachers_fault() {
    needs!("python3");
    let folder = assignment("\ndriver = 'driver.py'");
    folder.file("class/a/adder.py", ADD_PY).file("class/b/mine.py", ADD_PY);
    folder.text("grade class").exits(2).says("problem.toml:2: the driver driver.py is not a file");
    folder.file("problems/sum/driver.py", driver_py("adder"));
    folder.run("grade class").grades("a: 100; b: JE").says("add that name to `aliases`");
    folder.file("problems/sum/problem.toml", "driver = 'driver.py'\naliases = ['adder']");
    folder.run("grade class").grades("a: 100; b: 100");
}
