use crate::harness::Folder;

#[test]
fn a_dmoj_package_is_refused_until_it_is_said_how_to_judge_it() {
    let folder = Folder::new();
    folder.file("init.yml", "test_cases:\n- {in: a.1.in, out: a.1.out}").test("a.1", "7", "7");
    folder.text("run -- cat").exits(2).says("were not read").says("--compare tokens");
    let ran = folder.run("run --compare tokens -- cat");
    ran.gets("AC").finds("unsupported-setting").says("were not read");
}

#[test]
fn tests_in_an_archive_are_pointed_to() {
    let folder = Folder::new();
    folder
        .file("init.yml", "archive: a.zip")
        .file("a.zip", crate::zips::zip(&[("1.in", "7"), ("1.out", "7")]));
    folder.text("run -- cat").exits(2).says("a.zip: may hold the tests");
    folder.run("run a.zip -- cat").gets("AC");
}
