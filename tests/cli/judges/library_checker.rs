use sha2::{Digest, Sha256};

use crate::harness::Folder;

const INFO: &str = r#"title = 'Sum'
timelimit = 1.5
[[tests]]
name = "example.in"
number = 1
[[tests]]
name = "random.cpp"
number = 2
[[solutions]]
name = "wa.cpp"
expect = "WA"
[[solutions]]
name = "function.cpp"
function = true
[params]
MOST = 1_000
"#;

fn cpp(headers: &[&str], body: &str) -> String {
    let includes: String = headers.iter().map(|name| format!("#include \"{name}\"\n")).collect();
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n{includes}int main(int, char **v) {{ long long a, b; {body} }}\n"
    )
}

pub fn repository() -> Folder {
    let read = r#"scanf("%lld %lld", &a, &b);"#;
    let check = r#"fscanf(fopen(v[2], "r"), "%lld", &a); fscanf(fopen(v[3], "r"), "%lld", &b); return a != b || a > 2 * MOST;"#;
    let files = [
        ("example_00.in", "1 2\n"),
        ("example_00.out", "3\n"),
        ("random_00.in", "1000 7\n"),
        ("random_00.out", "1007\n"),
        ("random_01.in", "1000 8\n"),
        ("random_01.out", "1008\n"),
    ];
    let hash = |text: &str| {
        Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    };
    let hashes: serde_json::Value =
        files.into_iter().map(|(name, text)| (name, hash(text))).collect();
    let folder = Folder::new();
    folder
        .file("common/random.h", "#define BASE 7")
        .file("math/sum/info.toml", INFO)
        .file("math/sum/hash.json", hashes.to_string())
        .file("math/sum/gen/example_00.in", "1 2\n")
        .file(
            "math/sum/gen/random.cpp",
            cpp(&["random.h", "../params.h"], r#"printf("%lld %d\n", MOST, BASE + atoi(v[1]));"#),
        )
        .file("math/sum/checker.cpp", cpp(&["params.h"], check))
        .file(
            "math/sum/verifier.cpp",
            cpp(&["params.h"], &format!("{read} return a > MOST || b > 7;")),
        )
        .file("math/sum/grader/solve.hpp", "long long solve(long long, long long);")
        .file(
            "math/sum/grader/grader.cpp",
            cpp(&["random.h", "solve.hpp"], &format!(r#"{read} printf("%lld", solve(a, b));"#)),
        )
        .file("math/sum/sol/correct.cpp", cpp(&[], &format!(r#"{read} printf("%lld\n", a + b);"#)))
        .file("math/sum/sol/wa.cpp", cpp(&[], r#"puts("3");"#))
        .file(
            "math/sum/sol/function.cpp",
            "// no main()\nlong long solve(long long a, long long b) { return a + b; }",
        );
    folder
}

#[test]
fn tests_are_generated_to_their_hashes_and_solutions_get_their_verdicts() {
    needs!("g++");
    let folder = repository();
    let before = folder.snapshot("");
    folder
        .run("run --all")
        .gets("AC WA AC")
        .cases("test", "example_00 random_00 random_01")
        .has_limits(1500, 1024)
        .finds("")
        .exits(0);
    folder.text("verify").exits(1).says("math/sum/in/random_01.in: verifier.cpp rejects it");
    assert_eq!(folder.snapshot(""), before);

    folder.edit("math/sum/info.toml", "expect = \"WA\"", "allow_tle = true");
    folder.run("run --all").finds("unexpected-verdict").says("expected only AC or TLE, got WA");
    folder.edit("math/sum/gen/example_00.in", "2", "4");
    folder.run("run").finds("stale-generated").says("example_00.in, example_00.out");
}

#[test]
fn the_shared_headers_are_no_way_to_the_jurys_solutions() {
    needs!("g++");
    let folder = repository();
    folder.judge("a/b/mine.cpp", "#include \"../math/sum/sol/correct.cpp\"", "math/sum").gets("CE");
}

#[test]
fn a_broken_file_is_an_error_with_its_line() {
    let table = [
        ("number = 2", "number = 2000000000", "info.toml:8: `number`"),
        ("random.cpp", "../../../x.cpp", "info.toml:7: `name`: `../../../x.cpp` leads out"),
        ("\"WA\"", "\"CE\"", "info.toml:11: `expect`"),
        ("1.5", "1,5", "info.toml:2:"),
    ];
    for (old, new, message) in table {
        repository().edit("math/sum/info.toml", old, new).text("run").exits(2).says(message);
    }
}
