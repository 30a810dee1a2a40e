//! The commands and settings that the docs show, run as they are written.

use std::path::Path;

use crate::grading::{HALF, MAX, SUM, course};
use crate::harness::{BINARY, Folder, Ran, SUM_C};
use crate::judges::{lemon, library_checker, polygon};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each must succeed, but for `stress`, `strengthen` and `main.cpp`, whose examples find a failure. Of cargo's
/// commands only `run` is followed here; `.ci/run` does the others.
const COMMANDS: &str = r#"
gradebench() {
  code=0; "$BINARY" "$@" || code=$?
  case $1 in stress | strengthen | main.cpp) [ $code = 1 ] ;; *) [ $code = 0 ] ;; esac || exit 9
}
cargo() { [ "$1" != run ] || gradebench; }
"#;

/// The page's code blocks in any of these languages.
pub fn blocks(page: &str, languages: &[&str]) -> Vec<String> {
    let text = std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced
        .filter(|(language, _)| languages.contains(language))
        .map(|(_, code)| code.to_owned())
        .collect()
}

fn scripts(page: &str) -> Vec<String> {
    blocks(page, &["sh", "console"])
}

fn pages() -> Vec<String> {
    let docs = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    docs.chain(
        ["README.md", "ARCHITECTURE.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(String::from),
    )
    .filter(|page| page.ends_with(".md"))
    .collect()
}

impl Folder {
    #[track_caller]
    fn follow(&self, script: &str) -> Ran {
        let mut shell = self.command_through(&["sh", "-ec", &format!("{COMMANDS}{script}")], "");
        let ran = Ran::from(shell.env("BINARY", BINARY).output().unwrap());
        ran.exits(0);
        ran
    }
}

pub fn zipped_class() -> Folder {
    let folder = course();
    folder.files(
        "problems",
        &[("sum/solutions/accepted/sum.sh", SUM), ("max/solutions/accepted/max.sh", MAX)],
    );
    folder.file(
        "class.zip",
        crate::zips::zip(&[("a/sum.sh", SUM), ("a/max.sh", MAX), ("b/sum.sh", HALF)]),
    );
    folder
}

#[test]
fn every_page_with_commands_has_a_test_here() {
    let mut pages = pages();
    pages.retain(|page| scripts(page).iter().any(|script| script.contains("gradebench ")));
    pages.sort();
    let tested = [
        "cluster",
        "contests",
        "debugging",
        "export",
        "formats",
        "inferring",
        "kattis",
        "reports",
        "setters",
        "similarity",
        "strengthen",
        "teachers",
        "tutorial",
    ]
    .map(|name| format!("docs/{name}.md"));
    assert_eq!(pages, [&["README.md".to_owned()][..], &tested].concat());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let links = regex::Regex::new(r"\]\(([^)#]*)#?([^)]*)\)").unwrap();
    for page in pages().into_iter().map(|page| Path::new(ROOT).join(page)) {
        for link in links.captures_iter(&std::fs::read_to_string(&page).unwrap()) {
            let target =
                if link[1].is_empty() { page.clone() } else { page.with_file_name(&link[1]) };
            let text =
                String::from_utf8_lossy(&std::fs::read(&target).expect(&link[0])).to_lowercase();
            let mut headings = text
                .lines()
                .filter_map(|line| Some(line.strip_prefix('#')?.trim_start_matches(['#', ' '])));
            let is_there = headings
                .any(|heading| heading.replace(' ', "-").replace(['.', '`', '\''], "") == link[2]);
            assert!(link[2].is_empty() || is_there, "{} in {}", &link[0], page.display());
        }
    }
}

#[test]
fn the_readme_and_the_teachers_guide() {
    needs!("g++", "python3");
    let folder = Folder::new();
    for name in ["problems", "examples", "config.toml"] {
        folder.link(name, Path::new(ROOT).join(name));
    }
    folder.file("week3/1.in", "1 2\n").file("trusted.cpp", SUM_C).file("mine.py", "print(3)");
    let scripts = [scripts("README.md"), scripts("docs/teachers.md")].concat().concat();
    let ran = folder.follow(&format!("{scripts}cargo run --release"));
    let shown = &blocks("README.md", &[""])[0];
    ran.says(shown.lines().next().unwrap()).says(shown.lines().last().unwrap());
    assert!(folder.path("grades/report.html").exists());
    // The first command must need no compiler but Rust's.
    folder.run("run").results("language", "rust rust rust builtin rust rust rust");
    let [adjustments, roster] = &blocks("docs/teachers.md", &["csv"])[..] else {
        panic!("the guide has changed")
    };
    folder.file("roster.csv", roster).file("grades/adjustments.csv", adjustments);
    folder.text("report grades --report-dir grades").exits(0).says("set to 80").says("-5 by the");
    folder.text("grade examples/class --roster roster.csv --dry-run").says("1001");
}

/// Asserts that each line of the page's `text` blocks was printed.
#[track_caller]
fn shows_real_output(page: &str, ran: &Ran) {
    let shown = blocks(page, &["text"]).concat();
    assert!(!shown.is_empty());
    shown.lines().for_each(|line| _ = ran.says(line));
}

#[test]
fn the_tutorial_leads_from_an_empty_folder_to_standings() {
    needs!("g++", "python3");
    let (page, folder) = ("docs/tutorial.md", Folder::new());
    shows_real_output(page, &folder.follow(&scripts(page).concat()));
    assert_eq!(folder.read("round/problems/sum/tests/sample/1.out"), "6\n");
    assert!(folder.path("round/results/feedback").is_dir());
    folder.follow("cd round; gradebench regrade board");
}

#[test]
fn the_page_on_debugging() {
    needs!("g++");
    let (page, folder) = ("docs/debugging.md", Folder::new());
    let source = "#include <iostream>\nint main() { unsigned a, b; std::cin >> a; \
                  while (std::cin >> a >> b) std::cout << int(a + b) << '\\n'; }";
    folder.file("sums/main.cpp", source).test("sums/1", "1\n1 2\n", "3\n");
    folder.test("sums/2", "3\n1 2\n2000000000 2000000000\n3 4\n", "3\n4000000000\n7\n");
    shows_real_output(page, &folder.follow(&format!("cd sums\n{}", scripts(page).concat())));
}

#[test]
fn no_table_cell_is_a_paragraph() {
    let targets = regex::Regex::new(r"\]\([^)]*\)").unwrap();
    for page in pages() {
        let text = std::fs::read_to_string(Path::new(ROOT).join(&page)).unwrap();
        let text = targets.replace_all(&text, "");
        for cell in text.lines().filter(|line| line.starts_with('|')).flat_map(|it| it.split('|')) {
            assert!(cell.chars().count() <= 140, "{page}: {cell}");
        }
    }
}

#[test]
fn the_guide_to_contests() {
    needs!("gcc");
    let folder = crate::grading::contests::contest();
    folder.file("runs.csv", folder.read("log.csv")).files(
        "contest-package",
        &[
            ("teams.json", r#"[{"id": "1", "name": "t9"}]"#),
            (
                "submissions.json",
                r#"[{"id": "1", "team_id": "1", "problem_id": "sum", "contest_time": "0:07:00"}]"#,
            ),
            ("submissions/1/a.sh", SUM),
        ],
    );
    folder.follow(&scripts("docs/contests.md").concat()).says("Frozen at 4:00:00");
    assert!(folder.read("rejudged/grades.csv").contains("1,t9,1,1,7,"));
}

#[test]
fn the_setters_guide() {
    needs!("g++", "python3");
    let (page, folder) = ("docs/setters.md", Folder::new());
    let [init, generate, verify, stress, without_spec, in_ci, answers] = &scripts(page)[..] else {
        panic!("the guide has changed")
    };
    folder.follow(init);
    folder.follow(&format!("cd contest\n{in_ci}"));

    let kadane = |number: &str| {
        format!(
            "#include <stdio.h>\nint main() {{ int n, x; {number} here = 0, best = -2000000000; scanf(\"%d\", &n);\n\
             while (n--) {{ scanf(\"%d\", &x); here = (here > 0 ? here : 0) + x; if (here > best) best = here; }}\n\
             printf(\"%lld\\n\", (long long) best); }}"
        )
    };
    let (right, wrong) = (kadane("long long"), kadane("int"));
    let zigzag = "import sys\nn = int(sys.argv[1]); print(n); print(*(int(sys.argv[2]) % 999 * (-1) ** i for i in range(n)))";
    folder.files(
        "contest/problems/maxsum",
        &[
            ("input.spec", &blocks(page, &["spec"])[0]),
            ("problem.toml", &blocks(page, &["toml"])[0]),
            ("solutions/accepted/kadane.c", &right),
            ("solutions/wrong_answer/overflow.c", &wrong),
            ("generators/zigzag.py", zigzag),
        ],
    );
    folder.follow(&format!("cd contest/problems/maxsum\n{generate}{verify}{stress}"));
    assert!(folder.path("contest/problems/maxsum/tests/stress-1.out").exists());
    folder.files(
        "bare",
        &[("fast.c", &wrong), ("brute.c", &right), ("gen.py", "print(3); print(*[10**9] * 3)")],
    );
    folder.follow(&format!("cd bare\n{without_spec}"));
    folder.file("week3/Input1.txt", "1 2\n").file("old.cpp", SUM_C).follow(answers);
    assert_eq!(folder.read("week3/Output1.txt"), "3\n");
}

#[test]
fn the_page_on_exporting() {
    needs!("g++", "python3");
    let folder = Folder::new();
    folder.link("problems", Path::new(ROOT).join("problems"));
    folder.follow(&scripts("docs/export.md").concat()).says("ok: 5 programs as expected");
}

#[test]
fn the_reports_page() {
    let folder = zipped_class();
    folder.follow(&scripts("docs/reports.md").concat());
    assert!(
        folder.read("junit.xml").contains("<testsuite") && folder.read("canvas.csv").contains("10")
    );
}

#[test]
fn the_page_on_similarity() {
    let folder = zipped_class();
    folder.follow(&scripts("docs/similarity.md").concat());
    assert!(folder.path("pairs.html").exists());
}

#[test]
fn the_page_on_strength_and_the_readme_show_real_output() {
    needs!("gcc");
    let folder = Folder::new();
    folder.link("examples", Path::new(ROOT).join("examples"));
    let ran = folder.follow(&scripts("docs/strengthen.md").concat());
    shows_real_output("README.md", &ran);
    folder.follow(&scripts("docs/inferring.md").concat()).says("a: -1..6, b: ");
}

#[test]
fn the_recipes_for_shards() {
    let page = "docs/cluster.md";
    let (scripts, matrix) = (scripts(page), &blocks(page, &["yaml"])[0]);
    let step = matrix.lines().find_map(|line| line.split_once("- run: ")).unwrap().1;
    for share in [scripts[0].clone(), step.replace("${{ matrix.shard }}", "$SLURM_ARRAY_TASK_ID")] {
        let script =
            format!("for SLURM_ARRAY_TASK_ID in $(seq 8); do\n{share}\ndone\n{}", scripts[1]);
        zipped_class().follow(&script).says("ok: 2 authors graded");
    }
}

#[test]
fn the_pages_on_packages() {
    needs!("g++");
    let day1 = lemon::contest(serde_json::json!({}), &["echo 1.5 2"]);
    day1.file("source/ann/bsrc.sh", "echo 7");
    let packages = [
        ("polygon", polygon::package()),
        ("library-checker-problems", library_checker::repository()),
        ("day1", day1),
    ];
    let folder = Folder::new();
    for (name, package) in &packages {
        folder.link(name, package.path(""));
    }
    folder.files(
        "contest/sum",
        &[
            ("problem.yaml", ""),
            ("data/secret/1.in", "1 2\n"),
            ("data/secret/1.ans", "3\n"),
            ("submissions/accepted/sum.sh", SUM),
        ],
    );
    let ran =
        folder.follow(&[scripts("docs/formats.md"), scripts("docs/kattis.md")].concat().concat());
    ran.says("Polygon layout")
        .says("Library Checker layout")
        .says("LemonLime layout")
        .says("Kattis layout");
}

#[test]
fn every_example_of_settings_is_taken() {
    // Those of assignments change what a right program is, and have a test of their own.
    let pages = pages().into_iter().filter(|page| page != "docs/assignments.md");
    let examples: Vec<String> = pages.flat_map(|page| blocks(&page, &["toml"])).collect();
    assert!(examples.len() >= 6);
    for example in examples {
        let folder = Folder::new();
        for test in ["sample/2", "small/1", "large/1"] {
            folder.test(&format!("problems/sum/tests/{test}"), "1 2\n", "3\n");
        }
        let files = [
            "solutions/partially_accepted/slow.py",
            "solutions/ideas/a.sh",
            "generators/zigzag.py",
            "validator.cpp",
            "small.spec",
        ];
        folder.files("problems/sum", &files.map(|name| (name, "")));
        folder
            .file(
                "problems/sum/input.spec",
                "n: 2..50, k: 1..n\nrepeat n-1 as tree(u, v) {\nu v: 1..n\n}\n",
            )
            .file("three.sh", "echo 3");
        folder.file(
            if example.contains("[defaults]") {
                "config.toml"
            } else {
                "problems/sum/problem.toml"
            },
            &example,
        );
        folder.run("run -s three.sh").gets("AC").finds("").exits(0);
        if example.contains("long-paths") {
            folder.text("generate -s three.sh").exits(0);
        }
    }
}
