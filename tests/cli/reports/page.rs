//! The page, in a real browser.

use serde_json::{Value, json};

use super::browser::Browser;
use super::{HOSTILE, class, class_of, jury, lone_author, saved};
use crate::harness::Folder;

const PANEL_IS_CLOSED: &str = "all('dialog').length === 0";

/// What `script` returns when it runs on the page that `command` writes.
fn in_browser(folder: &Folder, command: &str, script: &str) -> Value {
    Browser::open(folder, command).run(script)
}

/// 70 authors, each with 50 points for each problem.
fn wide_class(problems: usize) -> Value {
    let names: Vec<String> = (0..70).map(|number| format!("student-{number}")).collect();
    let results = vec![("WA", 50.0); problems];
    class_of(&names.iter().map(|name| (&**name, None, results.clone())).collect::<Vec<_>>())
}

#[test]
fn the_grid_sorts_searches_and_opens_a_submission_from_the_keyboard() {
    needs!("chromium");
    let script = r#"
        const cells = texts(".grid tbody td").slice(12);
        click("maze");
        const sorted = names();
        type("TWIN 2");
        const searched = names();
        all(".cell[tabindex='0']")[0].focus();
        press("ArrowRight");
        document.activeElement.click();
        return { cells, sorted, searched, opened: texts("dialog[open] :is(h2, ins, del, .listing)"), tiles: texts(".tiles strong") };"#;
    let expected = json!({
        "cells": ["–", "100", "judge error", "not final", "4", "did not compile", "0WA", "0",
                  "–", "missing", "missing", "nothing handed in"],
        "sorted": ["student-01", "学生\u{3000}二", "twin", "twin", "student-05", "student-06"],
        "searched": ["twin"],
        "opened": ["twin (2) · maze", "open-answer", "open-output", "// by twin\n"],
        "tiles": ["4", "1", "150", "125"],
    });
    assert_eq!(in_browser(&saved(&class()), "report saved.json", script), expected);
}

#[test]
fn names_sources_and_output_are_text_on_the_page() {
    needs!("chromium");
    let mut report = lone_author(HOSTILE);
    report["results"][0]["cases"][0]["detail"]["stderr"] = format!("<!--<script>{HOSTILE}").into();
    report["grading"]["submissions"] = "<b>&amp;.zip".into();
    report["findings"] =
        json!([{"code": "not-in-roster", "severity": "warning", "message": HOSTILE}]);
    let script = r#"
        const opened = all(".cell").map((cell) => (cell.click(), { tags: all("img, b"), texts: texts("dialog pre") }));
        const quoted = opened.flatMap((panel) => panel.texts).filter((text) => /<img|<b>/.test(text));
        return [document.title, opened.flatMap((panel) => panel.tags).length, names()[0], quoted.length];"#;
    let expected = json!(["<b>&amp;", 0, HOSTILE.replace('\x1b', r"\x1b"), 4]);
    assert_eq!(in_browser(&saved(&report), "report saved.json", script), expected);
}

#[test]
fn a_large_class_is_drawn_in_part_but_searched_whole() {
    needs!("chromium");
    let names: Vec<String> = (0..1000).map(|number| format!("student-{number}")).collect();
    let authors: Vec<_> = names.iter().map(|name| (&**name, None, vec![("WA", 0.0)])).collect();
    let script = r#"
        const first = names().length;
        type("999");
        const found = names();
        type("");
        click("Show all");
        return [first, found, names().length, texts(".rates li")[0]];"#;
    let expected = json!([100, ["student-999"], 1000, "sample/1 ⚠ everybody fails0 of 1000"]);
    assert_eq!(in_browser(&saved(&class_of(&authors)), "report saved.json", script), expected);
}

#[test]
fn the_page_of_verify_shows_its_findings_and_which_test_catches_what() {
    needs!("chromium");
    let folder = jury();
    folder.test("tests/3", "1 2\n", "3\n");
    let script = r#"return [texts(".concerns small").includes(" duplicate-input"), texts(".catches tbody :is(th, td)"), texts(".judgement")];"#;
    assert_eq!(
        in_browser(&folder, "verify -t 9", script),
        json!([true, ["2", "WA"], ["the time limit of 9 s is fine"]])
    );
}

#[test]
fn the_address_names_the_open_submission_the_sort_and_the_search() {
    needs!("chromium");
    let folder = saved(&class());
    let mut browser = Browser::open(&folder, "report saved.json");
    let hash = browser
        .run(r#"click("maze"); type("twin"); all(".cell")[3].click(); return location.hash;"#);
    assert_eq!(hash, "#sort=score-maze&order=down&search=twin&open=twin+%282%29&problem=maze");
    browser.run("history.back();");
    assert_eq!(browser.waits_for(PANEL_IS_CLOSED).run("return names();"), json!(["twin", "twin"]));

    let state = "return [texts('#opened'), all('input')[0].value, texts('[aria-sort] span'), names().length];";
    let linked = browser.visit(hash.as_str().unwrap()).run(state);
    assert_eq!(linked, json!([["twin (2) · maze"], "twin", ["maze"], 2]));
    browser.run("click('Close');");
    let closed = browser.waits_for(PANEL_IS_CLOSED).run("return location.hash;");
    assert_eq!(closed, "#sort=score-maze&order=down&search=twin");

    let stale = browser.visit("#open=gone&problem=maze&sort=%&show=constructor");
    let seen = stale.run("return [texts('dialog header p'), names().length];");
    assert_eq!(seen, json!([["This report has no such submission."], 6]));
}

#[test]
fn a_click_outside_closes_the_panel_but_a_double_click_or_a_selection_does_not() {
    needs!("chromium");
    let folder = saved(&wide_class(15));
    let mut browser = Browser::open(&folder, "report saved.json");
    let (cell, outside) = (browser.place_of(".cell"), [20.0, 300.0]);
    let is_open = "return all('dialog[open]').length === 1;";
    assert_eq!(browser.mouse(cell, cell, 1).mouse(cell, cell, 2).run(is_open), true);
    assert!(cell[0] < browser.run("return box('dialog').x;").as_f64().unwrap());
    let text = browser.place_of("dialog pre");
    assert_eq!(browser.mouse(text, outside, 1).run(is_open), true);
    browser.mouse(outside, outside, 1).waits_for(PANEL_IS_CLOSED);
    assert_eq!(
        browser.run("return [location.hash, document.activeElement.className];"),
        json!(["", "cell scored"])
    );
}

#[test]
fn names_headings_totals_and_notes_stay_in_view_on_a_wide_grid_and_a_narrow_screen() {
    needs!("chromium");
    let folder = saved(&wide_class(15));
    let mut browser = Browser::open(&folder, "report saved.json");
    let script = r#"
        const [frame, row] = [all(".tall")[0], all(".grid tbody tr")[40]];
        frame.scrollIntoView();
        frame.scrollTo(frame.scrollWidth / 8, row.offsetTop - 200);
        const kept = [row.querySelector("bdi"), row.lastChild, ...all("thead :is(.author, .total)")];
        return [frame.scrollLeft > 0, kept.every(isSeen), [...row.querySelectorAll(".cell")].some(isSeen),
                all("thead .score").some(isSeen), document.documentElement.scrollWidth <= innerWidth];"#;
    for width in [1280, 390] {
        assert_eq!(browser.resize(width, 800).run(script), json!(vec![true; 5]), "{width} px");
    }
    browser.run("all('.cell')[0].click(); all('.cases details')[0].open = true;");
    browser.waits_for("all('.cases pre').length > 0");
    let widths = "return ['.cases summary', '.cases pre'].map((part) => box(part).width > 300 && box(part).right <= 390);";
    assert_eq!(browser.run(widths), json!([true, true]));
}

#[test]
fn a_printout_has_every_column_with_headings_on_each_sheet_or_an_open_submission_whole() {
    needs!("chromium", "pdftotext");
    let mut report = wide_class(17);
    let source: String = (0..150).map(|line| format!("call_{line}();\n")).collect();
    report["results"][0]["handed_in"]["sources"][0]["text"] = source.clone().into();
    let folder = saved(&report);
    let mut browser = Browser::open(&folder, "report saved.json");
    browser.run("click('Light / dark');");
    let sheets = browser.print(&folder);
    let graded: Vec<&String> = sheets.iter().filter(|sheet| sheet.contains("student-")).collect();
    assert!(graded.len() > 2 && graded.iter().all(|sheet| sheet.contains("Total")), "{sheets:#?}");
    let rows = || graded.iter().flat_map(|sheet| sheet.lines());
    let words =
        |word: &str| rows().flat_map(str::split_whitespace).filter(|own| *own == word).count();
    assert_eq!(
        rows().filter(|row| row.contains("student-") && row.ends_with(" 850")).count(),
        2 * 70
    );
    assert_eq!(words("WA"), 17 * 70);

    browser.run("all('.cell')[0].click();");
    let printed = browser.print(&folder).concat();
    assert!(source.lines().all(|line| printed.matches(line).count() == 1), "{printed}");
    assert!(!printed.contains("student-1"), "{printed}");
}

#[test]
fn a_test_shows_its_hint_its_groups_and_the_runs_that_were_skipped() {
    needs!("chromium");
    let mut report = class_of(&[("a", None, vec![("AC", 100.0)]), ("b", None, vec![("WA", 0.0)])]);
    report["results"][0]["cases"][1]["group"] = "large".into();
    report["results"][1]["cases"][0]["hint"] = "the sum overflows".into();
    report["results"][1]["cases"][1]["verdict"] = "SK".into();
    let script = r#"all(".cell")[1].click(); return [texts(".rates li")[1], texts(".cases tbody th")[1], texts(".hint")];"#;
    let expected = json!([
        "SECRET-name in large1 passed, 0 failed, 1 not run",
        "SECRET-name in large",
        ["Hint: the sum overflows"]
    ]);
    assert_eq!(in_browser(&saved(&report), "report saved.json", script), expected);
}

#[test]
fn a_graded_submission_shows_its_adjustments_its_breaches_and_the_start_of_a_long_input() {
    needs!("chromium");
    let folder = Folder::new();
    let groups = "[[group]]\nname = 'small'\ntests = ['1']\n[[group]]\nname = 'all'\ntests = ['*']";
    folder.test("problems/sum/1", "1 2\n".repeat(500), "3\n");
    folder.file("problems/sum/problem.toml", format!("forbid = 'echo'\n{groups}"));
    folder.file("class/ann/sum.sh", "echo 4").file("a.csv", "author,problem,bonus\nann,sum,5");
    let script = r#"
        all(".cell")[0].click();
        return [texts(".cell"), texts(".steps li"), texts(".cases tbody th"), texts("dialog dd")[2]];"#;
    let steps = [
        "the tests gave 0",
        "+5 from the teacher",
        "class/ann/sum.sh:1 uses `echo`, which sum forbids",
    ];
    let expected = json!([["5WA · *"], steps, ["1 in small, all"], "1 2\n".repeat(5) + "…"]);
    assert_eq!(in_browser(&folder, "grade class --adjust a.csv", script), expected);
}

#[test]
fn a_contests_page_shows_both_boards_and_a_cell_opens_all_its_attempts() {
    needs!("chromium");
    needs!("gcc");
    let folder = crate::grading::contests::contest();
    let mut browser = Browser::open(&folder, crate::grading::contests::GRADE);
    let rows = browser.run(r#"return all(".board").map((board) => [...board.rows[3].cells].map((cell) => cell.textContent).join(" "));"#);
    assert_eq!(rows, json!(["3 t1 2 300 2/240 2/20", "3 t1 1 40 1+1?/- 2/20"]));
    browser.run(r#"all(".board button").find((cell) => cell.textContent === "2/20").click();"#);
    let verdicts = browser
        .waits_for("all('.attempts').length > 0")
        .run(r#"return texts(".attempts .badge");"#);
    assert_eq!(verdicts, json!(["CE", "WA", "AC", "WA"]));
}
