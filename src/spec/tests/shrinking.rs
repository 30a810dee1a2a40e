//! Planted bugs, each a predicate on the input, and how small their inputs get.

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};

use super::*;

/// Also checks every guarantee that is given about the candidates.
fn shrunk(spec: &Spec, input: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
    let mut offered = HashSet::from([input.as_bytes().to_vec()]);
    let result = spec.shrink(input.as_bytes(), &mut |candidate| {
        assert_valid(spec, candidate);
        assert!(offered.insert(candidate.to_vec()));
        Continue(fails(std::str::from_utf8(candidate).unwrap()))
    });
    assert_valid(spec, &result);
    let result = String::from_utf8(result).unwrap();
    assert!(fails(&result));
    (result, offered.len() - 1)
}

fn assert_shrinks(text: &str, set: &[(&str, &str)], most_tokens: usize, fails: fn(&str) -> bool) {
    let spec = spec(text);
    let inputs = (0..200).map(|index| generated(&spec, set, None, 3 * index));
    let failing: Vec<_> = inputs.filter(|input| fails(input)).take(4).collect();
    assert_eq!(failing.len(), 4);
    for input in failing {
        let (result, runs) = shrunk(&spec, &input, fails);
        assert!(
            result.split_whitespace().count() <= most_tokens && runs < 500,
            "{runs}:\n{result}"
        );
    }
}

#[test]
fn array_bugs_shrink_to_a_few_values() {
    let overflows = |text: &str| rows(text)[1].iter().sum::<i64>() > i32::MAX.into();
    let has_tie = |text: &str| rows(text)[1].windows(2).any(|two| two[0] == two[1] && two[0] != 0);
    assert_shrinks(ARRAY, &[("n", "1000")], 10, overflows);
    assert_shrinks(ARRAY, &[("n", "1000"), ("a", "5000..5500")], 4, has_tie);
    assert_eq!(shrunk(&spec(ARRAY), "4 3\n9 734 734 5\n", has_tie).0, "2 1\n1 1\n");
    let is_large = |text: &str| rows(text)[1].iter().any(|value| *value >= 12_345);
    assert_eq!(shrunk(&spec(ARRAY), "3 2\n4 987654321 -7\n", is_large).0, "1 1\n12345\n");
}

#[test]
fn a_tree_bug_shrinks_to_one_case_of_four_vertices() {
    assert_shrinks(TREES, &[("t", "3"), ("n", "100")], 11, |text| {
        rows(text)[1..].split(|row| row.len() == 1).any(|edges| {
            let degree = |vertex| edges.iter().filter(|edge| edge[..2].contains(&vertex)).count();
            edges.iter().any(|edge| degree(edge[0]) > 1 && degree(edge[1]) > 1)
        })
    });
}

#[test]
fn a_graph_bug_shrinks_to_a_triangle_and_one_query() {
    assert_shrinks(QUERIES, &[("n", "60"), ("m", "200"), ("q", "150")], 12, |text| {
        let rows = rows(text);
        let (edges, queries) = rows[1..].split_at(rows[0][1] as usize);
        let joined: HashSet<_> = edges.iter().flat_map(|e| [(e[0], e[1]), (e[1], e[0])]).collect();
        let is_apex =
            |e: &[i64], apex| joined.contains(&(e[0], apex)) && joined.contains(&(e[1], apex));
        queries.iter().any(|query| query[0] == 2 && query[1] < query[2])
            && edges.iter().any(|edge| (1..=rows[0][0]).any(|apex| is_apex(edge, apex)))
    });
}

#[test]
fn a_maze_bug_shrinks_to_one_small_maze() {
    let has_pillar = |text: &str| {
        let lines: Vec<_> = text.lines().map(str::as_bytes).collect();
        lines.windows(3).any(|rows| {
            let at = |row: usize, column: usize| rows[row].get(column).copied().unwrap_or(0);
            (1..40).any(|c| [at(1, c), at(0, c), at(2, c), at(1, c - 1), at(1, c + 1)] == *b"#....")
        })
    };
    assert_shrinks(MAZES, &[("t", "5"), ("w", "30..40"), ("h", "30..40")], 10, has_pillar);
}

#[test]
fn parallel_lists_lose_the_same_items() {
    let text = "n: 1..9\np[n]: 1..n distinct\ns: word \"a-z\" length n\nrepeat n { x: 0..99 }";
    let fails = |text: &str| text.contains('q') && text.contains("42");
    assert_eq!(shrunk(&spec(text), "4\n2 4 3 1\nzyqw\n7\n8\n42\n9\n", fails).0, "1\n1\nq\n42\n");
}

#[test]
fn whatever_is_shrunk_is_valid_and_still_fails() {
    for spec in EXAMPLES.into_iter().chain(CORNERS).map(spec) {
        for iteration in 90..94 {
            let input = String::from_utf8(spec.corner(3, iteration).unwrap()).unwrap();
            let parity = |text: &str| blake3::hash(text.as_bytes()).as_bytes()[0] % 2;
            let (result, _) = shrunk(&spec, &input, |text| parity(text) == parity(&input));
            assert!(result.split_whitespace().count() <= input.split_whitespace().count());
        }
    }
}

#[test]
fn stopping_early_keeps_the_best_so_far_and_an_invalid_input_is_left_alone() {
    let mut offered = Vec::new();
    let result = spec(ARRAY).shrink(b"3 1\n5 6 7\n", &mut |candidate| {
        offered.push(candidate.to_vec());
        if offered.len() == 1 { Continue(true) } else { Break(()) }
    });
    assert_eq!((offered.len(), &result), (2, &offered[0]));
    assert_eq!(spec(ARRAY).shrink(b"0\n", &mut |_| Continue(true)), b"0\n");
}
