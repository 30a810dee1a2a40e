//! An export for Hydro, built and called by Hydro's own rules rather than read back.

use super::{sum, yaml};
use crate::harness::{Folder, Ran};

/// Does what Hydro's judge does with `out/testdata` and one output. It copies in the checker and the
/// extra files, puts its own testlib.h over any other, and accepts only if stderr starts with "ok ".
/// It has no /usr/bin/python, so a Python checker runs only through `execute.sh`.
fn hydro_accepts(folder: &Folder, output: &str) -> bool {
    let config = yaml(folder, "out/testdata/config.yaml");
    let value = |key: &str| config[key].clone();
    assert_eq!(value("checker_type"), "testlib");
    let extra: Vec<String> = serde_json::from_value(value("judge_extra_files")).unwrap();
    let checker = value("checker").as_str().unwrap().to_owned();
    let language = checker.rsplit('.').next().unwrap().replace("cpp", "cc");
    let script = format!(
        "rm -rf box; mkdir box; cd out/testdata; cp {extra} ../../box; cp {checker} ../../box/foo.{language}
         cp 1-1.in ../../box/in; cp 1-1.out ../../box/answer; cd ../../box; cp ../user_out .
         echo '#error This is the stock header.' >testlib.h
         HYDRO_LANG={language} bash compile.sh 2>&1 || exit 9
         if [ -f execute.sh ]; then bash execute.sh in user_out answer; else ./foo in user_out answer; fi",
        extra = extra.join(" ")
    );
    folder.file("user_out", output);
    let ran = Ran::from(folder.command_through(&["bash", "-c", &script], "").output().unwrap());
    let is_verdict = ["ok ", "wrong answer "].iter().any(|words| ran.stderr.starts_with(words));
    assert!(is_verdict, "{}{}", ran.stdout, ran.stderr);
    ran.stderr.starts_with("ok ")
}

const OWN_HEADER: &str = "#include <cstdio>\n\
    inline int number(char *name) { int n = -1; fscanf(fopen(name, \"r\"), \"%d\", &n); return n; }";

#[test]
fn a_checker_may_log_before_its_verdict_and_bring_a_changed_testlib() {
    needs!("g++");
    for (protocol, verdict) in [
        (
            "testlib",
            "fputs(\"the jury has 3\\n\", stderr); fputs(ok ? \"ok \" : \"wrong answer \", stderr); return !ok;",
        ),
        ("lemon", "fputs(ok ? v[4] : \"0\", fopen(v[5], \"w\"));"),
    ] {
        let folder = sum(&format!("checker = 'checker.cpp'\nprotocol = '{protocol}'"));
        let main = format!(
            "int main(int, char **v) {{ bool ok = number(v[2]) == number(v[3]); {verdict} }}"
        );
        folder
            .file("p/testlib.h", OWN_HEADER)
            .file("p/checker.cpp", format!("#include \"testlib.h\"\n{main}"));
        folder.also_run("export p out --to hydro");
        assert!(hydro_accepts(&folder, "3\n") && !hydro_accepts(&folder, "4\n"), "{protocol}");
    }
}

#[test]
fn a_python_checker_is_started_by_python3_and_may_repeat_a_traceback() {
    needs!("python3");
    let folder = sum("checker = 'v.py'\nprotocol = 'kattis'");
    folder.file("p/v.py", "import sys\nsys.exit(42 if input() == '3' else 43)");
    folder.text("export p out --to hydro").exits(0).says("needs python3");
    assert!(hydro_accepts(&folder, "3\n") && !hydro_accepts(&folder, "4\n"));

    let folder = sum("checker = 'v.py'\nprotocol = 'testlib'");
    folder
        .file("p/v.py", "import sys\nsys.exit(open(sys.argv[2]).read())")
        .also_run("export p out --to hydro");
    assert!(!hydro_accepts(&folder, "Traceback (most recent call last):\n"));
}

#[test]
fn a_rust_checker_comes_with_what_to_install() {
    let folder = sum("checker = 'check.rs'\nprotocol = 'testlib'");
    folder
        .file("p/check.rs", "fn main() {}")
        .text("export p out --to hydro")
        .exits(0)
        .says("needs rustc");
}

#[test]
fn hydros_own_comparison_is_used_only_where_it_is_the_problems() {
    needs!("g++");
    let folder = sum("compare = 'lines'");
    folder.also_run("export p out --to hydro");
    assert!(folder.read("out/testdata/config.yaml").contains("compare.cc"));

    folder.file("h/config.yaml", "checker_type: default").file("echo.sh", "cat");
    let outputs = ["3 \n\n", "3\n \n", "3\n\n\t", " 3", "3\r\n", " ", "\n"];
    for (number, (output, answer)) in
        outputs.iter().flat_map(|it| [(it, "3\n"), (it, "3\n  "), (it, "")]).enumerate()
    {
        folder.test(&format!("h/{number}"), output, answer);
    }
    folder.also_run("export h same --to hydro").also_run("export h kattis --to kattis --pass-fail");
    assert_eq!(yaml(&folder, "same/testdata/config.yaml")["checker_type"], "default");
    let verdicts = |problem: &str| {
        let ran = folder.run(&format!("run {problem} -s echo.sh --no-skip"));
        crate::harness::joined(&ran.json["results"][0]["cases"], "verdict")
    };
    assert_eq!(verdicts("h"), "AC WA WA WA AC WA WA WA WA WA WA WA AC WA WA WA WA WA WA WA AC");
    assert_eq!(verdicts("kattis"), verdicts("h"));
}
