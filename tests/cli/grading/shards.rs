use super::{HALF, MAX, SUM, course};
use crate::harness::Folder;

fn sharded() -> Folder {
    let folder = course();
    for author in 0..7 {
        folder.file(
            format!("class/s{author}/sum.sh"),
            format!("{} # {}", [SUM, HALF][author % 2], author % 6),
        );
        folder.file(format!("class/s{}/max.sh", 2 * author), format!("{MAX} # {author}"));
    }
    for shard in 1..=3 {
        folder.also_run(&format!("grade class --shard {shard}/3 -o {shard}.json"));
    }
    folder
}

#[test]
fn shards_are_balanced_and_merge_into_what_one_machine_gives() {
    let folder = sharded();
    let (whole, merged) = (folder.run("grade class"), folder.run("report 3.json 1.json 2.json"));
    merged.grades(&whole.table()).finds("").exits(0);
    for part in ["findings", "grading", "problems", "sandbox"] {
        assert_eq!(merged.json[part], whole.json[part]);
    }
    assert_eq!(
        ["1", "2", "3"]
            .map(|shard| folder.read(&format!("{shard}.json")).matches("\"handed_in\"").count()),
        [5, 5, 4]
    );
}

#[test]
fn shards_that_do_not_fit_together_are_refused_with_the_cause() {
    let folder = sharded();
    folder.text("report 1.json 3.json").says("these are missing: 2").exits(2);
    folder.text("report 1.json").says("these are missing: 2, 3").exits(2);
    folder.text("report 1.json 2.json 3.json 2.json").says("shard 2/3 is doubled").exits(2);
    let refused = |flags: &str, cause: &str| {
        folder
            .also_run(&format!("grade class -o odd.json {flags}"))
            .text("report 1.json 2.json odd.json")
            .says("odd.json")
            .says(cause)
            .exits(2);
    };
    refused("", "is not");
    refused("--shard 3/4", "one of 4");
    refused("--shard 3/3 -t 5s", "the limits");
    refused("--shard 3/3 --ignore-case", "the comparison");
    folder.test("problems/sum/2", "1 1\n", "2\n");
    refused("--shard 3/3", "different tests (2)");
    folder.file("class/s0/sum.sh", "echo");
    refused("--shard 3/3", "different submissions");
}

#[test]
fn a_share_needs_a_stated_time_limit_and_a_number_in_range() {
    let folder = Folder::new();
    folder
        .file("p/problem.yaml", "")
        .file("p/data/secret/1.in", "1 2\n")
        .file("p/data/secret/1.ans", "3\n");
    folder.file("p/submissions/accepted/a.sh", SUM).file("class/a.sh", SUM);
    folder.text("grade class --problems p --shard 1/2").says("states no time limit").exits(2);
    folder.run("grade class --problems p --shard 1/2 -t 1").grades("a: 100");
    folder.text("grade class --problems p --shard 0/2").says("K/N").exits(2);
}

#[test]
#[cfg(not(feature = "cluster"))]
fn a_build_without_workers_says_how_to_get_them() {
    let folder = course();
    folder.file("class/a/sum.sh", SUM);
    for line in ["worker nats://127.0.0.1:1", "grade class --cluster nats://127.0.0.1:1"] {
        folder.text(line).says("--features cluster").exits(2);
    }
}
