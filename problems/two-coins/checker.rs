// The testlib protocol: called with the input, the output and the answer.
// Exit 0 accepts, 1 is a wrong answer and 2 a presentation error; stderr says why.
use std::process::exit;

fn numbers(argument: usize) -> Option<Vec<usize>> {
    let text = std::fs::read_to_string(std::env::args().nth(argument)?).ok()?;
    text.split_whitespace().map(|word| word.parse().ok()).collect()
}

fn main() {
    let input = numbers(1).expect("the input is valid");
    let (price, coins) = (input[1], &input[2..]);
    let Some(&[first, second]) = numbers(2).as_deref() else {
        eprintln!("expected two positions");
        exit(2);
    };
    if first == second || ![first, second].iter().all(|at| (1..=coins.len()).contains(at)) {
        eprintln!("{first} and {second} are not two different coins");
        exit(1);
    }
    let paid = coins[first - 1] + coins[second - 1];
    if paid != price {
        eprintln!("the coins make {paid}, not {price}");
        exit(1);
    }
}
