//! The default tests against the mistakes that people make, on four small problems. Slowness is
//! counted in steps.

use super::corners::defaults;
use super::*;

/// Counts occurrences as Knuth, Morris and Pratt do, falling back at most so many times for a
/// letter of the pattern, and of the text.
fn occurrences(text: &[u8], pattern: &[u8], fallbacks: [usize; 2], overlap: bool) -> usize {
    let advance = |borders: &[usize], mut matched: usize, letter: u8, most: usize| {
        for _ in 0..most {
            if matched == 0 || pattern[matched] == letter {
                break;
            }
            matched = borders[matched - 1];
        }
        matched + usize::from(pattern[matched] == letter)
    };
    let mut borders = vec![0];
    for letter in &pattern[1..] {
        borders.push(advance(&borders, borders[borders.len() - 1], *letter, fallbacks[0]));
    }
    let (mut matched, mut found) = (0, 0);
    for letter in text {
        matched = advance(&borders, matched, *letter, fallbacks[1]);
        if matched == pattern.len() {
            (found, matched) = (found + 1, if overlap { borders[matched - 1] } else { 0 });
        }
    }
    found
}

#[test]
fn mistakes_in_matching_a_pattern() {
    let tests = defaults(
        "t: 1..300\nrepeat t {\ns: word \"a-z\" length 1..3000\np: word \"a-z\" length 1..len(s)\n}
         total len(s) <= 3000",
    );
    let words: Vec<&[u8]> =
        tests.iter().flat_map(|t| t.lines().skip(1)).map(str::as_bytes).collect();
    let all = usize::MAX;
    for (fallbacks, overlap) in [([all, all], false), ([all, 1], true), ([0, all], true)] {
        let differs = |case: &[&[u8]]| {
            occurrences(case[0], case[1], fallbacks, overlap)
                != occurrences(case[0], case[1], [all, all], true)
        };
        assert!(words.chunks(2).any(differs), "{fallbacks:?} {overlap}");
    }
    let naive_steps = |case: &[&[u8]]| -> usize {
        let agreeing =
            |window: &[u8]| window.iter().zip(case[1]).take_while(|(a, b)| a == b).count();
        case[0].windows(case[1].len()).map(agreeing).sum()
    };
    assert!(words.chunks(2).any(|case| naive_steps(case) > 3000 * 3000 / 8));
    assert!(tests.iter().any(|test| test.starts_with("300\n")), "no test punishes a reset");
}

#[test]
fn mistakes_in_factoring() {
    let tests = defaults("t: 1..10\nrepeat t { n: 1..10^8 }");
    let factors = |mut n: i64| {
        let mut found = Vec::new();
        for factor in 2..=n.isqrt() {
            while n % factor == 0 {
                n /= factor;
                found.push(factor);
            }
        }
        found.into_iter().chain([n]).filter(|factor| *factor > 1).rev().collect::<Vec<_>>()
    };
    let all: Vec<_> =
        tests.iter().flat_map(|test| numbers(test).split_off(1)).map(factors).collect();
    assert!(all.iter().any(|f| f.len() > 1 && f[0] == f[1]), "`<` for `<=` passes");
    assert!(all.iter().any(|f| f.len() > 1 && f[1] > 1000), "a short sieve passes");
    assert!(all.iter().any(|f| f.len() == 1 && f[0] > 10_000_000), "a linear search passes");
}

#[test]
fn mistakes_in_sums_of_ranges() {
    let tests = defaults(
        "n q: 1..400\na[n]: -99..99\nrepeat q { t: 1..2, l: 1..n, r: l..n, x[2-t]: -99..99 }",
    );
    // The most that is added to one element before a question, and the length of all ranges.
    let extremes = |test: &String| {
        let (mut added, mut most, mut steps) = ([0i64; 401], 0, 0);
        for query in &rows(test)[2..] {
            let range = &mut added[query[1] as usize..=query[2] as usize];
            steps += range.len();
            match query.get(3) {
                Some(x) => range.iter_mut().for_each(|element| *element += x),
                None => most = range.iter().fold(most, |most, element| element.abs().max(most)),
            }
        }
        (most, steps)
    };
    assert!(tests.iter().any(|test| extremes(test).0 > 99 * 400 / 8), "a narrow integer passes");
    assert!(tests.iter().any(|test| extremes(test).1 > 400 * 400 * 9 / 10), "a plain loop passes");
}

#[test]
fn mistakes_in_an_independent_set_of_a_tree() {
    let tests = defaults("n: 1..500\nrepeat n-1 as tree(u, v) { u v: 1..n }");
    let (mut beats_colouring, mut beats_degrees, mut deepest) = (false, false, 0);
    for rows in tests.iter().map(|test| rows(test)) {
        let mut next = vec![Vec::new(); rows.len()];
        for edge in &rows[1..] {
            next[edge[0] as usize - 1].push(edge[1] as usize - 1);
            next[edge[1] as usize - 1].push(edge[0] as usize - 1);
        }
        let (mut depths, mut pending) = (vec![0; next.len()], vec![(0, 0)]);
        while let Some((vertex, parent)) = pending.pop() {
            for child in next[vertex].iter().filter(|other| **other != parent) {
                depths[*child] = depths[vertex] + 1;
                pending.push((*child, vertex));
            }
        }
        let greedy = |rank: &dyn Fn(&usize) -> i64| {
            let (mut order, mut taken) = (Vec::from_iter(0..next.len()), vec![false; next.len()]);
            order.sort_by_key(rank);
            order.iter().for_each(|v| taken[*v] = next[*v].iter().all(|other| !taken[*other]));
            taken.into_iter().filter(|is_taken| *is_taken).count()
        };
        let (best, odd) = (greedy(&|v| -depths[*v]), depths.iter().filter(|d| *d % 2 == 1).count());
        beats_colouring |= best > odd.max(next.len() - odd);
        beats_degrees |= best > greedy(&|v| next[*v].len() as i64);
        deepest = depths.into_iter().fold(deepest, i64::max);
    }
    assert!(beats_colouring && beats_degrees && deepest >= 250 && tests.contains(&"1\n".into()));
}
