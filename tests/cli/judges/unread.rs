use crate::harness::Folder;

#[test]
fn dmoj_and_sinol_packages_are_refused_until_it_is_said_how_to_judge_them() {
    let dmoj = [
        ("init.yml", "test_cases:\n- {in: a.1.in, out: a.1.out}"),
        ("a.1.in", "7"),
        ("a.1.out", "7"),
        ("notes", ""),
    ];
    let sinol = [
        ("config.yml", "time_limit: 1000"),
        ("in/abc1a.in", "7"),
        ("out/abc1a.out", "7"),
        ("prog/abc.cpp", ""),
    ];
    for files in [dmoj, sinol] {
        let folder = Folder::new();
        files.iter().for_each(|(name, content)| _ = folder.file(name, content));
        folder.text("run -- cat").exits(2).says("were not read").says("--compare tokens");
        folder
            .run("run --compare tokens -- cat")
            .gets("AC")
            .finds("unsupported-setting")
            .says("were not read");
    }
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
