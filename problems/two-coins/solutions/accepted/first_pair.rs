use std::io::read_to_string;

fn main() {
    let input = read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (price, coins) = (numbers[1], &numbers[2..]);
    for second in 0..coins.len() {
        if let Some(first) = coins[..second].iter().position(|coin| coin + coins[second] == price) {
            return println!("{} {}", first + 1, second + 1);
        }
    }
}
