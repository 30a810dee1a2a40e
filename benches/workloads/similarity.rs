//! `similar` on a class far too large to compare every pair.

use std::fs;
use std::io;
use std::time::Instant;

use crate::measure;
use crate::tools::Tool;

const AUTHORS: u64 = 10_000;
/// Each has a second author, who has renamed the variables.
const COPIES: u64 = 50;

/// The programs have 1,000 tokens or so, and are put together from a common stock of statements.
pub fn large() -> io::Result<()> {
    let root = tempfile::tempdir()?;
    let class = root.path().join("class");
    fs::create_dir(&class)?;
    for author in 0..AUTHORS {
        let (seed, variable) = if author < COPIES { (author + COPIES, "w") } else { (author, "v") };
        fs::write(class.join(format!("s{author}.c")), program(seed).replace('$', variable))?;
    }
    let mut command =
        Tool::Gradebench.command(root.path(), &["similar", "class", "-o", "pairs.html"])?;
    let started = Instant::now();
    let resident = measure::watch(&mut command, &[0])?.unwrap_or_default() / 1024;
    let seconds = started.elapsed().as_secs_f64();
    let log = fs::read_to_string(root.path().join("log"))?;
    if !log.contains(&format!("; {} submissions flagged", 2 * COPIES)) {
        return Err(io::Error::other(format!("not just the copies were flagged:\n{log}")));
    }
    println!(
        "| P {AUTHORS} submissions to one problem, `similar` | {seconds:.1} s; {resident} MB resident |"
    );
    Ok(())
}

fn program(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = "#include <stdio.h>\nint main(void) {\n  int $[99], i, n = 9;\n".to_owned();
    for _ in 0..45 {
        // A few statements are in nearly every program, and most are rare.
        let statement = 1e6_f64.powf(random.f64()) as u64;
        let mut choice = fastrand::Rng::with_seed(statement);
        let mut pick = |options: &[&'static str]| options[choice.usize(..options.len())];
        text += pick(&["  for (i = 0; i < n; i++) ", "  if ($[i] > n) ", "  while (n--) ", "  "]);
        text += pick(&["$[i] = n", "n += i", "$[n] -= 1"]);
        for _ in 0..3 {
            text += pick(&[" + ", " - ", " * ", " % ", " & ", " ^ "]);
            text += pick(&["i", "2", "$[i]", "(n - 1)", "$[i + 1]"]);
        }
        text += ";\n";
    }
    text + "  printf(\"%d\\n\", n);\n}\n"
}
