fn place(columns: &mut Vec<usize>, n: usize) -> bool {
    for column in 1..=n {
        let attacks = |(row, other): (usize, &usize)| [0, columns.len() - row].contains(&other.abs_diff(column));
        if !columns.iter().enumerate().any(attacks) {
            columns.push(column);
            if columns.len() == n || place(columns, n) {
                return true;
            }
            columns.pop();
        }
    }
    false
}

fn main() {
    let n = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();
    let mut columns = Vec::new();
    place(&mut columns, n);
    println!("{}", columns.iter().map(usize::to_string).collect::<Vec<_>>().join(" "));
}
