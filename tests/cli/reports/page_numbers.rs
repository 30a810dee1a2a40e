//! Every grade on the page, on screen and on paper, is the one in `results.json`.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{class_of, jury, saved};
use crate::harness::{Folder, SUM_SH};

/// A class with thirds for scores, lateness, a judge error, a team and eight adjustments.
fn course() -> Folder {
    let folder = Folder::new();
    for (test, input, answer) in [(1, "1 2", "3"), (2, "2 2", "4"), (3, "5 4", "9")] {
        for problem in ["add", "sum"] {
            folder.test(&format!("problems/{problem}/{test}"), format!("{input}\n"), answer);
        }
    }
    folder.file("problems/add/problem.toml", "checker = \"check.sh\"\nprotocol = \"testlib\"");
    folder.file(
        "problems/add/check.sh",
        r#"grep -q boom "$2" && exit 3; [ "$(cat "$2")" = "$(cat "$3")" ]"#,
    );
    let mut roster = "name,id,login,team,submitted\n".to_owned();
    let mut adjustments = "author,problem,score,bonus\n".to_owned();
    let programs = [SUM_SH, "echo 3", "read a b; echo $((a + 2))", "echo boom", "echo 0"];
    for number in 0..9 {
        let day = if number % 3 == 1 { 3 } else { 1 };
        roster += &format!("student-{number},{number}00,s{number},,2026-03-0{day} 10:00\n");
        folder.file(format!("class/s{number}/sum.sh"), programs[number % 3]);
        if number != 7 {
            folder.file(format!("class/s{number}/add.sh"), programs[number % 5]);
        }
        if (1..7).contains(&number) {
            adjustments += &format!("{number}00,sum,,1.{number}\n");
        }
    }
    folder.file("class/blue/sum.sh", SUM_SH).file("class/blue/add.sh", "echo 4");
    roster += "member-a,901,a,blue,2026-03-01 10:00\nmember-b,902,b,blue,2026-03-01 10:00\nabsent,903,c,,\n";
    folder
        .file("roster.csv", roster)
        .file("g/adjustments.csv", adjustments + "700,add,42,\n000,,,5\n");
    let flags = "--roster roster.csv --deadline 2026-03-01 --late-penalty 10 --report-dir g";
    folder.text(&format!("grade class {flags}")).exits(1);
    std::fs::copy(folder.path("g/report.html"), folder.path("../page.html")).unwrap();
    folder
}

fn shown(number: &Value) -> String {
    ((number.as_f64().unwrap() * 100.0).round() / 100.0).to_string()
}

/// The numbers among `texts`, without the marks beside them.
fn numbers<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<String> {
    let words = texts.flat_map(str::split_whitespace);
    words.filter(|word| word.parse::<f64>().is_ok()).map(str::to_owned).collect()
}

#[test]
fn every_number_that_is_shown_or_printed_is_the_one_in_the_results() {
    needs!("chromium", "pdftotext");
    let folder = course();
    let report: Value = folder.read("g/results.json").parse().unwrap();
    let list = |name: &str| report[name].as_array().unwrap().iter();
    let results_of = |standing: &Value| -> Vec<&Value> {
        list("results").filter(|result| result["author"] == standing["author"]).collect()
    };
    assert!(list("results").any(|result| result["verdict"] == "JE"));
    assert!(list("results").any(|result| result["handed_in"]["days_late"] == 2));
    assert_eq!(list("results").filter(|result| result["submission"] == "blue/sum.sh").count(), 2);

    let mut browser = Browser::show(&folder);
    let cells = "return all('.on-screen .grid tbody tr').map((row) => [...row.cells].map((cell) => (cell.querySelector('.cell') ?? cell).firstChild.textContent));";
    let rows: Vec<Vec<String>> = serde_json::from_value(browser.run(cells)).unwrap();
    let adjusted = browser.run("all('details').forEach((one) => one.open = true); return all('section').filter((card) => card.firstChild.textContent === 'Adjustments').length;");
    assert_eq!((rows.len(), adjusted), (12, json!(1)));
    let printed = browser.print(&folder).concat();
    let (grid, notes) = printed.split_once("Adjustments").expect(&printed);
    let grid = grid.rsplit_once("Grades").unwrap().1;
    let mut totals = Vec::new();
    for (standing, row) in list("standings").zip(&rows) {
        let (name, own) = (standing["author"].as_str().unwrap(), results_of(standing));
        let scores = own.iter().map(|result| &result["score"]).filter(|score| !score.is_null());
        let total = standing["rank"].as_u64().map(|_| &standing["total"]);
        totals.extend(total.and_then(Value::as_f64));
        let rank = Some(&standing["rank"]).filter(|rank| !rank.is_null());
        let mut expected: Vec<String> =
            rank.into_iter().chain(scores).chain(total).map(shown).collect();
        assert_eq!(row[1], name);
        assert_eq!(numbers(row.iter().map(String::as_str)), expected, "{name}");

        let line = grid.lines().find(|line| line.contains(name)).unwrap();
        let mut on_paper = numbers([line].into_iter());
        expected.push(standing["author_id"].as_str().unwrap().to_owned());
        expected.sort();
        on_paper.sort();
        assert_eq!(on_paper, expected, "{name} in\n{grid}");

        let is_adjusted = own.iter().any(|result| result["adjustments"] != json!([]));
        if is_adjusted && total.is_some() {
            let raw: f64 = own.iter().filter_map(|result| result["raw_score"].as_f64()).sum();
            // The name and the id take a line each, and the numbers stand between them.
            let mut lines = notes.lines().skip_while(|line| !line.contains(name));
            let line = lines.find(|line| numbers([*line].into_iter()).len() > 1).unwrap();
            let both = [shown(&raw.into()), shown(&standing["total"])];
            assert_eq!(numbers([line].into_iter())[..2], both, "{notes}");
        }
    }
    let mean = totals.iter().sum::<f64>() / totals.len() as f64;
    let median = (totals[(totals.len() - 1) / 2] + totals[totals.len() / 2]) / 2.0;
    let full = totals.iter().filter(|total| **total >= 200.0).count();
    let tiles = [totals.len() as f64, full as f64, median, mean].map(|own| shown(&own.into()));
    assert_eq!(browser.run("return texts('.tiles strong');"), json!(tiles));
    assert_eq!(browser.run("return texts('.on-screen .total small[title=adjusted]').length;"), 1);

    let panels = "return all('.on-screen .cell').map((cell) => (cell.click(), [texts('#opened')[0], texts('dialog header strong')[0] ?? null]));";
    let label = |result: &Value| {
        let text = |field: &str| result[field].as_str().unwrap().to_owned();
        let score =
            (!result["score"].is_null()).then(|| format!(" {} / 100", shown(&result["score"])));
        json!([format!("{} ({}) · {}", text("author"), text("author_id"), text("problem")), score])
    };
    assert_eq!(
        browser.run(panels),
        Value::from_iter(list("standings").flat_map(results_of).map(label))
    );
}

#[test]
fn the_same_source_is_marked_and_shown_side_by_side_and_the_most_failed_test_is_named() {
    needs!("chromium");
    let mut report = class_of(&["a", "b", "c"].map(|name| (name, None, vec![("WA", 0.0)])));
    for (place, name) in ["a.c", "b.c", "c.c"].into_iter().enumerate() {
        report["results"][place]["submission"] = name.into();
    }
    report["results"][0]["cases"][0]["verdict"] = "AC".into();
    report["findings"] = json!([{"code": "identical-submissions", "severity": "warning",
                                 "problem": "sum", "message": "", "also": ["a.c", "c.c"]}]);
    let script = r#"click("side by side"); return [texts(".cell small"), texts(".sides .listing"), texts(".most-failed")];"#;
    let expected = json!([
        ["WA · same source", "WA", "WA · same source"],
        ["// by a\n", "// by c\n"],
        ["Most failed: test SECRET-name, by 3 programs"]
    ]);
    assert_eq!(Browser::open(&saved(&report), "report saved.json").run(script), expected);
}

#[test]
fn an_audit_shows_every_wrong_solution_beside_the_tests_names() {
    needs!("chromium", "pdftotext");
    let folder = jury();
    for number in 0..4 {
        let name = format!("solutions/wrong_answer/a_rather_long_name_for_mistake_{number}.sh");
        folder.file(name, format!("echo {number}0"));
    }
    folder.file("solutions/wrong_answer/uncaught.sh", SUM_SH);
    folder.text("verify -o ../page.html").exits(1);
    let mut browser = Browser::show(&folder);
    let script = "all('.catches')[0].scrollIntoView({ block: 'center' }); return all('.catches :is(th, td)').filter(isSeen).length;";
    for width in [1280, 390] {
        assert_eq!(browser.resize(width, 900).run(script), 3 * 7, "{width} px");
    }
    assert!(browser.print(&folder).concat().contains("caught by no"));
}
