//! What the releases promised: their JSON keeps its fields, and what they stored still opens.
//! They wrote all of `tests/released/` but the settings and the programs. Never renew it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use crate::harness::Folder;

/// Each saved result, with the command that made it.
const SAVED: [(&str, &str); 7] = [
    ("saved/generate.json", "generate"),
    ("saved/run.json", "run problems/sum --all"),
    ("saved/verify.json", "verify problems/sum"),
    ("saved/answers.json", "answers problems/sum"),
    ("saved/stress.json", "stress problems/sum -s class/student-2/sum.sh"),
    ("saved/share-1.json", "grade class --shard 1/2"),
    ("grades/results.json", "grade class"),
];

fn released() -> Folder {
    let folder = Folder::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    for entry in walkdir::WalkDir::new(stored).into_iter().flatten() {
        if entry.file_type().is_file() {
            folder.file(entry.relative_path(), std::fs::read(entry.path()).unwrap());
        }
    }
    folder
}

fn stored(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

/// The types that each field has anywhere, by its path.
fn types(value: &Value, path: &str, found: &mut BTreeMap<String, BTreeSet<&'static str>>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| types(item, &format!("{path}[]"), found));
            "array"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(name, field)| types(field, &format!("{path}.{name}"), found));
            "object"
        }
    };
    found.entry(path.to_owned()).or_default().insert(kind);
}

/// New fields may have come, but every old one has its old value.
#[track_caller]
fn assert_holds(new: &Value, old: &Value, path: &str) {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            for (name, old) in old {
                let new = new.get(name).unwrap_or_else(|| panic!("{path}.{name} is gone"));
                assert_holds(new, old, &format!("{path}.{name}"));
            }
        }
        (Value::Array(new), Value::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_holds(new, old, &format!("{path}[]")));
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn every_json_field_keeps_its_name_and_its_type() {
    let folder = released();
    let (mut old, mut new) = (BTreeMap::new(), BTreeMap::new());
    for (name, line) in SAVED {
        types(&stored(&folder, name), "", &mut old);
        types(&folder.run(line).json, "", &mut new);
    }
    // Nothing is left to write in a set that is generated already.
    std::fs::remove_dir_all(folder.path("problems/sum/tests")).unwrap();
    types(&folder.run("generate problems/sum").json, "", &mut new);
    // Only a large failing input is shrunk.
    folder.file("large.sh", "echo 4; echo 300 200 100 250");
    let line = "stress problems/sum -s class/student-2/sum.sh --generator large.sh";
    types(&folder.run(line).json, "", &mut new);
    assert!(old.len() > 120, "{}", old.len());
    for (path, kinds) in &old {
        let now = new.get(path).unwrap_or_else(|| panic!("{path} is gone"));
        let values = |kinds: &BTreeSet<&'static str>| kinds - &BTreeSet::from(["null"]);
        assert!(values(kinds).is_empty() || values(kinds) == values(now), "{path}: {now:?}");
    }
}

#[test]
fn saved_results_open_whole() {
    let folder = released();
    for (name, _) in SAVED.iter().filter(|(name, _)| !name.contains("share")) {
        assert_holds(&folder.run(&format!("report {name}")).json, &stored(&folder, name), name);
    }
}

#[test]
fn saved_shards_merge_into_the_grades_of_the_whole_class() {
    let folder = released();
    let merged = folder.run("report saved/share-1.json saved/share-2.json");
    merged.exits(0).grades("student-1: 100 100; student-2: - 40; student-3: 0 -");
}

/// When this fails, raise `Digests::VERSION`, and then put the new values here.
#[test]
fn digests_change_only_with_their_version() {
    let folder = released();
    let (old, new) = (stored(&folder, "saved/share-1.json"), folder.run(SAVED[5].1).json);
    let digests = &new["problems"][1]["digests"];
    let parts = ["version", "limits", "judging", "scoring"].map(|part| digests[part].to_string());
    let [test, class] = [&digests["tests"]["small/01"], &new["grading"]["shard"]["submissions"]];
    assert_eq!(
        format!("{} {test} {class}", parts.join(" ")).replace('"', ""),
        "1 8d29e31400cbc98fdece6649ffc45ea5 e0e6861735c5a521677a71c9439b6904 a6665c8574359112b7ae5b1b789479d6 c8e29ebc86e56c58198a3c41788b3c9d 399e9ad1da8d347e8ab74040f3364640"
    );
    let digest = |report: &Value| report["results"][0]["handed_in"]["digest"].clone();
    assert!(digest(&old).is_string());
    assert_eq!(digest(&new), digest(&old));
}

#[test]
fn results_of_another_version_are_judged_again_and_merge_with_no_shard() {
    let folder = released();
    folder.file("late/student-2/half.sh", folder.read("class/student-1/half.sh"));
    let ran = folder.run("grade late --report-dir grades --update");
    ran.exits(0).grades("student-1: 100 100; student-2: 100 40; student-3: 0 -");

    folder.text("grade class --shard 2/2 -o new.json");
    folder.text("report saved/share-1.json new.json").exits(2).says("versions of gradebench");
}

#[test]
fn a_report_folder_is_regraded_in_place_and_no_grade_moves() {
    let folder = released();
    let names = |folder: &Folder| -> BTreeSet<_> {
        folder.snapshot("grades").into_iter().map(|(name, _)| name).collect()
    };
    let before = names(&folder);
    let ran = folder.run("grade class --report-dir grades");
    ran.exits(0).grades("student-1: 100 100; student-2: - 40; student-3: 0 -");
    assert_eq!(ran.json["grading"]["changes"], serde_json::json!([]));
    assert!(names(&folder).is_superset(&before));
    assert_eq!(stored(&folder, "grades/results.json"), ran.json, "the old file was not ours");
}

/// Release 0.2.0 merged late work of s2 and s3 into this folder, and those files are gone.
#[test]
fn a_report_folder_with_merged_work_opens_whole_and_is_regraded() {
    let table =
        "student-1 (1001): 90; student-2 (1002): 100; student-3 (1003): 55; student-4 (1004): -";
    for flags in ["", "--roster merged/roster.csv"] {
        let folder = released();
        let old = stored(&folder, "merged/grades/results.json");
        assert_holds(&folder.run("report merged/grades").json, &old, "merged");
        let canvas = folder.read("merged/grades/canvas.csv");
        folder.run(&format!("regrade merged/grades {flags}")).exits(0).grades(table);
        folder.run("regrade merged/grades").exits(0).grades(table);
        assert_eq!(folder.read("merged/grades/canvas.csv"), canvas);

        folder.test("merged/problems/sum/1", "4 5\n", "9\n").file("merged/class/s1/sum.sh", "echo");
        let ran = folder.run("regrade merged/grades");
        ran.grades(&table.replace("55", "105").replace("90", "0"));
    }
}

#[test]
fn generated_tests_keep_their_bytes() {
    let folder = released();
    let before = folder.snapshot("problems");
    folder.run("generate --check").exits(0).finds("");
    folder.run("generate").exits(0).finds("");
    assert_eq!(folder.snapshot("problems"), before);

    // The tests of stated plans are also made again as they were.
    std::fs::remove_dir_all(folder.path("problems/sum/tests/large")).unwrap();
    folder.run("generate problems/sum").exits(0);
    assert_eq!(folder.snapshot("problems"), before);
}

#[test]
fn the_default_tests_of_the_second_generator_keep_their_bytes() {
    let folder = released();
    let before = folder.snapshot("generator-2");
    folder.run("generate generator-2 --check").exits(0).finds("");
    folder.text("generate generator-2").exits(0).says("--upgrade");
    folder.run("verify generator-2").gets("AC").never_says("stale-generated");
    assert_eq!(folder.snapshot("generator-2"), before);
    folder.also_run("generate generator-2 --upgrade").also_run("generate generator-2 --check");
    assert!(folder.read("generator-2/tests/generated.toml").contains("generator_version = 3"));
}

#[test]
fn old_default_tests_stay_until_their_owner_asks_for_new_ones() {
    let folder = released();
    let tests = "problems/half/tests";
    let before = folder.snapshot(&format!("{tests}/small"));
    folder.text("generate problems/half --seed 1 --count 20").exits(0).says("--upgrade");
    folder.run("verify problems/half").never_says("stale-generated");
    assert_eq!(folder.snapshot(&format!("{tests}/small")), before);
    assert!(folder.path(format!("{tests}/random/11.in")).exists());

    std::fs::remove_file(folder.path(format!("{tests}/max/01.in"))).unwrap();
    folder.text("generate problems/half").exits(1).says("max/01.in").says("generate --upgrade");
    folder.text("generate problems/half --upgrade").exits(0).never_says("--upgrade");
    assert!(folder.read(&format!("{tests}/generated.toml")).contains("generator_version = 3"));
    folder.run("generate --check").exits(0).finds("");
}
