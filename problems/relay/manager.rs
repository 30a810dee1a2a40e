use std::fs::File;
use std::io::{BufRead, BufReader, Write};

/// Says `question` to one process, and returns its reply.
fn ask(from: &str, to: &str, question: &str) -> String {
    let mut to = File::options().write(true).open(to).unwrap();
    let from = File::open(from).unwrap();
    writeln!(to, "{question}").unwrap();
    let mut reply = Vec::new();
    BufReader::new(from).read_until(b'\n', &mut reply).unwrap();
    String::from_utf8_lossy(&reply).trim().to_owned()
}

fn main() {
    let pipes: Vec<String> = std::env::args().skip(1).collect();
    let number = std::io::stdin().lines().next().unwrap().unwrap();
    let message = ask(&pipes[0], &pipes[1], &number);
    let is_allowed = message.len() <= 10 && message.chars().all(|c| c == 'a' || c == 'b');
    let heard = ask(&pipes[2], &pipes[3], if is_allowed { &message } else { "a" });
    let (score, why) = match (is_allowed, heard == number) {
        (false, _) => (0, "the message breaks the rules"),
        (true, false) => (0, "the second run has the wrong number"),
        (true, true) => (1, "the number arrived"),
    };
    println!("{score}");
    eprintln!("{why}");
}
