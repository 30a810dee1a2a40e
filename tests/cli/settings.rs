use crate::harness::{Folder, SUM_SH};

fn limit(folder: &Folder, flags: &str) -> String {
    let limits = &folder.judge("sum.sh", SUM_SH, flags).json["results"][0]["limits"];
    format!("{} {}", limits["time_ms"], limits["time_from"].as_str().unwrap())
}

#[test]
fn a_flag_beats_the_problem_which_beats_the_config() {
    let folder = Folder::with_sum();
    assert_eq!(limit(&folder, ""), "2000 default");
    assert_eq!(limit(folder.file("config.toml", "[defaults]\ntime_limit = 3"), ""), "3000 config");
    assert_eq!(limit(folder.file("problem.toml", "time_limit = '4s'"), ""), "4000 problem");
    assert_eq!(limit(&folder, "-t 1500ms"), "1500 flag");
}

#[test]
fn settings_saved_on_windows_load() {
    let text = "\u{feff}# Größe\r\ntime_limit = \"3s\"\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [text.as_bytes(), &utf16, b"# Gr\xf6\xdfe\ntime_limit = 3"] {
        assert_eq!(limit(Folder::with_sum().file("problem.toml", saved), ""), "3000 problem");
    }
    assert_eq!(
        limit(
            Folder::with_sum().file("config.toml", "\u{feff}[defaults]\r\ntime_limit = 3\r\n"),
            ""
        ),
        "3000 config"
    );
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_its_fix() {
    let table = [
        (
            "problem.toml",
            "\ntimelimit = 1",
            "problem.toml:2: unknown key `timelimit`; did you mean `time_limit`?",
        ),
        ("problem.toml", "time_limit = 2s", "needs quotes"),
        ("problem.toml", "name = “x”", "straight quotes"),
        ("problem.toml", "\n\nmemory_limit = 'lots'", "problem.toml:3: `lots` is not a size"),
        ("problem.toml", "tolerance = -1", "not a tolerance"),
        (
            "problem.toml",
            "\nreference = 'gone.c'",
            "problem.toml:2: cannot open the program gone.c",
        ),
        ("problem.toml", "checker = 'wcnp'", "did you mean `wcmp`?"),
        (
            "problem.toml",
            "[[group]]\nname = 'big'",
            "problem.toml:1: `big` in group `big` matches no test",
        ),
        (
            "config.toml",
            "jobs = 2\ntime_limit = 1",
            "config.toml:2: `time_limit` belongs under a `[defaults]` line",
        ),
        (
            "config.toml",
            "[defaults]\nreference = 'x'",
            "config.toml:2: `reference` is about one problem",
        ),
        (
            "config.toml",
            "[languages.c]\nrun = '{binary}'",
            "config.toml:1: [languages.c] uses {binary}",
        ),
        ("config.toml", "[languages.pyhton]\ntime_factor = 2", "needs a `run` command"),
        ("config.toml", "jobs = 0", "config.toml:1:"),
    ];
    for (name, text, message) in table {
        Folder::with_sum().file(name, text).text("run -- cat").exits(2).says(message);
    }
}

#[test]
fn somebody_elses_config_is_left_alone() {
    for text in
        ["title = 'My site'\n[languages.en]\nweight = 1", "not toml at all {", "[build]\njobs = 4"]
    {
        assert_eq!(limit(Folder::with_sum().file("config.toml", text), ""), "2000 default");
    }
}

#[test]
fn a_broken_problem_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.test("a/1", "7", "7").test("b/1", "7", "7").file("b/problem.toml", "\noops");
    let ran = folder.run("run -- cat");
    ran.results("problem", "a").finds("invalid-setting").exits(1);
    assert_eq!(ran.json["findings"][0]["line"], 2);
    folder.text("run -- cat").says("b/problem.toml:2: ");
}

#[test]
fn the_default_path_is_the_configs_then_problems_then_here() {
    let folder = Folder::new();
    folder.test("problems/a/1", "7", "7").test("mine/b/1", "7", "7");
    folder.run("run -- cat").results("problem", "a");
    folder.file("config.toml", "problems_dir = 'mine'").run("run -- cat").results("problem", "b");
    folder.file("mine/b/cat.sh", "cat").text("").says("ok: 1 test passed").exits(0);
}

#[test]
fn each_problem_takes_the_config_of_its_own_set() {
    let folder = Folder::new();
    folder
        .file("a/config.toml", "[defaults]\ntolerance = 1e-3")
        .test("a/1", "1.0001", "1.0")
        .test("b/1", "1.0001", "1.0");
    folder.run("run a b -- cat").gets("AC WA");
    folder.run("run -- cat").gets("AC WA");
    folder.run("run --config a/config.toml -- cat").gets("AC AC");
}

#[test]
fn a_higher_setting_wins_across_the_keys_of_judging() {
    let folder = Folder::new();
    folder
        .test("1", "1.0001", "1.0")
        .file("problem.toml", "tolerance = 1e-3")
        .file("config.toml", "[defaults]\nchecker = 'wcmp'");
    folder.run("run -- cat").gets("AC");
    folder.run("run --compare lines -- cat").gets("AC");
    folder.run("run --compare exact -- cat").gets("WA");
}

#[test]
fn a_config_with_only_a_languages_table_is_ours_unless_it_is_a_sites() {
    let folder = Folder::with_sum();
    folder
        .file("sum.sh", "echo $ANSWER")
        .file("config.toml", "[languages.shell]\nenv = { ANSWER = '3' }");
    folder.run("run").gets("AC");
    folder
        .file("config.toml", "[languages.cpp]\ncomplie = 'g++'")
        .text("run")
        .says("did you mean `compile`")
        .exits(2);
    folder.file("config.toml", "[languages.en]\ntitle = 'Blog'").run("run").gets("WA");
}
