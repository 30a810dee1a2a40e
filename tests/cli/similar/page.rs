//! A pair on the page, in a real browser.

use serde_json::json;

use super::class;
use super::programs::PYTHON;
use crate::reports::browser::Browser;

#[test]
fn a_pair_opens_side_by_side_from_either_cell_and_has_a_link_and_a_printout_of_its_own() {
    needs!("chromium", "pdftotext", "python3");
    let folder = class();
    folder.file("class/zed/sum.py", format!("# </script><img src=x>\n{}", PYTHON.original(1)));
    let mut browser = Browser::open(&folder, "grade class");
    let from_cells = r#"
        const cells = all(".cell").filter((cell) => cell.textContent.includes("similar"));
        return cells.map((cell) => (cell.click(), click("100% alike with"), location.hash));"#;
    let link = "#open=s1&problem=sum&with=zed";
    assert_eq!(browser.run(from_cells), json!([link, link]));
    browser.run("history.back();");
    browser.waits_for("texts('#opened')[0] === 'zed · sum'").run("click('Close');");
    browser.waits_for("location.hash === '' && all('dialog').length === 0");

    let seen = r#"
        const [left, right] = all(".side").map((side) => side.getBoundingClientRect());
        const starts = all(".side").map((side) => [...side.querySelectorAll("[data-starts]")].map((line) => line.dataset.line));
        return [left.right <= right.left, starts, all("img").length, texts("dialog tbody td")[1],
                texts(".among-pairs figcaption")[0], texts(".among-pairs li:last-child")[0]];"#;
    let starts = [["1", "7", "13"], ["2", "8", "14"]];
    let expected = json!([
        true,
        starts,
        0,
        "nobody",
        "All 21 pairs in the class that are long enough to tell, by percent alike",
        "▼195"
    ]);
    assert_eq!(browser.visit(link).run(seen), expected);
    let printed = browser.print(&folder).concat();
    assert_eq!(printed.matches("def f2(x):").count(), 2, "{printed}");
    assert!(printed.contains("s1 and zed") && !printed.contains("s0"), "{printed}");

    browser.visit("#open=zed&problem=sum");
    assert!(!browser.print(&folder).concat().contains("alike"));
}

#[test]
fn the_page_of_similar_lists_groups_and_pairs() {
    needs!("chromium");
    let folder = class();
    folder.file("class/ann/sum.py", PYTHON.disguised(2)).file("old.py", PYTHON.original(2));
    let script = r#"click("ann and old.py"); return [texts(".ring"), texts(".sides small")];"#;
    let expected = json!([["A group of 3: ann · s2 · old.py"], ["ann/sum.py", "from the archive"]]);
    assert_eq!(Browser::open(&folder, "similar class --archive old.py").run(script), expected);
}
