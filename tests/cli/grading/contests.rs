//! A contest's standings, from a log, a pattern or a package.

use serde_json::{Value, json};

use super::{HALF, MAX, SUM, course};
use crate::harness::{Folder, Ran, joined};

pub const GRADE: &str = "grade runs --log log.csv --ranking icpc --length 5h --freeze 1h";

/// t2 and t3 are equal in everything. t4 has their penalty, and a later last solution.
pub fn contest() -> Folder {
    let folder = course();
    let files = [("sum.sh", SUM), ("max.sh", MAX), ("wa.sh", HALF), ("ce.c", "int main( {")];
    let log = "author,problem,time,file\n\
               t1,sum,0:12:30,wa.sh\nt1,sum,5,ce.c\nt1,sum,0:20:59,sum.sh\nt1,sum,30,wa.sh\n\
               t1,max,4:00:00,max.sh\nt1,max,100,wa.sh\n\
               t2,sum,0:20:10,sum.sh\nt2,max,60,max.sh\nt3,sum,0:20:40,sum.sh\nt3,max,1:00:30,max.sh\n\
               t4,sum,0:10:00,wa.sh\nt4,max,1:20:00,max.sh\nt4,sum,5:00:00,sum.sh\n\
               t5,max,299,wa.sh\n";
    folder.files("runs", &files).file("log.csv", log);
    folder
}

/// `rank author solved penalty` for each team.
fn board(standings: &Value) -> String {
    let row = |team: &Value| {
        let fields = ["rank", "author", "solved", "penalty"].map(|field| team[field].to_string());
        fields.join(" ").replace('"', "")
    };
    standings.as_array().unwrap().iter().map(row).collect::<Vec<_>>().join("; ")
}

impl Ran {
    #[track_caller]
    fn ranks(&self, expected: &str) -> &Self {
        assert_eq!(board(&self.json["standings"]), expected, "{}", self.stderr);
        self
    }
}

const FINAL: &str = "1 t2 2 80; 1 t3 2 80; 3 t1 2 300; 4 t4 1 80; 5 t5 0 0";

#[test]
fn an_icpc_board_has_penalties_ties_first_solves_and_a_freeze() {
    needs!("gcc");
    let folder = contest();
    let ran = folder.run(&format!("{GRADE} --report-dir g"));
    ran.exits(0).ranks(FINAL);
    let frozen = "1 t2 2 80; 1 t3 2 80; 3 t1 1 40; 4 t4 1 80; 5 t5 0 0";
    assert_eq!(board(&ran.json["frozen_standings"]), frozen);
    let history = &ran.json["results"][1]["history"];
    assert_eq!(joined(history, "verdict"), "CE WA AC WA");
    assert_eq!(joined(history, "time"), "0:05:00 0:12:30 0:20:59 0:30:00");

    let public: Value = serde_json::from_str(&folder.read("g/frozen-scoreboard.json")).unwrap();
    let hidden = json!({"problem_id": "max", "num_judged": 1, "num_pending": 1, "solved": false});
    assert_eq!(public["rows"][2]["problems"][0], hidden);
    assert_eq!(
        public["rows"][2]["score"],
        json!({"num_solved": 1, "total_time": "0:40:00", "time": "0:20:00"})
    );
    assert!(
        folder.read("g/grades.csv").contains("3,t1,,2,300,\"solved after 240 minutes, 2 tries\"")
    );
    assert!(!folder.path("g/canvas.csv").exists());
    insta::assert_snapshot!(folder.text("report g").stdout.split("\nok:").next().unwrap());

    std::fs::remove_dir_all(folder.path("runs")).unwrap();
    folder
        .run("regrade g --penalty 0")
        .ranks("1 t2 2 80; 1 t3 2 80; 3 t1 2 260; 4 t4 1 80; 5 t5 0 0");
}

#[test]
fn shards_give_the_same_board() {
    needs!("gcc");
    let folder = contest();
    for number in 1..=2 {
        folder.also_run(&format!("{GRADE} --shard {number}/2 -o {number}.json"));
    }
    folder.run("report 1.json 2.json --report-dir g").ranks(FINAL);
    folder.run("regrade g --log log.csv").ranks(FINAL);

    // With the files gone, the merged results still have every attempt.
    std::fs::remove_dir_all(folder.also_run("report 1.json 2.json --report-dir h").path("runs"))
        .unwrap();
    folder.run("regrade h").ranks(FINAL);
}

#[test]
fn the_earlier_last_solution_breaks_a_tie_and_paths_may_give_the_times() {
    let folder = course();
    let files =
        [("a/10_sum.sh", SUM), ("a/50_max.sh", MAX), ("b/25_sum.sh", SUM), ("b/35_max.sh", MAX)];
    let line = "grade runs --ranking icpc";
    folder.files("runs", &files).text(line).exits(2).says("--log, or a --pattern with {time}");
    folder
        .run(&format!("{line} --pattern '{{author}}/{{time}}_{{problem}}.*'"))
        .ranks("1 b 2 60; 2 a 2 60");
}

#[test]
fn a_log_may_have_dates_and_a_slip_in_it_is_named_with_its_line() {
    let folder = course();
    let line = "grade runs --log log.csv --ranking icpc";
    let log = |row: &str| folder.file("log.csv", format!("Team;Task;Time;File\n{row}\n"));
    folder.file("runs/1/main.sh", SUM);
    log("a;SUM;1 March 2026 10:42;1").text(line).exits(2).says("--start");
    folder.run(&format!("{line} --start '2026-03-01 10:00'")).ranks("1 a 1 42");
    log("Red Team;sum;9;1\nred  team;sum;7;1").run(line).ranks("1 Red Team 1 7");
    for (row, words) in [
        ("a;add;1;1", "`add` is none"),
        ("a;sum;1;2", "the submissions have no `2`"),
        ("a;sum;1:30;1", "`1:30`"),
    ] {
        log(row).text(line).exits(2).says(&format!("log.csv:2: {words}"));
    }
    log("a;sum;1;1").file("runs/2.sh", SUM).text(line).exits(1).says("is not among the attempts");
}

#[test]
fn a_package_is_rejudged_and_each_verdict_that_differs_is_listed() {
    let objects = [
        ("contest", json!({"id": "c", "duration": "2:00:00", "penalty_time": 10})),
        ("problems", json!([{"id": "p1", "label": "A", "name": "Sum"}])),
        (
            "teams",
            json!([{"id": "1", "name": "t1"}, {"id": "2", "name": "t2"}, {"id": "3", "name": "jury", "hidden": true}]),
        ),
        (
            "submissions",
            json!([
                {"id": "7", "team_id": "1", "problem_id": "p1", "contest_time": "0:05:00.100"},
                {"id": "8", "team_id": "1", "problem_id": "p1", "contest_time": "0:09:00.000"},
                {"id": "9", "team_id": "3", "problem_id": "p1", "contest_time": "0:01:00.000"},
            ]),
        ),
        (
            "judgements",
            json!([
                {"id": "1", "submission_id": "7", "judgement_type_id": "AC"},
                {"id": "2", "submission_id": "8", "judgement_type_id": "AC"},
                {"id": "3", "submission_id": "8", "judgement_type_id": "TLE", "current": false},
            ]),
        ),
    ];
    for is_feed in [false, true] {
        let folder = course();
        folder.files("c/submissions", &[("7/a.sh", HALF), ("8/a.sh", SUM), ("9/a.sh", SUM)]);
        let mut feed = String::new();
        for (kind, data) in &objects {
            feed += &format!("{}\n", json!({"type": kind, "data": data}));
            if !is_feed {
                folder.file(format!("c/{kind}.json"), data.to_string());
            }
        }
        if is_feed {
            folder.file("c/event-feed.ndjson", feed);
        }
        let ran = folder.run("grade c --report-dir g");
        ran.exits(0).ranks("1 t1 1 19; 2 t2 0 0").finds("changed-verdict");
        ran.says("was AC in the contest, and is WA here").says("submissions/7/a.sh");
        assert!(folder.read("g/scoreboard.json").contains("\"problem_id\": \"p1\""));

        std::fs::remove_dir_all(folder.path("c/submissions/7")).unwrap();
        folder.text("grade c").exits(1).says("is an attempt with no source");
    }
}

fn two_tries() -> Folder {
    let folder = Folder::new();
    folder
        .test("problems/b/1", "1\n", "7\n")
        .files("runs", &[("1.sh", "echo 2"), ("2.sh", "echo 7")]);
    folder.file("log.csv", "author,problem,time,file\nred,b,100,1.sh\nred,b,250,2.sh\n");
    folder.also_run("grade runs --log log.csv --ranking icpc --report-dir board");
    folder
}

#[test]
fn a_rejudge_lists_a_team_whose_penalty_has_moved() {
    let folder = two_tries();
    let ran = folder.test("problems/b/1", "1\n", "2\n").text("regrade board");
    ran.says("solved by attempt 2 in minute 250 → solved by attempt 1 in minute 100");
    folder.text("regrade board").never_says("moved");
}

#[test]
fn the_log_still_counts_once_the_submissions_are_gone() {
    let folder = two_tries();
    std::fs::remove_dir_all(folder.path("runs")).unwrap();
    folder.file("log.csv", folder.read("log.csv").replace("250", "130"));
    assert_eq!(folder.run("regrade board").exits(0).json["standings"][0]["penalty"], 150);
    std::fs::remove_file(folder.path("log.csv")).unwrap();
    assert_eq!(folder.run("regrade board").exits(0).json["standings"][0]["solved"], 1);
}

#[test]
fn an_attempt_stays_struck_when_another_is() {
    let folder = two_tries();
    folder.also_run("regrade board --exclude 2.sh");
    assert_eq!(folder.run("regrade board --exclude 1.sh").json["standings"][0]["solved"], 0);
}

#[test]
fn a_team_that_came_after_the_end_is_not_said_to_have_sent_nothing() {
    let folder = contest();
    folder.file("log.csv", "author,problem,time,file\nt1,sum,5,sum.sh\nt2,sum,301,max.sh\n");
    let grade = "grade runs --log log.csv --length 5h --ranking";
    folder.text(&format!("{grade} icpc")).says("1 sent nothing that counts");
    folder.text(&format!("{grade} ioi")).exits(2).says("use --attempt subtasks");
}
