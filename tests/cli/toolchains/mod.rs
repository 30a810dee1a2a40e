//! No right program gets zero for its dialect, its file's name or the machine that it is judged on.

mod as_at_home;
mod habits;
mod hand_ins;
mod libraries;
#[cfg(target_os = "linux")]
mod machine;
mod makefiles;
mod options;
mod runtimes;
mod sanitizers;

use crate::harness::Folder;

/// A C program that prints the answer to `1 2`.
const THREE_C: &str = "#include <stdio.h>\nint main(void) { puts(\"3\"); return 0; }\n";

/// A folder with the problem `problems/sum`, of one test, for a class in `class/`.
fn course() -> Folder {
    let folder = Folder::new();
    folder.test("problems/sum/tests/1", "1 2\n", "3\n");
    folder
}
