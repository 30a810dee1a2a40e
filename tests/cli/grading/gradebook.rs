//! A report folder is an assignment: it remembers what it was told, and keeps every attempt.

use rustix::process::{Pid, Signal};

use super::{HALF, MAX, SUM, course};
use crate::harness::{Folder, joined};

const DUE: &str = "--deadline '2026-03-01 23:59' --late-penalty 10";

fn upload(folder: &Folder, source: &str, who: &str, day: u32, problem: &str, text: &str) {
    folder.file(format!("{source}/Lab_{who}_attempt_2026-03-{day:02}-10-00-00_{problem}.sh"), text);
}

fn one_problem() -> Folder {
    let folder = course();
    std::fs::remove_dir_all(folder.path("problems/max")).unwrap();
    folder
}

#[test]
fn a_regrade_needs_nothing_else_from_any_folder_and_any_zone_after_the_course_has_moved() {
    let folder = Folder::new().with_variable("TZ", "EST5");
    folder.test("a/hw1/sum/1", "1 2\n", "3\n").test("a/hw2/add/1", "1 2\n", "4\n");
    folder.files("a/class", &[("s1/sum.sh", "echo 3.01"), ("s2/sum.sh", SUM)]).file(
        "a/roster.csv",
        "name,id,submitted\ns1,1,2026-03-01T23:30:00-05:00\ns2,2,2026-03-04 10:00\ns3,3,\n",
    );
    let flags = "--tolerance 0.1 --out-of 10 --assignment 'HW 1' --report-dir g";
    let first = format!("grade class --problems hw1 --roster roster.csv {DUE} {flags}");
    assert!(
        folder.command(&first).current_dir(folder.path("a")).output().unwrap().status.success()
    );
    let canvas = folder.read("a/g/canvas.csv");
    assert!(canvas.contains("HW 1") && canvas.contains("s2,,2,,,7"), "{canvas}");

    std::fs::rename(folder.path("a"), folder.path("b")).unwrap();
    let folder = folder.with_variable("TZ", "UTC0");
    for line in ["regrade b/g", "grade b/class --report-dir b/g", "report b/g --report-dir b/g"] {
        folder.run(line).exits(0).grades("s1 (1): 100; s2 (2): 70; s3 (3): -");
        assert_eq!(folder.read("b/g/canvas.csv"), canvas, "{line}");
    }
    folder.text("regrade b/g --out-of 20").says("new for this report folder: --out-of 20 (was 10)");
    folder.text("regrade b/g").never_says("new for this");
    assert!(folder.read("b/g/canvas.csv").contains("s2,,2,,,14"));
}

#[test]
fn a_person_may_edit_the_settings_and_a_slip_is_named() {
    let folder = one_problem();
    upload(&folder, "class", "s1", 3, "sum", SUM);
    let text = folder.also_run(&format!("grade class --report-dir g {DUE}")).read("g/grading.toml");
    let edited = format!("# mine\n{}", text.replace("late-penalty = \"10\"\n", ""));
    folder.file("g/grading.toml", &edited).run("regrade g").grades("s1 (s1): 100");
    assert_eq!(folder.read("g/grading.toml"), edited);
    for (line, words) in [
        ("late_penalti = 5", "grading.toml:1: `late_penalti` is no flag"),
        ("late_penalty = 500", "it is a percentage"),
        ("late-penalty = 0.1", "10% or 0.1%"),
        ("sandbox = \"off\"", "`sandbox` is no flag"),
    ] {
        folder
            .file("g/grading.toml", format!("{line}\n{edited}"))
            .text("regrade g")
            .exits(2)
            .says(words);
    }
}

#[test]
fn settings_that_a_student_could_have_written_are_not_read() {
    let folder = one_problem();
    folder.file("class/s1/sum.sh", SUM).also_run("grade class --report-dir class/g");
    folder.run("grade class --report-dir class/g").exits(0);
    let forged = format!("tolerance = 99\n{}", folder.read("class/g/grading.toml"));
    folder.file("class/g/grading.toml", forged);
    folder.text("grade class --report-dir class/g").exits(2).says("gradebench trust");
}

#[test]
fn late_work_is_one_more_source_and_outlives_its_files() {
    let folder = one_problem();
    upload(&folder, "class", "s1", 1, "sum", HALF);
    upload(&folder, "late", "s1", 2, "sum", SUM);
    folder.also_run(&format!("grade class --report-dir g {DUE}"));
    for line in ["grade late --report-dir g", "grade class --update --report-dir g", "regrade g"] {
        folder.run(line).exits(0).grades("s1 (s1): 90");
    }
    // The folder of late work is used again for somebody else.
    std::fs::remove_dir_all(folder.path("late")).unwrap();
    upload(&folder, "late", "s2", 3, "sum", SUM);
    folder.run("regrade g late").grades("s1 (s1): 90; s2 (s2): 80");

    for gone in ["late", "class"] {
        std::fs::remove_dir_all(folder.path(gone)).unwrap();
    }
    folder.test("problems/sum/2", "5 4\n", "8\n");
    folder.run("regrade g").exits(0).grades("s1 (s1): 50; s2 (s2): 40").says("copy stands in");
}

#[test]
fn lateness_never_takes_what_was_earned_on_time() {
    let folder = course();
    for (who, day, problem, text) in [
        ("again", 1, "sum", SUM),
        ("again", 4, "sum", SUM),
        ("again", 4, "max", MAX),
        ("tardy", 1, "sum", HALF),
        ("tardy", 13, "sum", SUM),
        ("worse", 1, "sum", SUM),
        ("worse", 2, "sum", HALF),
    ] {
        upload(&folder, "class", who, day, problem, text);
    }
    let ran = folder.run(&format!("grade class --report-dir g {DUE}"));
    ran.exits(0).grades("again (again): 70 100; tardy (tardy): - 50; worse (worse): - 100");
    assert_eq!(joined(&ran.json["results"][3]["history"], "counts"), "true false");

    // An extension lets the other attempt count, with nothing run. One that is earlier costs nothing.
    folder.file("g/adjustments.csv", "author,deadline\ntardy,2026-03-13\nagain,2026-02-01\n");
    let ran = folder.run("report g --report-dir g");
    ran.grades("again (again): 70 100; tardy (tardy): - 100; worse (worse): - 100");
}

#[test]
fn a_new_deadline_that_needs_an_unjudged_attempt_is_not_final_until_a_regrade() {
    let folder = one_problem();
    upload(&folder, "class", "s1", 1, "sum", HALF);
    upload(&folder, "class", "s1", 13, "sum", SUM);
    folder.also_run("grade class --report-dir g");
    folder.run(&format!("report g --report-dir g {DUE}")).exits(1).finds("not-final");
    folder.run("regrade g").exits(0).grades("s1 (s1): 50");
}

#[test]
fn a_sites_own_word_on_lateness_is_taken_with_its_extensions_and_goes_with_the_deadline() {
    let folder = one_problem();
    folder.file("canvas/sone_LATE_101_9001_sum.sh", SUM);
    folder.run(&format!("grade canvas --report-dir g {DUE}")).grades("sone (101): 90");
    folder.run("regrade g --deadline none").exits(0).grades("sone (101): 100");

    folder.file("moodle/s2_82_assignsubmission_file/sum.sh", SUM).file(
        "sheet.csv",
        "Identifier,Full name,Status,Last modified (submission)\n\
         Participant 82,s2,\"Submitted - Extension granted until: Friday, 6 March 2026, 11:59 PM\",\"5 March 2026, 10:00 PM\"\n",
    );
    folder.run(&format!("grade moodle --roster sheet.csv {DUE}")).grades("s2 (82): 100");
}

#[test]
fn students_and_problems_stay_themselves_through_a_resaved_roster_and_a_rename() {
    let folder = course();
    folder.files("class", &[("s1/sum.sh", HALF), ("s1/max.sh", MAX)]).file("late/s1/sum.sh", SUM);
    folder.file("roster.csv", "name,id,login\nS One,001001,s1\n");
    folder.file("g/adjustments.csv", "author,problem,bonus\n001001,sum,1\n");
    folder.also_run("grade class --roster roster.csv --report-dir g");
    folder.file("roster.csv", "name,id,login\nS One,1001,s1\n");
    std::fs::rename(folder.path("problems/sum"), folder.path("problems/plus")).unwrap();
    folder.file("problems/plus/problem.toml", "aliases = [\"sum\"]");
    folder.run("regrade g late").exits(0).grades("S One (1001): 100 101");
}

#[test]
fn another_assignment_is_refused_unless_the_folder_starts_anew() {
    let folder = course();
    folder.file("c1/s1/sum.sh", HALF).file("c2/s1/max.sh", "echo 2");
    folder.file("g/adjustments.csv", "author,score\ns1,95\n");
    let before = folder.also_run("grade c1 --problems problems/sum --report-dir g").snapshot("g");
    let other = "grade c2 --problems problems/max --report-dir g";
    folder.text(other).exits(2).says("--fresh");
    assert!(folder.snapshot("g") == before);
    folder.run(&format!("{other} --fresh")).exits(0).grades("s1: 50");
    folder.run("regrade g").grades("s1: 50");
    folder.run("regrade g/previous").grades("s1: 95");
}

#[test]
fn a_raised_score_is_questioned_once_the_work_earns_more() {
    let folder = one_problem();
    folder
        .test("problems/sum/2", "5 4\n", "0\n")
        .files("class", &[("s1/sum.sh", SUM), ("s2/sum.sh", HALF)]);
    folder.file("g/adjustments.csv", "author,score\ns1,70\ns2,0\n");
    folder.run("grade class --report-dir g").finds("");
    folder.test("problems/sum/2", "5 4\n", "9\n").also_run("regrade g");
    folder
        .run("regrade g")
        .finds("adjustment")
        .says("s1 was raised to 70, and the work now earns 100");
}

#[test]
fn adjustments_may_be_a_workbook_and_a_near_name_is_never_passed_over() {
    let folder = one_problem();
    upload(&folder, "class", "1001", 3, "sum", SUM);
    folder.also_run(&format!("grade class --report-dir g {DUE}"));
    for name in ["adjustments.csv.txt", "adjustment.csv", "Adjustments (1).csv"] {
        folder
            .file(format!("g/{name}"), "author,score\n1001,1\n")
            .text("regrade g")
            .exits(2)
            .says(name);
        std::fs::remove_file(folder.path(format!("g/{name}"))).unwrap();
    }
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let date = rust_xlsxwriter::ExcelDateTime::from_ymd(2026, 3, 3).unwrap();
    let format = rust_xlsxwriter::Format::new().set_num_format("mm/dd/yy");
    let sheet = workbook.add_worksheet();
    sheet.write_row(1, 0, ["Author", "Bonus", "Deadline"]).unwrap();
    sheet.write_row(3, 0, [1001.0, 2.5]).unwrap();
    sheet.write_datetime_with_format(3, 2, date, &format).unwrap();
    workbook.save(folder.path("g/Adjustments.xlsx")).unwrap();
    folder.run("regrade g").exits(0).grades("1001 (1001): 102.5");
}

#[test]
fn the_gradebooks_scale_is_shown_and_a_score_that_may_be_meant_in_it_is_questioned() {
    let folder = one_problem();
    folder.file("class/s1/sum.sh", HALF).file("g/adjustments.csv", "author,score\ns1,8\n");
    folder
        .text("grade class --report-dir g --out-of 10")
        .says("which is 0.8 of 10 in the gradebook");
    folder
        .file("g/adjustments.csv", "author,score\ns1,80\n")
        .text("regrade g")
        .never_says("warning");
    let grades = folder.read("g/grades.csv");
    assert!(grades.contains(",Grade (10)\r\n") && grades.ends_with(",8\r\n"), "{grades}");
    assert!(folder.read("g/feedback/s1.txt").contains("80/100, which is 8/10"));
    let upload: serde_json::Value = folder.read("g/gradescope.json").parse().unwrap();
    let test = &upload["tests"][0];
    assert_eq!([&upload["score"], &test["score"], &test["max_score"]], [8.0, 8.0, 10.0]);
}

#[test]
fn a_draft_in_moodle_is_named_and_its_comments_are_left_alone() {
    let folder = one_problem();
    folder.file("moodle/s2_82_assignsubmission_file/sum.sh", SUM);
    folder.file(
        "sheet.csv",
        "Identifier,Full name,Status\nParticipant 82,s2,Draft (not submitted)\n",
    );
    folder.run("grade moodle --roster sheet.csv --report-dir g").says("only a draft from s2");
    assert!(!folder.read("g/moodle.csv").contains("Feedback"));
}

#[test]
fn results_that_something_else_has_written_are_compared_as_they_are() {
    let folder = one_problem();
    folder.file("class/s1/sum.sh", HALF).also_run("grade class --report-dir g");
    let first = folder.read("g/results.json");
    folder.file("class/s1/sum.sh", SUM).also_run("regrade g").file("g/results.json", first);
    assert_eq!(folder.run("regrade g").json["grading"]["changes"][0]["before"], 50.0);
}

#[test]
fn two_runs_at_once_take_turns() {
    let folder = one_problem();
    let slow = format!("sleep 0.3; {SUM}");
    folder.file("class/s1/sum.sh", SUM).file("a/s2/sum.sh", &slow).file("b/s3/sum.sh", slow + " ");
    folder.also_run("grade class --report-dir g");
    std::thread::scope(|scope| {
        scope.spawn(|| _ = folder.text("regrade g a").exits(0));
        folder.text("regrade g b").exits(0);
    });
    folder.run("report g").grades("s1: 100; s2: 100; s3: 100");
}

#[test]
fn a_cms_task_adds_up_the_best_of_each_subtask() {
    let folder = Folder::new();
    let task = "name: add\ntime_limit: 1\nmemory_limit: 256\ninfile: ''\noutfile: ''\n";
    folder.file("add/gen/GEN", "#ST: 40\n1\n#ST: 60\n2\n");
    folder.files("add/input", &[("input0.txt", "2 2\n"), ("input1.txt", "100 200\n")]);
    folder.files("add/output", &[("output0.txt", "4\n"), ("output1.txt", "300\n")]);
    let attempts = [("add_v1.sh", "echo 300"), ("add_v2.sh", "echo 0"), ("add_v3.sh", "echo 4")];
    folder.files("subs/c1", &attempts);
    for (mode, score) in [("max_tokened_last", 40), ("max", 60), ("max_subtask", 100)] {
        folder.file("add/task.yaml", format!("{task}score_mode: {mode}\n"));
        folder.run("grade subs --problems add --report-dir g").grades(&format!("c1: {score}"));
    }
    let ran = folder.run("report g --deadline 2026-03-01");
    assert_eq!(
        joined(&ran.grades("c1: 100").json["results"][0]["history"], "counts"),
        "true false true"
    );
}

/// Whatever the order of the commands, the last one gives what one run on the final files gives.
#[test]
fn a_random_term_ends_as_one_fresh_run_does() {
    for seed in 0..5 {
        let (mut random, folder) = (fastrand::Rng::with_seed(seed), course());
        let roster = |zeros: &str| {
            let rows = (0..4).map(|who| format!("student-{who},{zeros}100{who},s{who}\n"));
            folder.file("roster.csv", format!("name,id,login\n{}", rows.collect::<String>()));
        };
        let mut days: Vec<u32> = (1..28).collect();
        random.shuffle(&mut days);
        let mut hand_in = |source: &str, random: &mut fastrand::Rng| {
            let (who, day) = (format!("s{}", random.u8(..3)), days.pop().unwrap());
            let (problem, text) =
                (["sum", "max"][random.usize(..2)], [SUM, MAX, HALF][random.usize(..3)]);
            [source, "all"].iter().for_each(|top| upload(&folder, top, &who, day, problem, text));
        };
        roster("00");
        (0..4).for_each(|_| hand_in("class", &mut random));
        let flags = "--roster roster.csv --deadline 2026-03-14 --late-penalty 5 --out-of 10";
        folder.also_run(&format!("grade class --report-dir g {flags}"));
        for step in 0..10 {
            match random.u8(..8) {
                0 => hand_in("class", &mut random),
                1 | 2 => {
                    let late = format!("late{step}");
                    (0..2).for_each(|_| hand_in(&late, &mut random));
                    let lines =
                        [format!("regrade g {late}"), format!("grade {late} --report-dir g")];
                    folder.also_run(&lines[random.usize(..2)]);
                    if random.bool() {
                        std::fs::remove_dir_all(folder.path(late)).unwrap();
                    }
                }
                3 => _ = folder.test("problems/sum/2", "5 4\n", ["3\n", "9\n"][random.usize(..2)]),
                4 => roster(["", "0"][random.usize(..2)]),
                5 => {
                    let (who, day) = (random.u8(..3), random.u8(1..28));
                    let rows = format!("author,deadline,bonus\n100{who},2026-03-{day:02},2\n");
                    folder.file("g/adjustments.csv", &rows).file("fresh/adjustments.csv", rows);
                    assert_ne!(folder.text("report g --report-dir g").code, Some(2));
                }
                6 => {
                    let mut run = folder.command("regrade g --no-cache").spawn().unwrap();
                    std::thread::sleep(std::time::Duration::from_millis(random.u64(..400)));
                    let signal = [Signal::INT, Signal::KILL][random.usize(..2)];
                    rustix::process::kill_process(Pid::from_child(&run), signal).unwrap();
                    run.wait().unwrap();
                }
                _ => _ = folder.also_run("grade class --update --report-dir g"),
            }
        }
        folder.also_run("regrade g").also_run(&format!("grade all --report-dir fresh {flags}"));
        assert_eq!(folder.read("g/grades.csv"), folder.read("fresh/grades.csv"), "seed {seed}");
    }
}
