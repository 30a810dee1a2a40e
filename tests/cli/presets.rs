//! Building and judging as the contest's own judge does.

use crate::harness::Folder;

#[test]
fn noi_names_the_files_after_each_problem_and_leaves_stdin_empty() {
    let folder = Folder::new();
    folder.test("day1/sum/1", "7\n", "7\n").test("day2/sum/1", "8\n", "8\n");
    folder.judge("a.sh", "cat sum.in > sum.out", "--preset noi").gets("AC AC");
    folder.judge("b.sh", "cat > sum.out", "--preset noi").gets("WA WA");
    folder.run("run -s b.sh --output-file {problem}.out").gets("AC AC");
}

#[test]
fn any_other_key_beats_the_preset_wherever_it_stands() {
    let folder = Folder::new();
    folder.test("p/1", "a\nb\n", "a b\n").file("a.sh", "cat p.in > p.out");
    folder.run("run p -s a.sh --preset noi").gets("WA");
    folder.file("config.toml", "[defaults]\ncompare = 'tokens'");
    folder.run("run p -s a.sh --preset noi").gets("AC");
    folder.file("p/problem.toml", "preset = 'ioi'").text("run p -s a.sh").exits(2).says("`noi`");
}
