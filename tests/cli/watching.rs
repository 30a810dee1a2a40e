//! `run --watch`: what starts a new round, and what does not.

use std::fs::File;
use std::process::Child;

use crate::harness::{Folder, wait_until};

struct Watch<'a>(&'a Folder, Child);

impl<'a> Watch<'a> {
    /// Its log lies among the files that it watches.
    fn start(folder: &'a Folder, line: &str) -> Self {
        let log = File::create(folder.path("log.txt")).unwrap();
        let mut command = folder.command(line);
        Self(folder, command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    #[track_caller]
    fn round(&self, number: usize) -> String {
        let rounds = || self.0.read("log.txt").matches("waiting for a change").count();
        wait_until("the round ends", || rounds() >= number);
        assert_eq!(rounds(), number, "{}", self.0.read("log.txt"));
        self.0.read("log.txt").split("waiting for a change").nth(number - 1).unwrap().to_owned()
    }

    /// Saves as many editors do: under another name, which then replaces the file.
    fn save(&self, name: &str, text: &str) {
        self.0.file(".draft", text);
        std::fs::rename(self.0.path(".draft"), self.0.path(name)).unwrap();
    }
}

impl Drop for Watch<'_> {
    fn drop(&mut self) {
        let _ = self.1.kill();
        let _ = self.1.wait();
    }
}

#[test]
fn a_source_a_header_a_test_and_the_settings_each_start_a_round() {
    needs!("gcc");
    let folder = Folder::new();
    let source = "#include <stdio.h>\n#include \"../lib/k.h\"\n\
                  int main() { int n; scanf(\"%d\", &n); printf(\"%d\", n * K); }";
    folder.file("p/main.c", source).file("lib/k.h", "#define K 1\n");
    folder.test("p/1", "0\n", "0\n").test("p/2", "2\n", "4\n");
    let watch = Watch::start(&folder, "p/main.c --watch -j 1");
    assert!(watch.round(1).contains("WA p/main.c"));
    watch.save("lib/k.h", "#define K 3\n");
    assert!(watch.round(2).contains("still WA on test 2"));
    watch.save("p/main.c", "int main( {");
    assert!(watch.round(3).contains("CE p/main.c"));
    watch.save("p/main.c", &source.replace("* K", "* 2"));
    assert!(watch.round(4).contains("ok: 2 tests passed"));
    watch.save("p/problem.toml", "time_limit = [");
    assert!(watch.round(5).contains("problem.toml"));
    watch.save("p/problem.toml", "time_limit = 1");
    assert!(watch.round(6).contains("ok: 2 tests passed"));
    watch.save("p/1.out", "7\n");
    assert!(watch.round(7).contains("expected `7`"));
}

#[test]
fn the_tests_that_failed_run_first_and_its_own_files_start_no_round() {
    let folder = Folder::new();
    folder.file("main.sh", "read n; echo $n >> order.txt; echo 0");
    for (name, answer) in [("1", "0"), ("2", "0"), ("3", "9")] {
        folder.test(name, format!("{name}\n"), answer);
    }
    folder.file("order.txt", "");
    let watch = Watch::start(&folder, "run . --watch -j 1 -o page.html --keep kept -- sh main.sh");
    watch.round(1);
    std::thread::sleep(std::time::Duration::from_millis(300));
    watch.round(1);
    watch.save("1.in", "1\n\n");
    watch.round(2);
    assert_eq!(folder.read("order.txt"), "1\n2\n3\n3\n1\n2\n");
}

#[test]
fn saving_a_source_stops_the_run_under_way() {
    let folder = Folder::new();
    let endless = format!("touch '{}'; sleep 600", folder.path("started").display());
    folder.file("main.sh", endless).test("1", "", "1");
    let watch = Watch::start(&folder, "main.sh --watch -t 600 --sandbox off");
    wait_until("it has started", || folder.path("started").exists());
    watch.save("main.sh", "echo 1");
    assert!(watch.round(1).contains("ok: 1 test passed"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_round_leaves_no_file_open() {
    let folder = Folder::new();
    folder.file("main.sh", "echo 1").test("1", "", "1");
    let watch = Watch::start(&folder, "main.sh --watch");
    // One look may fall on a folder that is being listed.
    let open = || std::fs::read_dir(format!("/proc/{}/fd", watch.1.id())).unwrap().count();
    watch.round(1);
    let first = open();
    for round in 2..8 {
        watch.save("main.sh", &format!("echo 1 # {round}"));
        watch.round(round);
    }
    assert!(open() <= first + 3, "{first} at first, and now {}", open());
}
