use super::{HALF, MAX, SUM, course};
use crate::harness::joined;
use crate::zips::zip;

const TABLE: &str = "alice: 100 100; bob: - 50";

#[test]
fn every_plain_layout_gives_the_same_grades_as_a_folder_and_as_a_zip() {
    for [sum, max, half] in [
        ["alice/sum.sh", "alice/MAX.SH", "bob/Sum.sh"],
        ["alice/sum/main.sh", "alice/max/x.sh", "bob/hw/src/my_sum_final.sh"],
        ["sum/alice.sh", "Max/alice/a.sh", "sum/bob_sum.sh"],
        ["alice_sum.sh", "alice-max.sh", "sum_bob.sh"],
        ["hw 3/all/alice/sum.sh", "hw 3/all/alice/max.sh.txt", "hw 3/all/bob/sum.sh"],
        ["source/alice/sum/sum.sh", "source/alice/max.sh", "source/bob/sum.sh"],
        ["alice_sum/x.sh", "alice_max/x.sh", "bob_sum/x.sh"],
        [
            "lab-1-submissions/lab-1-alice/sum.sh",
            "lab-1-submissions/lab-1-alice/max.sh",
            "lab-1-submissions/lab-1-bob/sum.sh",
        ],
    ] {
        let files = [(sum, SUM), (max, MAX), (half, HALF)];
        let folder = course();
        folder.files("class", &files).run("grade class").grades(TABLE).finds("").exits(0);
        folder.file("class.zip", zip(&files)).run("grade class.zip").grades(TABLE).finds("");
    }
}

#[test]
fn a_canvas_export_gives_ids_lateness_and_the_last_upload() {
    let files = [
        ("doejane_11_900_sum.sh", HALF),
        ("doejane_11_1000_sum-1.sh", ". \"$(dirname \"$0\")/adding.sh\""),
        ("doejane_11_1001_adding-1.sh", SUM),
        ("doejane_LATE_12_903_max.sh", MAX),
        ("李雷_13_text.html", "<p>sorry</p>"),
    ];
    let ran = course().file("submissions.zip", zip(&files)).run("grade submissions.zip");
    ran.grades("doejane (11): - 100; doejane (12): 100 -; 李雷 (13): - -")
        .says("Canvas")
        .finds("unmatched-submission")
        .exits(0);
    assert_eq!(ran.json["results"][2]["handed_in"]["late"], true);
    assert_eq!(joined(&ran.json["grading"]["authors"], "canvas_id"), "11 12 13");
}

#[test]
fn a_moodle_export_keeps_namesakes_apart_and_opens_their_zips() {
    let folder = course();
    folder.file(
        "class/Li Wei_7_assignsubmission_file_/work.zip",
        zip(&[("work/sum.sh", SUM), ("work/max.sh", MAX), ("__MACOSX/work/._sum.sh", "")]),
    );
    folder.files(
        "class",
        &[
            ("Li Wei_8_assignsubmission_file/sum.sh", HALF),
            ("Ann B._9_assignsubmission_file_max.sh", MAX),
            ("latecomer/sum.sh", "echo 9"),
        ],
    );
    folder
        .run("grade class")
        .grades("Ann B. (9): 100 -; latecomer: - 50; Li Wei (7): 100 100; Li Wei (8): - 50")
        .finds("");
}

#[test]
fn of_blackboards_attempts_the_last_counts_or_the_best() {
    let folder = course();
    folder.files(
        "class",
        &[
            ("Week 3_ab1_attempt_2024-01-09-10-00-00_sum.sh", SUM),
            ("Week 3_ab1_attempt_2024-01-09-10-00-00_max.sh", MAX),
            ("Week 3_ab1_attempt_2024-01-10-09-00-00_my_sum.sh", HALF),
            ("Week 3_ab1_attempt_2024-01-10-09-00-00.txt", "Name: A B"),
        ],
    );
    folder.run("grade class").grades("ab1 (ab1): 100 50").finds("");
    folder.run("grade class --attempt best").grades("ab1 (ab1): 100 100").finds("");
}

#[test]
fn cloned_repositories_are_named_by_their_logins() {
    let files = [
        ("a-b-c-d/.git/HEAD", ""),
        ("a-b-c-d/sum.sh", SUM),
        ("a-b-e/.git/HEAD", ""),
        ("a-b-e/README.md", ""),
    ];
    course().files("class", &files).run("grade class").grades("c-d: - 100; e: - -").exits(0);
}

#[test]
fn with_one_problem_a_file_is_named_after_its_author() {
    let folder = course();
    folder.files(
        "class",
        &[
            ("alice.sh", SUM),
            ("alice_smith.sh", HALF),
            ("s_1.sh", "echo"),
            ("s_2.sh", "echo 5"),
            ("s_2_v2.sh", "echo 4"),
            ("list.csv", ""),
        ],
    );
    folder
        .run("grade class --problems problems/sum")
        .grades("alice: 100; alice_smith: 50; s_1: 0; s_2: 0")
        .exits(0);
    folder
        .file("lone/alice/x.sh", SUM)
        .run("grade lone --problems problems/sum")
        .grades("alice: 100");
}

#[test]
fn one_students_own_folder_is_one_author() {
    course()
        .files("submission", &[("sum.sh", SUM), ("max/main.sh", MAX)])
        .run("grade submission")
        .grades("submission: 100 100");
}

#[test]
fn a_pattern_covers_the_rest_and_what_misses_it_is_an_error() {
    let folder = course();
    folder.files(
        "class",
        &[("room1/07-a_b/sum.sh", SUM), ("room2/08-c/MAX.sh", MAX), ("stray.sh", SUM)],
    );
    folder
        .run("grade class --pattern '{id}-{author}/{problem}.*'")
        .grades("a_b (07): - 100; c (08): 100 -")
        .says("does not fit")
        .exits(1);
    folder
        .file("flat/a_b_sum.sh", SUM)
        .run("grade flat --pattern '{author}_{problem}.*'")
        .grades("a_b: - 100");
    folder.text("grade class --pattern '{name}/*'").says("{author}").exits(2);
}

#[test]
fn aliases_and_titles_name_a_problem() {
    let folder = course();
    folder
        .file("problems/sum/problem.toml", "aliases = ['A', '求和']")
        .file("problems/max/problem.toml", "name = 'The Larger'");
    folder.files(
        "class",
        &[("john_a_smith_the_larger.sh", MAX), ("john_a_smith_a.sh", SUM), ("张三求和.sh", HALF)],
    );
    folder.run("grade class").grades("john_a_smith: 100 100; 张三: - 50").finds("");
}

#[test]
fn names_survive_legacy_encodings_and_macos_accents() {
    let renamed = |names: &[(&str, &[u8])]| {
        let entries: Vec<_> = names.iter().map(|(name, _)| format!("{name}/sum.sh")).collect();
        let mut bytes = zip(&entries.iter().map(|name| (name.as_str(), SUM)).collect::<Vec<_>>());
        for (name, legacy) in names {
            for at in memchr::memmem::find_iter(&bytes.clone(), name) {
                bytes[at..at + legacy.len()].copy_from_slice(legacy);
            }
        }
        bytes
    };
    let folder = course();
    let grade =
        |flags: &str| folder.run(&format!("grade class.zip --problems problems/sum {flags}"));
    folder.file(
        "class.zip",
        renamed(&[("qqqq", b"\xD5\xC5\xC8\xFD"), ("wwww", b"\xC0\xEE\xCB\xC4")]),
    );
    grade("").exits(1).finds("encoding");
    grade("--encoding gbk").grades("张三: 100; 李四: 100").finds("");
    // The second byte of this name is a backslash.
    folder.file(
        "class.zip",
        renamed(&[("qqqq", b"\x94\x5C\x93\x6F"), ("wwww", b"\x8E\x52\x93\x63")]),
    );
    grade("--encoding shift_jis").grades("山田: 100; 能登: 100");
    folder.file("class.zip", renamed(&[("qqqq", b"Jos\x82"), ("Zoe\u{308}", b"")]));
    grade("").says("pass --encoding");
    for label in ["cp850", "CP437"] {
        grade(&format!("--encoding {label}")).grades("José: 100; Zoë: 100").never_says("guess");
    }
}

#[test]
fn every_file_is_accounted_for_and_a_dry_run_runs_nothing() {
    let folder = course();
    folder.files(
        "class",
        &[
            ("alice/sum.sh", SUM),
            ("alice/notes.pdf", ""),
            ("alice/.DS_Store", ""),
            ("alice/mystery.py", ""),
            ("bob/sum.docx", ""),
            ("carol.rar", ""),
            ("dave.zip", "not a zip"),
            ("erin/sum.rb", ""),
        ],
    );
    std::fs::create_dir(folder.path("class/frank")).unwrap();
    folder.link("class/grace/sum.sh", "../alice/sum.sh");
    let ran = folder.run("grade class --dry-run");
    ran.grades("")
        .exits(1)
        .says("names none of the problems")
        .says("not a zip")
        .says("no known language")
        .says("is a link");
    let files = &ran.json["grading"]["files"];
    assert_eq!(joined(files, "author"), "alice alice alice alice bob carol dave erin frank grace");
    assert_eq!(
        joined(files, "graded"),
        "false false false true false false false false false false"
    );
    assert_eq!(joined(&ran.json["findings"], "severity").matches("error").count(), 5);
}

#[test]
fn one_students_nested_or_enormous_zip_costs_nobody_else_anything() {
    let folder = course();
    let mut huge = zip(&[("inner.zip", "x"), ("sum.sh", SUM)]);
    let header = memchr::memmem::find(&huge, b"PK\x01\x02").unwrap();
    huge[header + 24..header + 28].copy_from_slice(&0xF000_0000_u32.to_le_bytes());
    folder
        .file("class/alice.zip", huge)
        .file("class/bob.zip", zip(&[("../../sum.sh", SUM), ("max.sh", MAX)]));
    folder.file("class/carol/sum.sh", "#".repeat(5 << 20)).file("class/dave/sum.sh", SUM);
    folder
        .run("grade class")
        .grades("alice: - -; bob: 100 -; carol: - CE; dave: - 100")
        .says("unpacks to more than 256 MB")
        .says("limit of 4 MB");
}

#[test]
fn nothing_to_grade_is_an_error_with_advice() {
    course().text("grade nowhere").says("nowhere").exits(2);
    course().file("class/a.pdf", "").text("grade class").says("only a.pdf").exits(2);
    crate::harness::Folder::new()
        .file("class/a.sh", SUM)
        .text("grade class")
        .says("--problems")
        .exits(2);
}

#[test]
fn problems_and_reports_among_the_submissions_are_not_taken_for_authors() {
    let folder = course();
    folder
        .file("problems/sum/model.sh", SUM)
        .files(".", &[("alice/sum.sh", SUM), ("bob/max.sh", MAX)]);
    for _ in 0..2 {
        let ran = folder.run("grade . --problems problems --report-dir grades");
        ran.grades("alice: - 100; bob: 100 -").finds("");
    }
}
