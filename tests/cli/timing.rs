use crate::harness::{Folder, c};

#[test]
fn the_limit_is_on_cpu_time_so_load_changes_no_verdict() {
    needs!("gcc");
    let folder = Folder::new();
    (1..=8).for_each(|test| _ = folder.test(&test.to_string(), "", ""));
    folder.file("under.c", c("burn(0.1);")).file("over.c", c("for (;;);"));
    let ran = folder.run("run -s under.c -s over.c -t 0.3 -j 8");
    ran.cases("verdict", &["AC"; 8].join(" "));
    assert_eq!(
        crate::harness::joined(&ran.json["results"][1]["cases"], "verdict"),
        ["TLE"; 8].join(" ")
    );
}

#[test]
fn a_run_just_over_the_limit_is_run_again_alone_and_its_best_time_is_kept() {
    needs!("gcc");
    let folder = Folder::new();
    folder.test("1", "slow", "ok").test("2", "busy", "ok");
    // The first test is slow only the first time, and says whether its neighbour was still running.
    let source = c(&format!(
        r#"chdir("{}");
        if (getchar() == 'b') {{ creat("busy", 0666); usleep(1500000); unlink("busy"); puts("ok"); }}
        else if (open("seen", O_CREAT | O_EXCL, 0666) >= 0) burn(1.001);
        else puts(access("busy", F_OK) ? "ok" : "not alone");"#,
        folder.path("").display()
    ));
    let ran = folder.judge("fickle.c", &source, "-t 1 -j 2 --sandbox off");
    assert!(ran.cases("verdict", "AC AC").cases("rerun", "true false").figure("cpu_ms") < 500.0);
}

#[test]
fn running_again_is_bounded() {
    needs!("gcc");
    let folder = Folder::new();
    (1..=5).for_each(|test| _ = folder.test(&test.to_string(), "", ""));
    folder
        .judge("endless.c", &c("for (;;);"), "-t 0.1 -j 1")
        .cases("rerun", "false false false false false");
    folder.judge("hangs.sh", "sleep 30", "-t 50ms -j 1 --test [12]").cases("rerun", "true false");
}

#[test]
fn a_language_may_get_more_time_and_memory() {
    needs!("gcc");
    let folder = Folder::with_sum();
    let source = c("touch(40); burn(0.4); puts(\"3\");");
    folder.judge("heavy.c", &source, "-t 0.2 -m 32").exits(1);
    folder.file("config.toml", "[languages.c]\ntime_factor = 10\nextra_memory = '32MB'");
    let limits =
        folder.judge("heavy.c", &source, "-t 0.2 -m 32").gets("AC").json["results"][0]["limits"]
            .clone();
    assert_eq!(
        limits,
        serde_json::json!({"time_ms": 2000, "memory_kib": 65536, "time_from": "flag"})
    );
}

#[test]
fn runs_whose_memory_limits_do_not_fit_together_take_turns() {
    let folder = Folder::new();
    folder.test("1", "", "").test("2", "", "").test("3", "", "");
    folder.script("alone", "#!/bin/sh\nmkdir running && sleep 0.3 && rmdir running");
    folder.run("run -j 3 -m 128GB -- ./alone").gets("AC");
    folder.script(
        "together",
        "#!/bin/sh\necho >> here; until [ $(wc -l < here) = 3 ]; do sleep 0.02; done",
    );
    folder.run("run -j 3 -m 16MB -t 20 -- ./together").gets("AC");
}

#[test]
fn a_kill_from_outside_is_not_held_against_the_program() {
    let folder = Folder::with_sum();
    folder.script("once", "#!/bin/sh\nif mkdir seen; then kill -KILL $$; fi; echo 3");
    folder.run("run -- ./once").gets("AC").cases("rerun", "true");
}
