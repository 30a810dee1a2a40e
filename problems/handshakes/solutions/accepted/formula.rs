fn main() {
    let guests: u64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", guests * (guests - 1) / 2);
}
