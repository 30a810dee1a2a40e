//! The order of names that people expect: `2` before `10`.

/// A key that sorts runs of digits by value and the rest without regard to case.
/// Names that differ never get equal keys, so the order is the same on every run.
pub fn key(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(2 * name.len() + 8);
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|digit| **digit == b'0').count()..];
            key.extend([b'0', digits.len().min(255) as u8]);
            key.extend(digits);
        } else {
            // A slash sorts first, which keeps a folder's tests together.
            key.extend(run.iter().map(|&c| if c == b'/' { 1 } else { c.to_ascii_lowercase() }));
        }
    }
    key.push(0);
    key.extend(name.as_bytes());
    key
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_sort_by_value_and_folders_stay_together() {
        let sorted = ["0", "01", "1", "1a", "2", "10", "a/2", "a/10", "a-b/1", "B1", "b2"];
        let mut names = sorted;
        names.reverse();
        names.sort_by_key(|name| super::key(name));
        assert_eq!(names, sorted);
    }
}
