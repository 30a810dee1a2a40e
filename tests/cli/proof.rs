//! Nobody is called wrong without proof that the input is valid and the answer right.

use crate::harness::{Folder, joined};

const FIRST_HALF: &str = "read s; echo ${s:0:${#s}/2}";
const SECOND_HALF: &str = "read s; echo ${s:${#s}/2}";

/// Each input is a word written twice, which no inferred spec says.
fn doubled_words() -> Folder {
    let folder = Folder::new();
    for (number, word) in "a ab cab dcba bbcad abcabd ddacbca cc dab".split(' ').enumerate() {
        folder.test(&format!("p/tests/{number}"), format!("{word}{word}\n"), format!("{word}\n"));
    }
    folder.file("p/solutions/accepted/first.sh", FIRST_HALF).file("second.sh", SECOND_HALF);
    folder
}

#[test]
fn a_find_from_an_inferred_spec_is_a_question_until_the_spec_is_confirmed() {
    for command in ["strengthen", "stress"] {
        let folder = doubled_words();
        let line = format!("{command} p -s second.sh --iterations 40 --save p/tests");
        let before = folder.snapshot("p");
        let ran = folder.run(&line);
        let strength = &ran.exits(0).json["strength"][0];
        assert_eq!(joined(&strength["disagreements"], "submission"), "second.sh");
        assert_eq!(joined(&strength["exposed"], "submission"), "");
        let shown = folder.text(&line);
        shown.says("Is this a valid input?").says("infer --exact --write").never_says("is wrong");
        assert_eq!(folder.snapshot("p"), before);

        folder.text("infer p --exact --write").exits(0);
        folder.text(&line).exits(1).says(&format!("wrote p/tests/{command}-1.in"));
    }
}

#[test]
fn validators_vouch_for_the_inputs_of_an_inferred_spec() {
    let folder = doubled_words();
    let validator = "read s; h=${s:0:${#s}/2}; [ $s = $h$h ] && exit 42; exit 43";
    folder
        .file("check.sh", validator)
        .file("short.sh", "read s; echo ${s:0:${#s}/2} | sed s/aa/a/");
    let line = "strengthen p -s second.sh -s short.sh --validator check.sh --iterations 20";
    let ran = folder.run(line);
    assert_eq!(joined(&ran.exits(1).json["strength"][0]["exposed"], "submission"), "short.sh");
}

#[test]
fn where_the_jurys_solutions_differ_none_is_blamed_and_nothing_is_saved() {
    let folder = doubled_words();
    folder.file("p/input.spec", "s: word \"a-d\" length 2..14\n");
    folder.file("p/solutions/accepted/second.sh", SECOND_HALF);
    let before = folder.snapshot("p");
    for line in ["strengthen p", "stress p -s p/solutions/accepted/second.sh"] {
        let ran = folder.run(&format!("{line} --iterations 40 --save p/tests"));
        ran.exits(1).says("the jury's solutions differ").gets("");
        let strength = &ran.json["strength"][0];
        assert_eq!(joined(&strength["exposed"], "submission"), "");
        assert_eq!(strength["doubts"][0]["jury"], true);
    }
    assert_eq!(folder.snapshot("p"), before);
}
