// The testlib protocol: the first argument is the input, and stdin and stdout lead to the
// solution. Exit 0 accepts, 1 is a wrong answer and 2 a presentation error; stderr says why.
use std::cmp::Ordering;
use std::process::exit;

fn main() {
    let input = std::fs::read_to_string(std::env::args().nth(1).unwrap()).unwrap();
    let hidden: i64 = input.trim().parse().unwrap();
    let mut lines = std::io::stdin().lines();
    for _ in 0..10 {
        let Some(guess) = lines.next().and_then(|line| line.ok()?.trim().parse().ok()) else {
            eprintln!("expected a guess");
            exit(2);
        };
        match hidden.cmp(&guess) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => return println!("correct"),
        }
    }
    eprintln!("ten guesses did not find {hidden}");
    exit(1);
}
