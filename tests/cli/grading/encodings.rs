//! No encoding is guessed. What is not UTF-8 costs nothing, or names the file and the flag.

use crate::harness::Folder;

const NO_IN_CP1251: &[u8] = b"\xcd\xe5\xf2";
const LEAP_YEAR_IN_GBK: &[u8] = b"\xc8\xf2\xc4\xea";

#[test]
fn a_source_that_prints_legacy_text_has_no_score_until_its_encoding_is_given() {
    for (word, bytes, encoding) in
        [("Нет", NO_IN_CP1251, "cp1251"), ("闰年", LEAP_YEAR_IN_GBK, "gbk")]
    {
        let folder = Folder::new();
        folder.test("p/1", "\n", word).file("class/bob.sh", format!("echo {word}"));
        folder.file("class/ann.sh", [b"echo ", bytes].concat());
        let ran = folder.run("grade class --problems p");
        ran.exits(1).grades("ann: JE; bob: 100").says("ann.sh").says("--encoding");
        let ran = folder.run(&format!("grade class --problems p --encoding {encoding}"));
        ran.exits(0).grades("ann: 100; bob: 100");
    }
}

#[test]
fn stray_bytes_in_a_comment_cost_nothing() {
    needs!("python3");
    let folder = Folder::new();
    folder.test("p/1", "\n", "3");
    folder.file("class/ann.py", [b"print(3) # ", NO_IN_CP1251].concat());
    folder.file("class/bob.py", [b"print(4) # ", LEAP_YEAR_IN_GBK].concat());
    folder.run("grade class --problems p").exits(0).grades("ann: 100; bob: 0").finds("");
}

#[cfg(target_os = "linux")]
#[test]
fn authors_whose_names_are_not_utf8_stay_apart_and_fail_the_run() {
    use std::os::unix::ffi::OsStrExt;

    let folder = Folder::new();
    folder.test("p/1", "\n", "3");
    for (name, source) in [(&b"\xd5\xc5"[..], "echo 3"), (b"\xc0\xee", "echo 4")] {
        folder.file(std::ffi::OsStr::from_bytes(&[b"class/", name, b"/p.sh"].concat()), source);
    }
    folder.run("grade class --problems p").exits(1).finds("encoding").results("score", "0.0 100.0");
    folder.run("grade class --problems p --encoding gbk").exits(0).grades("张: 100; 李: 0");
}
