// Given a seed and a count, prints that many coins and a price that two of them make.
fn main() {
    let numbers: Vec<u64> = std::env::args().skip(1).map(|word| word.parse().unwrap()).collect();
    let (mut state, count) = (numbers[0], numbers[1] as usize);
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let coins: Vec<usize> = (0..count).map(|_| 1 + below(1000)).collect();
    let second = 1 + below(count - 1);
    println!("{count} {}", coins[below(second)] + coins[second]);
    println!("{}", coins.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
}
