//! `languages` and `forbid`.

use crate::harness::{Folder, SUM_SH, joined};

const SUM: &str = "a, b = map(int, input().split())\n";

fn assignment(settings: &str) -> Folder {
    let folder = Folder::new();
    folder.test("problems/sum/1", "1 2\n", "3\n").file("problems/sum/problem.toml", settings);
    folder
}

#[test]
fn forbidden_code_is_listed_with_its_line_and_its_score_stands_but_comments_and_strings_are_free() {
    needs!("python3");
    let folder = assignment("forbid = ['sum(', 'import math']");
    folder
        .file(
            "class/ann/sum.py",
            format!("{SUM}# not sum(), and no import math\n'sum('\nsums = a + b\nprint(sums)"),
        )
        .file("class/bo/sum.py", format!("{SUM}print(f'{{sum ([a, b])}}')"))
        .file("class/cy/sum.py", format!("import tools\n{SUM}print(a + b)"))
        .file("class/cy/tools.py", "\n\nimport  math");
    let ran = folder.run("grade class");
    ran.exits(0)
        .results("score", "100.0 100.0 100.0")
        .finds("forbidden-construct forbidden-construct");
    assert_eq!(joined(&ran.json["findings"], "line"), "2 3");
    (folder.text("grade class"))
        .says("class/bo/sum.py:2: bo uses `sum(`, which sum forbids")
        .says("class/cy/tools.py:3: cy uses `import math`, which sum forbids");
    folder.file("problems/sum/problem.toml", "").run("grade class").finds("");
}

#[test]
fn a_language_that_is_not_allowed_is_listed_for_the_attempt_that_counts() {
    needs!("python3");
    let folder = assignment("languages = 'python'");
    folder.file("class/ann/sum.sh", SUM_SH).file("class/bo/sum_v1.js", "console.log(0)");
    folder.file("class/bo/sum_v2.py", format!("{SUM}print(a + b)"));
    (folder.run("grade class").exits(0))
        .results("score", "100.0 100.0")
        .finds("forbidden-construct")
        .says("ann uses shell, and sum allows only python");
    let by_flags = folder.run("grade class --languages shell,python --forbid echo");
    by_flags.finds("forbidden-construct").says("ann uses `echo`");
}

#[test]
fn a_restriction_that_could_never_apply_is_an_error() {
    let folder = assignment("\nlanguages = ['pyton']");
    folder.file("class/ann/sum.sh", SUM_SH);
    folder.text("grade class").exits(2).says("problem.toml:2").says("did you mean `python`");
    folder.file("problems/sum/problem.toml", "forbid = [' ']");
    folder.text("grade class").exits(2).says("problem.toml:1").says("empty");
}
