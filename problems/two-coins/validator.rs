// Checks the guarantee that input.spec cannot: some two coins make the price. 42 means valid.
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let (price, coins) = (numbers[1], &numbers[2..]);
    if (0..coins.len()).any(|second| coins[..second].contains(&(price - coins[second]))) {
        std::process::exit(42);
    }
    eprintln!("no two coins make the price");
    std::process::exit(43);
}
