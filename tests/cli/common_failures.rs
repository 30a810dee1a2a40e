//! One cause, many failures: the warning, and that its remedy fixes them.

use crate::grading::{MAX, SUM, course};
use crate::harness::{Folder, Ran, c};

impl Ran {
    fn warnings(&self, code: &str) -> Vec<String> {
        let findings = self.json["findings"].as_array().unwrap().iter();
        let text = |finding: &serde_json::Value| {
            format!(
                "{}; {}",
                finding["message"].as_str().unwrap(),
                finding["hint"].as_str().unwrap()
            )
        };
        findings.filter(|finding| finding["code"] == code).map(text).collect()
    }
}

/// Two authors hand in `source`, and the flags that the one warning names give both full marks.
#[track_caller]
fn is_fixed(folder: &Folder, extension: &str, source: &str, flags: &str, warning: &str) {
    for author in ["a", "b"] {
        folder.file(format!("class/{author}/sum.{extension}"), source);
    }
    let grade = format!("grade class --problems problems/sum {flags}");
    assert_eq!(folder.run(&grade).warnings("common-failure"), [warning]);
    let (_, remedy) = warning.split_once("pass ").unwrap();
    folder.run(&format!("{grade} {remedy}")).grades("a: 100; b: 100").never_says("common-failure");
}

#[test]
fn the_remedy_in_a_warning_fixes_the_failures_that_it_counts() {
    let table = [
        (
            format!("printf 'Enter two numbers:'; {SUM}"),
            "print the right output, but fail by the prompts before it",
            "--compare ending",
        ),
        (
            format!("echo Sum:; {SUM}; echo Bye"),
            "print the right numbers, but fail by the text around them",
            "--extract '-?[0-9]+(?:[.][0-9]+)?'",
        ),
        (
            format!("{SUM}; exit 3"),
            "print the right output, but fail by their exit code",
            "--exit-code ignore",
        ),
        (
            "read a b; echo $((a + b)).0000001".to_owned(),
            "fail by numbers that agree to 6 digits",
            "--tolerance 1e-6",
        ),
    ];
    for (source, what, remedy) in table {
        let warning = format!("2 submissions {what}; if that is allowed, pass {remedy}");
        is_fixed(&course(), "sh", &source, "", &warning);
    }
}

const ADD: &str = r#"int a = 0, b = 0; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;

fn reopened(input: &str, output: &str) -> String {
    format!("freopen(\"{input}\", \"r\", stdin); freopen(\"{output}\", \"w\", stdout);\n")
}

#[test]
fn programs_that_open_the_tasks_files_are_not_silently_beaten_by_one_that_forgot() {
    needs!("gcc");
    let source = c(&(reopened("sum.in", "sum.out") + ADD));
    let warning = "2 submissions fail because they read sum.in and write sum.out; if that is allowed, \
                   pass --input-file '{problem}.in' --output-file '{problem}.out'";
    let folder = course();
    is_fixed(&folder, "c", &source, "", warning);
    folder.file("class/c/sum.c", c(ADD)).file("class/c/max.sh", MAX);
    folder
        .text("grade class --report-dir out")
        .says("warning: sum: 2 submissions fail because they read sum.in")
        .says("put `input_file = \"{problem}.in\"` and `output_file = \"{problem}.out\"` in the problem.toml of sum");
    assert!(folder.read("out/report.html").contains("2 submissions fail because they read sum.in"));
}

#[test]
fn a_data_file_that_programs_are_not_given_is_named() {
    needs!("python3");
    let folder = course();
    let source = "print(sum(map(int, input().split())) + int(open('zero.txt').read()))";
    folder.file("problems/sum/zero.txt", "0");
    let warning = "2 submissions fail because they open zero.txt, and are not given it; \
                   if that is allowed, pass --files problems/sum/zero.txt";
    is_fixed(&folder, "py", source, "", warning);
}

#[test]
fn a_missing_module_is_counted_over_merged_shards_and_the_sandbox_is_not_blamed() {
    needs!("python3");
    let folder = course();
    folder
        .file("class/a/sum.py", "import courselib")
        .file("class/b/sum.py", "from courselib.sums import add")
        .file("class/b/max.py", "import helper")
        .file("class/c/max.py", "open('/no/such/file')");
    let warning = "2 submissions fail because courselib is not installed; if it is allowed, \
                   install courselib where the programs are judged, and run this again";
    let whole = folder.run("grade class");
    assert_eq!(whole.never_says("sandbox may").warnings("common-failure"), [warning]);
    for shard in [1, 2] {
        folder.also_run(&format!("grade class --shard {shard}/2 --format json -o {shard}.json"));
    }
    assert_eq!(folder.run("report 1.json 2.json").warnings("common-failure"), [warning]);
}

#[test]
fn a_jury_gets_the_list_of_those_who_misnamed_a_file() {
    needs!("gcc");
    let folder = Folder::new();
    for task in ["add", "plus", "sum", "total"] {
        folder.test(&format!("data/{task}/1"), "1 2\n", "3\n");
        let right = c(&(reopened(&format!("{task}.in"), &format!("{task}.out")) + ADD));
        folder.file(format!("source/A/{task}/{task}.c"), &right);
        let (name, source) = match task {
            "add" => ("Add", right + "\n"),
            "plus" => (task, c(&(reopened("plus.in", "plus.ans") + ADD))),
            "sum" => (task, c(&(reopened("sum1.in", "sum.out") + ADD))),
            _ => (task, c(&format!("// {}{ADD}", reopened("total.in", "total.out")))),
        };
        folder.file(format!("source/B/{task}/{name}.c"), source);
    }
    let ran = folder.run("grade source --problems data --preset noi");
    ran.grades("A: 100 100 100 100; B: 100 0 0 0").never_says("common-failure");
    let slips = ["source Add.c", "writes plus.ans", "reads sum1.in", "uses stdin or stdout"];
    let listed =
        slips.map(|slip| format!("1 author misnamed a file: B ({slip}); each was graded as it is"));
    assert_eq!(ran.warnings("misnamed-submission"), listed);
}

#[test]
fn a_problem_that_nobody_handed_in_is_a_warning() {
    course()
        .file("class/a/sum.sh", SUM)
        .text("grade class")
        .says("warning: max: nobody handed in this problem");
}

#[test]
fn a_failure_that_is_promised_is_not_counted() {
    let folder = Folder::with_sum();
    folder
        .file("solutions/run_time_error/a.sh", "echo 3; exit 1")
        .file("solutions/run_time_error/b.sh", "echo 3; exit 2");
    folder.run("run --all").finds("");
    folder.file("c.sh", "echo 3; exit 1").file("d.sh", "echo 3; exit 2");
    folder.run("run -s c.sh -s d.sh").finds("common-failure");
}

#[test]
fn a_macro_or_a_standard_that_stands_in_the_way_is_named() {
    needs!("gcc");
    let guarded = format!("\n#ifndef ONLINE_JUDGE\n{}#endif\n{ADD}", reopened("sum.in", "sum.out"));
    let warning = "2 submissions fail because they choose their files by the macro ONLINE_JUDGE; \
                   if that is allowed, pass --defines ''";
    is_fixed(&course(), "c", &c(&guarded), "--input-file sum.in --output-file sum.out", warning);

    let folder = course();
    folder.file("problems/sum/problem.toml", "standard = 'c89'");
    let warning = "2 submissions do not compile under the stated standard, but do under gnu17; \
                   if that is allowed, pass --std gnu17";
    is_fixed(&folder, "c", &c(ADD), "", warning);
}

#[test]
fn a_missing_header_is_a_common_failure_too() {
    needs!("gcc");
    let source = "#include <courselib.h>\nint main(void) { return 0; }";
    let ran =
        course().file("class/a/sum.c", source).file("class/b/max.c", source).text("grade class");
    ran.says("warning: 2 submissions fail because courselib.h is not installed");
}

#[test]
fn a_misspelt_prompt_in_the_answers_gets_advice() {
    let folder = Folder::new();
    for n in 1..4 {
        folder.test(
            &format!("p/{n}"),
            format!("{n}\n"),
            format!("Type both values, please > {n} is lower\n"),
        );
    }
    for (author, word) in ["values", "values", "valeus", "valeus", "value"].iter().enumerate() {
        let source = format!("read n; echo \"Type both {word}, please > $n is lower\" # {author}");
        folder.file(format!("class/s{author}.sh"), source);
    }
    folder.run("grade class --problems p").finds("common-failure").says("extract");
}

#[test]
fn no_remedy_is_advised_for_programs_that_it_would_not_help() {
    let folder = Folder::new();
    folder.file("p/problem.toml", "[[group]]\nname = 'all'\ntests = ['*']\npoints = 100");
    for n in [1, 4, 6] {
        folder.test(&format!("p/tests/{n}"), format!("{n}\n"), format!("{}\n", n * (n - 1) / 2));
    }
    for author in 0..3 {
        folder.file(
            format!("class/s{author}.sh"),
            format!("read n; echo n? $((n * n / 2)) # {author}"),
        );
    }
    folder.run("grade class --problems p").gets("WA WA WA").never_says("common-failure");
}

#[test]
fn only_equal_outputs_fail_in_the_same_way() {
    for (wrong, alike) in [("7$A", serde_json::Value::Null), ("7", 4.into())] {
        let folder = Folder::new();
        folder
            .test("p/tests/1", "1\n", "1\n")
            .file("p/chk.sh", "cmp -s $2 $3")
            .file("class/ok.sh", "cat");
        folder.file("p/problem.toml", "checker = 'chk.sh'\nprotocol = 'testlib'");
        for author in 0..4 {
            folder.file(format!("class/s{author}.sh"), format!("A={author}; echo {wrong}"));
        }
        let ran = folder.run("grade class --problems p");
        assert_eq!(ran.json["problems"][0]["suspect_tests"][0]["alike"], alike);
    }
}
