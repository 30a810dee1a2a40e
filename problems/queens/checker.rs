fn main() {
    let read = |place| std::fs::read(std::env::args().nth(place).unwrap()).unwrap();
    let n: usize = String::from_utf8(read(1)).unwrap().trim().parse().unwrap();
    let output = String::from_utf8_lossy(&read(3)).into_owned();
    let columns: Vec<usize> = output.split_whitespace().map(|word| word.parse().unwrap_or(0)).collect();
    let attacks = |(row, other): (usize, usize)| [0, row - other].contains(&columns[row].abs_diff(columns[other]));
    let (score, why) = if columns.len() != n || columns.iter().any(|column| !(1..=n).contains(column)) {
        (0, format!("expected {n} numbers from 1 to {n}"))
    } else if (0..n).flat_map(|row| (0..row).map(move |other| (row, other))).any(attacks) {
        (0, "two queens attack each other".to_owned())
    } else {
        (1, "no two queens attack each other".to_owned())
    };
    println!("{score}");
    eprintln!("{why}");
}
