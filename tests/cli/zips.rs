use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::harness::{Folder, SUM_SH};

/// A content that starts with `->` makes a link.
pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        if let Some(target) = content.strip_prefix("->") {
            writer.add_symlink(*name, target, SimpleFileOptions::default()).unwrap();
        } else {
            writer.start_file(*name, SimpleFileOptions::default()).unwrap();
            writer.write_all(content.as_bytes()).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_zip_from_a_mac_runs_like_its_folder() {
    let entries = [("1.in", "7"), ("1.out", "7"), ("__MACOSX/._1.in", "x"), (".DS_Store", "x")];
    let folder = Folder::new();
    folder
        .file("sum.zip", zip(&entries))
        .run("run sum.zip -- cat")
        .results("problem", "sum")
        .cases("test", "1")
        .finds("")
        .exits(0);
    assert_eq!(folder.snapshot("../tmp"), []);
}

#[test]
fn backslashes_are_folders_and_a_path_may_lead_into_a_zip() {
    let entries = [
        (r"a\1.in", "1 2\n"),
        (r"a\1.out", "3"),
        ("a/sum.sh", SUM_SH),
        ("b/1.in", "7"),
        ("b/1.out", "8"),
    ];
    let folder = Folder::new();
    folder.file("set.zip", zip(&entries)).run("run set.zip -- cat").results("problem", "a b");
    folder.run("run set.zip/a").results("submission", "sum.sh").exits(0);
}

#[test]
fn nothing_escapes_a_zip() {
    let folder = Folder::new();
    for name in
        ["../../escaped.in", r"..\escaped.in", &folder.path("escaped.in").display().to_string()]
    {
        folder
            .file("bad.zip", zip(&[(name, "7")]))
            .text("run bad.zip -- cat")
            .exits(2)
            .says("would land outside");
    }
    let secret = format!("->{}", folder.file("secret", "hidden text").path("secret").display());
    let entries = [("1.in", "7"), ("1.out", "->1.in"), ("2.in", &secret), ("2.out", "x")];
    folder
        .file("links.zip", zip(&entries))
        .run("run links.zip -- cat")
        .cases("verdict", "AC")
        .finds("dangling-link")
        .never_says("hidden text");
}

#[test]
fn a_zip_that_is_damaged_or_too_large_is_refused() {
    let folder = Folder::new();
    folder.file("text.zip", "not a zip").text("run text.zip -- cat").exits(2).says("text.zip");
    let with_sizes = |size: u32| {
        let mut bytes = zip(&[("1.in", "seven"), ("1.out", "seven"), ("2.in", "seven")]);
        for header in memchr::memmem::find_iter(&bytes.clone(), b"PK\x01\x02") {
            bytes[header + 24..header + 28].copy_from_slice(&size.to_le_bytes());
        }
        bytes
    };
    folder
        .file("huge.zip", with_sizes(0xF000_0000))
        .text("run huge.zip -- cat")
        .exits(2)
        .says("more than 8192 MB");
    folder
        .file("lying.zip", with_sizes(2))
        .text("run lying.zip -- cat")
        .exits(2)
        .says("cannot be unpacked");
}
