use crate::harness::{Folder, Ran, SUM_C, c};

fn entries(folder: &Folder, kind: &str) -> usize {
    std::fs::read_dir(folder.path("../cache/store-1").join(kind)).map_or(0, Iterator::count)
}

#[test]
fn a_build_is_cached_by_its_content_and_its_local_includes() {
    needs!("gcc");
    let folder = Folder::with_sum().with_own_cache();
    let source =
        "#include <stdio.h>\n#include \"../lib/outer.h\"\nint main(void) { printf(\"%d\", N); }";
    folder.file("lib/outer.h", "#include \"inner.h\"").file("lib/inner.h", "#define N 3");
    folder.judge("src/a.c", source, "").gets("AC");
    folder.judge("src/a.c", source, "").gets("AC");
    assert_eq!(entries(&folder, "builds"), 1);
    folder.file("lib/inner.h", "#define N 4").judge("src/a.c", source, "").gets("WA");
    folder
        .file("lib/inner.h", "#ifdef __OPTIMIZE__\n#define N 3\n#else\n#define N 4\n#endif")
        .judge("src/a.c", source, "")
        .gets("AC");
    folder
        .file("config.toml", "[languages.c]\ncompile = 'gcc {sources} -o main'")
        .judge("src/a.c", source, "")
        .gets("WA");
}

#[test]
fn modules_beside_a_source_are_found() {
    needs!("python3", "node", "rustc", "javac");
    let folder = Folder::with_sum();
    folder
        .file("a.py", "import os, one\nfrom pack import two\nprint(one.N + two.N)")
        .file("one.py", "N = 1");
    folder
        .file("pack/__init__.py", "")
        .file("pack/two.py", "from .deep import N")
        .file("pack/deep.py", "N = 2");
    folder.file("b.js", "console.log(require('./three'))").file("three.js", "module.exports = 3");
    folder
        .file("c.rs", "mod three;\nfn main() { println!(\"{}\", three::N) }")
        .file("three.rs", "pub const N: u8 = 3;");
    folder
        .file(
            "D.java",
            "class D { public static void main(String[] a) { System.out.println(Three.N); } }",
        )
        .file("Three.java", "class Three { static int N = 3; }");
    folder.file("e.sh", ". \"$(dirname \"$0\")/lib.sh\"").file("lib.sh", "echo 3");
    folder.run("run -s a.py -s b.js -s c.rs -s D.java -s e.sh -t 10").gets("AC AC AC AC AC");
}

#[test]
fn processes_share_a_cache() {
    needs!("gcc");
    let folder = Folder::with_sum().with_own_cache();
    folder.file("sum.c", SUM_C);
    let children: Vec<_> = (0..4).map(|_| folder.command("run").spawn().unwrap()).collect();
    children
        .into_iter()
        .for_each(|child| _ = Ran::from(child.wait_with_output().unwrap()).exits(0));
    assert_eq!(entries(&folder, "builds"), 1);
}

#[test]
fn a_damaged_entry_is_built_again() {
    needs!("gcc");
    let folder = Folder::with_sum().with_own_cache();
    folder.judge("sum.c", SUM_C, "").gets("AC");
    for (name, _) in folder.snapshot("../cache").iter().filter(|(name, _)| name.ends_with("main")) {
        folder.file(std::path::Path::new("../cache").join(name), "#!/bin/sh\necho 4");
    }
    folder.judge("sum.c", SUM_C, "").gets("AC");
}

#[test]
fn the_cache_is_shown_and_cleared_and_may_be_done_without() {
    needs!("gcc");
    let folder = Folder::with_sum().with_own_cache();
    folder.file("../cache/mine", "kept").judge("sum.c", SUM_C, "--no-cache").gets("AC");
    assert_eq!(entries(&folder, "builds"), 0);
    folder.judge("sum.c", SUM_C, "");
    folder.text("cache").says("builds            1").says("kept under 2048 MB");
    folder.text("cache clear").exits(0);
    assert_eq!((entries(&folder, "builds"), folder.read("../cache/mine")), (0, "kept".to_owned()));
    folder
        .with_variable("GRADEBENCH_CACHE", "sum.c/cache")
        .run("run")
        .gets("AC")
        .finds("cache-unavailable")
        .exits(0);
}

#[test]
fn the_precompiled_header_is_shared_and_changes_no_meaning() {
    needs!("g++");
    let folder = Folder::with_sum().with_own_cache();
    let include = "#include <bits/stdc++.h>\n";
    let plain =
        |number: u32| format!("{include}{include}int main() {{ std::cout << 3; }} // {number}");
    (1..=4).for_each(|number| _ = folder.file(format!("{number}.cpp"), plain(number)));
    folder.run("run -s 1.cpp -s 2.cpp -s 3.cpp -s 4.cpp -j 1").gets("AC AC AC AC");
    assert!(folder.snapshot("../cache").iter().any(|(name, _)| name.ends_with("stdc++.h.gch")));

    folder.file("debug.cpp", format!("#define _GLIBCXX_DEBUG\n{include}int main() {{ std::vector<int> v(1); v.reserve(9); v[5] = 1; std::cout << 3; }}"));
    folder.file("y1.cpp", "#include <cstdio>\n// not bits/stdc++.h\nint y1 = 3; int main() { std::printf(\"%d\", y1); }");
    folder.run("run -s debug.cpp -s y1.cpp").gets("RE AC");
}

#[test]
fn shared_first_includes_give_the_same_program_and_the_same_complaint() {
    needs!("g++");
    let source = |body: &str| {
        format!("#include <cstdio>\n#include <map>\nint main() {{ std::map<int, int> m; {body} }}")
    };
    let [alone, together] = [1, 4].map(|copies| {
        let folder = Folder::with_sum().with_own_cache();
        folder.file("bad.cpp", source("m.insert(3);"));
        let mut line = "run --std c++14 -j 1".to_owned();
        for number in 0..copies {
            folder.file(format!("{number}.cpp"), source(&format!("printf(\"3\"); m[{number}];")));
            line += &format!(" -s {number}.cpp");
        }
        let ran = folder.run(&format!("{line} -s bad.cpp"));
        ran.gets(&format!("{}CE", "AC ".repeat(copies)));
        (ran.json["results"][copies]["message"].clone(), folder.snapshot("../cache"))
    });
    let has_header = |files: &[(std::path::PathBuf, Vec<u8>)]| {
        files.iter().any(|(name, _)| name.ends_with("first_includes.h.gch"))
    };
    assert!(!has_header(&alone.1) && has_header(&together.1));
    assert_eq!(alone.0, together.0);
    for (_, program) in alone.1.iter().filter(|(name, _)| name.ends_with("main")) {
        assert!(together.1.iter().any(|(_, other)| other == program));
    }
}

#[test]
fn javac_gives_the_same_verdicts_from_its_archive() {
    needs!("javac");
    let folder = Folder::with_sum().with_own_cache();
    for (name, value) in [("a", "3"), ("b", "4"), ("c", "1 + 2"), ("d", "x")] {
        let main = format!("public static void main(String[] w) {{ System.out.print({value}); }}");
        folder.file(format!("{name}.java"), format!("class M {{ {main} }}"));
    }
    let ran = folder.run("run -j 1 -s a.java -s b.java -s c.java -s d.java");
    ran.gets("AC WA AC CE");
    assert!(ran.json["results"][3]["message"].as_str().unwrap().starts_with("d.java:1: error"));
    assert!(folder.snapshot("../cache").iter().any(|(name, _)| name.ends_with(".cache")));
}

#[test]
fn one_text_under_many_names_is_built_once_unless_the_name_can_show() {
    let folder = Folder::with_sum().with_own_cache();
    let own_name = c("printf(\"%d\", __FILE__[0] == 'e' ? 3 : 4);");
    let texts = [("a b", c("puts(\"3\");")), ("c d", c("oops")), ("e f", own_name)];
    for (names, text) in texts {
        names.split(' ').for_each(|name| _ = folder.file(format!("class/{name}.c"), &text));
    }
    for _fresh_and_cached in 0..2 {
        let ran = folder.run("grade class --problems tests");
        ran.gets("AC AC CE CE AC WA");
        assert!(ran.json["results"][3]["message"].as_str().unwrap().starts_with("d.c:"));
    }
    assert_eq!(entries(&folder, "results"), 3);
}

#[test]
fn a_compiler_is_bounded_in_what_it_prints() {
    let folder = Folder::with_sum();
    folder.file("config.toml", "[languages.loud]\nextensions = ['loud']\ncompile = 'bash {source}'\nrun = 'true'\nsample = ':'");
    folder
        .judge("a.loud", "yes", "")
        .gets("CE")
        .says("the compiler wrote too much output (it may use 60 s and 2048 MB)");
}
