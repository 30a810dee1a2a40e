//! Similar submissions beside the grades.

use std::io::Read;

use super::class;
use super::programs::PYTHON;
use crate::harness::{Folder, joined};

#[test]
fn grading_points_out_a_copy_and_changes_no_score_no_exit_code_and_no_feedback() {
    needs!("python3");
    let folder = class();
    folder.file("class/zed/sum.py", format!("# by zed\n{}", PYTHON.original(1)));
    let ran = folder.run("grade class --report-dir g --feedback full");
    ran.flags("s1+zed").finds("similar-submissions").says("s1 and zed are 100% alike");
    ran.results("score", &["0.0"; 7].join(" "));
    let wrong = &ran.json["similarity"][0]["wrong_outputs"];
    assert_eq!([joined(wrong, "test"), joined(wrong, "others")], ["1", "0"]);
    for (path, content) in folder.snapshot("g") {
        let text = String::from_utf8_lossy(&content).to_lowercase();
        assert!(!text.contains("plagiar"), "{path:?}");
        let is_for_teachers = ["results.json", "report.html", "junit.xml", "scores.jsonl"]
            .iter()
            .any(|name| path.ends_with(name));
        assert!(
            is_for_teachers || !(text.contains("alike") || text.contains("similar")),
            "{path:?}"
        );
    }
    let mut book =
        zip::ZipArchive::new(std::fs::File::open(folder.path("g/grades.xlsx")).unwrap()).unwrap();
    let mut sheets = String::new();
    book.by_name("xl/workbook.xml").unwrap().read_to_string(&mut sheets).unwrap();
    assert!(sheets.contains(r#"name="Similar""#), "{sheets}");

    let alone = folder.text("grade class --author zed --archive class/s1 --format gradescope");
    alone.exits(0).never_says("alike");
}

#[test]
fn short_programs_are_said_to_be_too_short_and_nobody_is_flagged_even_for_the_same_text() {
    needs!("python3");
    let folder = Folder::new();
    let original =
        "def add(a, b):\n    return a + b\n\nx, y = map(int, input().split())\nprint(add(x, y))\n";
    let copies = [
        ("orig", original.to_owned()),
        ("crlf", original.replace('\n', "\r\n")),
        ("extra_newline", format!("{original}\n")),
        ("name_header", format!("# by me\n{original}")),
        ("tabs", original.replace("    ", "\t")),
        ("renamed", original.replace('x', "p")),
    ];
    folder.test("problems/sum/1", "1 2\n", "3\n");
    for (author, text) in copies {
        folder.file(format!("class/{author}/sum.py"), text);
    }
    folder.run("grade class").flags("").finds("");
    folder
        .text("grade class")
        .says("most programs for sum are too short to tell a copy from chance");
    folder.text("similar class").says("too short to tell a copy from chance, so nobody is flagged");
    let all = folder.run("similar class --top 99");
    assert_eq!(joined(&all.flags("").json["similarity"], "score"), ["1.0"; 15].join(" "));
}

#[test]
fn a_driver_counts_for_nothing_and_what_it_calls_is_used() {
    let folder = class();
    let driver = PYTHON.original(20).replace("f0", "g0") + "from sum import *\nprint(task(1))\n";
    folder
        .file("problems/sum/driver.py", &driver)
        .file("problems/sum/problem.toml", "driver = 'driver.py'");
    let task = |seed| {
        PYTHON
            .function(seed, 5, false)
            .replace("  return", "  x = f6(x)\n  return")
            .replace("f5", "task")
            + &PYTHON.function(seed, 6, false)
    };
    for (author, seed) in [("ann", 30), ("bo", 30), ("cy", 31), ("di", 32)] {
        folder.file(format!("class/{author}/sum.py"), task(seed) + &driver);
    }
    folder.run("similar class --problems problems").flags("ann+bo");
}

#[test]
fn shards_give_the_same_pairs_as_one_machine_even_past_what_a_result_keeps_of_a_source() {
    needs!("python3");
    let folder = class();
    folder.file("class/long/sum.py", "# notes\n".repeat(9000) + &PYTHON.original(2));
    let whole = folder.run("grade class");
    for share in 1..=3 {
        folder.also_run(&format!("grade class --shard {share}/3 -o {share}.json"));
    }
    let merged = folder.run("report 3.json 1.json 2.json");
    merged.flags("long+s2").finds("similar-submissions");
    assert_eq!(merged.json["similarity"], whole.json["similarity"]);
    assert_eq!(merged.json["comparisons"], whole.json["comparisons"]);
    assert_eq!(merged.json["similarity"][0]["matches"][0]["a"]["first_line"], 9001);
}

#[test]
fn late_work_is_compared_with_the_class_and_the_archive_that_were_there_before() {
    needs!("python3");
    let folder = class();
    folder
        .file("class/eve/sum_v1.py", PYTHON.disguised(4))
        .file("class/eve/sum_v2.py", PYTHON.original(8));
    folder.file("old/a.py", PYTHON.original(9));
    folder.run("grade class --archive old --report-dir g").flags("eve+s4");
    folder
        .file("late/tom/sum.py", PYTHON.disguised(0))
        .file("late/uma/sum.py", PYTHON.disguised(9));
    let updated = folder.run("grade late --update --report-dir g");
    updated.flags("eve+s4 s0+tom uma+old/a.py").finds(&["similar-submissions"; 3].join(" "));
}

#[test]
fn the_members_of_a_team_are_not_alike_but_the_team_and_another_author_may_be() {
    needs!("python3");
    let folder = class();
    folder.file("class/red/sum.py", PYTHON.disguised(3));
    folder.file("roster.csv", "name,team\nann,red\nbo,red\n");
    folder.run("grade class --roster roster.csv").flags("ann+s3");
}
