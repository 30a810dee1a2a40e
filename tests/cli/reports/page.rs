//! The page, in a real browser.

use std::process::Command;

use serde_json::{Value, json};

use super::{HOSTILE, class, class_of, jury, lone_author, saved};
use crate::harness::Folder;

const STEPS: &str = r#"
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const click = (label) => all("button").find((button) => button.textContent.startsWith(label)).click();
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const type = (text) => { all("input")[0].value = text; all("input")[0].dispatchEvent(new Event("input")); };
const names = () => texts(".grid tbody bdi");
"#;

/// What `script` returns when it runs on the page that `command` writes.
fn in_browser(folder: &Folder, command: &str, script: &str) -> Value {
    folder.also_run(&format!("{command} -o ../page.html"));
    let probe = format!(
        r#"<script type="module">{STEPS}
        let found;
        try {{ found = (() => {{ {script} }})(); }} catch (error) {{ found = String(error); }}
        document.body.textContent = "FOUND " + new TextEncoder().encode(JSON.stringify(found)) + " END";
        </script>"#
    );
    folder.file("../page.html", folder.read("../page.html") + &probe);
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --dump-dom";
    let output = Command::new("chromium")
        .args(flags.split_whitespace())
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path("../browser").display()))
        .arg(folder.path("../page.html"))
        .output()
        .unwrap();
    let dom = String::from_utf8_lossy(&output.stdout);
    let found = dom.split_once("<body>FOUND ").and_then(|(_, rest)| rest.split_once(" END"));
    let (bytes, _) = found.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_slice(&bytes.split(',').map(|byte| byte.parse().unwrap()).collect::<Vec<u8>>())
        .unwrap()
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
        return { cells, sorted, searched, opened: texts("dialog[open] :is(h2, ins, del, .listing pre:last-child)"), tiles: texts(".tiles strong") };"#;
    let expected = json!({
        "cells": ["–", "100", "judge error", "not final", "4", "did not compile", "0WA", "0",
                  "–", "missing", "missing", "nothing handed in"],
        "sorted": ["student-01", "学生\u{3000}二", "twin", "twin", "student-05", "student-06"],
        "searched": ["twin"],
        "opened": ["twin (2) · maze", "open-answer", "open-output", "// by twin"],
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
        all(".cell").forEach((cell) => cell.click());
        return [document.title, all("img, b").length, names()[0], texts("dialog pre").filter((text) => /<img|<b>/.test(text)).length];"#;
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
    let script = r#"return [texts(".concerns small").includes(" duplicate-input"), texts(".catches tbody :is(th, td)")];"#;
    assert_eq!(in_browser(&folder, "verify", script), json!([true, ["2", "WA"]]));
}
