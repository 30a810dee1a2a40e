use std::io::read_to_string;

fn main() {
    let input = read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let posts: Vec<&[i64]> = numbers[1..].chunks(2).collect();
    let mut length = 0.0;
    for (from, to) in posts.iter().zip(posts.iter().cycle().skip(1)) {
        length += ((from[0] - to[0]) as f64).hypot((from[1] - to[1]) as f64);
    }
    println!("{length:.9}");
}
