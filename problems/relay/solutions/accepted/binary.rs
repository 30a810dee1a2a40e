fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    if std::env::args().nth(1).unwrap() == "0" {
        let number: u32 = line.parse().unwrap();
        println!("{}", format!("{number:b}").replace('0', "a").replace('1', "b"));
    } else {
        println!("{}", line.chars().fold(0, |number, c| 2 * number + u32::from(c == 'b')));
    }
}
