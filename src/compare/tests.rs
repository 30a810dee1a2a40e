//! The streaming comparison against a naive twin. In tests the window is a few hundred bytes,
//! so these inputs cross its edge many times.

use super::*;

fn verdict(rule: Comparison, answer: &[u8], output: &[u8]) -> Verdict {
    rule.compare(&answer, &output).unwrap().map_or(Verdict::Accepted, |found| found.verdict)
}

fn within(error: f64) -> Comparison {
    Comparison { tolerance: Some(Tolerance::either(error)), ..Comparison::default() }
}

fn naive(rule: Comparison, answer: &str, output: &str) -> Verdict {
    let same_token = |a: &str, b: &str| {
        let close = match (rule.tolerance, a.parse::<f64>(), b.parse::<f64>()) {
            (Some(t), Ok(a), Ok(b)) => (a - b).abs() <= t.absolute * a.abs().max(1.0),
            _ => false,
        };
        close || a == b || (rule.ignore_case && a.eq_ignore_ascii_case(b))
    };
    let (a, b): (Vec<_>, Vec<_>) =
        (answer.split_whitespace().collect(), output.split_whitespace().collect());
    if a.len() != b.len() || !a.iter().zip(&b).all(|(a, b)| same_token(a, b)) {
        return Verdict::WrongAnswer;
    }
    // With every token replaced by `x`, only the whitespace is left to compare.
    let shape = |text: &str| {
        let runs =
            text.as_bytes().chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
        let runs = runs.map(|run| if run[0].is_ascii_whitespace() { run } else { b"x" });
        String::from_utf8(runs.collect::<Vec<_>>().concat()).unwrap()
    };
    let lines = |text: &str| {
        let text = shape(text).replace("\r\n", "\n").replace('\r', "\n");
        text.trim_end().split('\n').map(|line| line.trim_end().to_owned()).collect::<Vec<_>>()
    };
    let breaks =
        |text: &str| lines(text).iter().map(|line| line.matches('x').count()).collect::<Vec<_>>();
    let whole_lines = |text: &str| {
        let lines = shape(text).replace('\r', "");
        let is_unended = !lines.is_empty() && !lines.ends_with('\n');
        lines + if is_unended { "\n" } else { "" }
    };
    match rule.spacing {
        Spacing::Breaks if breaks(answer) != breaks(output) => Verdict::WrongAnswer,
        Spacing::PresentedBreaks if breaks(answer) != breaks(output) => Verdict::Presentation,
        Spacing::WholeLines if whole_lines(answer) != whole_lines(output) => Verdict::WrongAnswer,
        Spacing::Lines if lines(answer) != lines(output) => Verdict::WrongAnswer,
        Spacing::Exact if shape(answer) != shape(output) => Verdict::Presentation,
        Spacing::Strict if shape(answer) != shape(output) => Verdict::WrongAnswer,
        _ => Verdict::Accepted,
    }
}

#[test]
fn streaming_agrees_with_a_naive_twin() {
    let long_gap = " ".repeat(300);
    let long_word = "w".repeat(300);
    let gaps = [" ", " ", "\n", "\n", "\r\n", "\r", " \n", "\t", "\n\n", "\n ", "", &long_gap];
    let words = ["1", "1.0", "1.001", "12", "-3", "yes", "YES", "Yes", "1x", "é", &long_word];
    let mut rng = fastrand::Rng::with_seed(1);
    let spacings = [
        Spacing::Tokens,
        Spacing::Breaks,
        Spacing::PresentedBreaks,
        Spacing::Lines,
        Spacing::WholeLines,
        Spacing::Exact,
        Spacing::Strict,
    ];
    let mut accepted = 0;
    for _ in 0..30_000 {
        let length = if rng.u8(..8) == 0 { rng.usize(..300) } else { rng.usize(..8) };
        let pick = |rng: &mut fastrand::Rng, at: usize| {
            let pool: &[&str] = if at.is_multiple_of(2) { &gaps } else { &words };
            pool[rng.usize(..pool.len())].to_owned()
        };
        let answer: Vec<String> = (0..length).map(|at| pick(&mut rng, at)).collect();
        let mut output = answer.clone();
        for _ in 0..rng.usize(..4).min(length) {
            let at = rng.usize(..length);
            output[at] = pick(&mut rng, at);
        }
        output.truncate(length.saturating_sub(usize::from(rng.u8(..5) == 0)));
        let (answer, output) = (answer.concat(), output.concat());
        let rule = Comparison {
            spacing: spacings[rng.usize(..spacings.len())],
            tolerance: rng.bool().then(|| Tolerance::either(0.0123)),
            ignore_case: rng.bool(),
        };
        for (answer, output) in [(&answer, &output), (&output, &answer)] {
            let found = verdict(rule, answer.as_bytes(), output.as_bytes());
            assert_eq!(found, naive(rule, answer, output), "{rule:?} {answer:?} {output:?}");
            accepted += usize::from(found == Verdict::Accepted && answer != output);
        }
    }
    assert!(accepted > 3000, "only {accepted} pairs differed harmlessly");
}

#[test]
fn a_tolerance_holds_exactly_at_its_edge() {
    assert_eq!(verdict(within(1e-6), b"0.5", b"0.500001"), Verdict::Accepted);
    assert_eq!(verdict(within(1e-6), b"0.5", b"0.50000100000000000001"), Verdict::WrongAnswer);
    assert_eq!(verdict(within(0.0), b"1e18", b"1000000000000000000"), Verdict::Accepted);
    assert_eq!(verdict(within(0.0), b"1e18", b"1000000000000000001"), Verdict::WrongAnswer);
}

#[test]
fn decimals_with_a_common_start_are_judged_as_exact_arithmetic_would() {
    use num_traits::Signed;
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..5000 {
        let start = ["0.", "-0.", "3.", ".", "x1.", "1.2.", "--1."][rng.usize(..7)];
        let shared: String = (0..rng.usize(1..6)).map(|_| rng.digit(10)).collect();
        let mut number =
            || format!("{start}{shared}{}", ["", "0", "99", "5", "e1", "7x"][rng.usize(..6)]);
        let (answer, output) = (number(), number());
        let close = crate::units::exact::parse(&answer)
            .zip(crate::units::exact::parse(&output))
            .is_some_and(|(a, b)| {
                (&a - b).abs() * crate::units::exact::whole(1000)
                    <= a.abs().max(crate::units::exact::whole(1))
            });
        let found = verdict(within(1e-3), answer.as_bytes(), output.as_bytes());
        assert_eq!(found == Verdict::Accepted, close || answer == output, "{answer} {output}");
    }
}

#[test]
fn only_finite_decimals_are_numbers() {
    for output in ["nan", "inf", "0x10", "16f", "1_6", "16,0", "16e", "1e999", "."] {
        assert_eq!(
            verdict(within(0.5), b"16", output.as_bytes()),
            Verdict::WrongAnswer,
            "{output}"
        );
    }
    for output in ["16.", "+16", "1.6e1", ".16E+2", "016"] {
        assert_eq!(verdict(within(1e-9), b"16", output.as_bytes()), Verdict::Accepted, "{output}");
    }
}

#[test]
fn standard_checkers_tell_wrong_from_malformed() {
    use Verdict::{Accepted, JudgeError, Presentation, WrongAnswer};
    let table = [
        ("wcmp", "a b", "a\nb\n", Accepted),
        ("wcmp", "a b", "a B", WrongAnswer),
        ("wcmp", "a", "a b", WrongAnswer),
        ("ncmp", "7", "07", Presentation),
        ("ncmp", "7 8", "7", WrongAnswer),
        ("ncmp", "x", "7", JudgeError),
        ("uncmp", "1 2 2", "2 1 2", Accepted),
        ("uncmp", "1 2 2", "2 1 1", WrongAnswer),
        ("icmp", "1", "2147483648", Presentation),
        ("hcmp", "123456789012345678901234", "123456789012345678901234", Accepted),
        ("hcmp", "0", "-0", Presentation),
        ("lcmp", "a b\nc\n", "a   b\nc", Accepted),
        ("lcmp", "a b\n", "a\nb\n", WrongAnswer),
        ("lcmp", "a\n", "a\nb\n", Presentation),
        ("fcmp", "a\n", "a\r\n\n", Accepted),
        ("fcmp", "a\n", "a \n", WrongAnswer),
        ("rcmp4", "1000 2", "1000.05 2.0001", Accepted),
        ("rcmp6", "1 2", "1", Presentation),
        ("rcmp9", "1", "1.00000001", WrongAnswer),
        ("dcmp", "1", "nan", Presentation),
        ("rcmp", "1000000", "1000000.1", WrongAnswer),
        ("acmp", "1", "1.0000014", Accepted),
        ("rncmp", "1 2", "1.00001 2", Accepted),
        ("yesno", "YES", "yEs", Accepted),
        ("yesno", "YES", "YES YES", Presentation),
        ("nyesno", "YES NO", "yes", WrongAnswer),
        ("caseicmp", "Case 1: 5", "Case #1: 5", Presentation),
        ("casencmp", "Case 1: 5 6 Case 2:", "Case 1: 5 Case 2:", WrongAnswer),
        ("casewcmp", "Case 1: a Case 2: b", "Case 1: a\nCase 2: b", Accepted),
    ];
    for (name, answer, output, expected) in table {
        let checker = StandardChecker::named(name).unwrap();
        let found = checker.compare(&answer.as_bytes(), &output.as_bytes()).unwrap();
        assert_eq!(found.map_or(Accepted, |found| found.verdict), expected, "{name} {output:?}");
    }
}

#[test]
fn an_ending_is_the_last_tokens_or_what_follows_a_prompt() {
    let ending = Comparison { spacing: Spacing::Ending, ..Comparison::default() };
    let long_prompt = "Enter a number: ".repeat(100) + "3 4";
    for (answer, output, expected) in [
        ("3\n", "Enter two numbers: 3", Verdict::Accepted),
        ("3 4\n", long_prompt.as_str(), Verdict::Accepted),
        ("3\n4\n", "a:b?sum=3 4\r\n\n", Verdict::Accepted),
        ("12:30", "time:12:30", Verdict::Accepted),
        ("3", "请输入：3", Verdict::Accepted),
        ("\u{feff}3", "n> 3", Verdict::Accepted),
        ("", "Enter a number: ", Verdict::Accepted),
        ("3", "13", Verdict::WrongAnswer),
        ("3", "sum: -3", Verdict::WrongAnswer),
        ("3", "1.3", Verdict::WrongAnswer),
        ("3", "3 Bye", Verdict::WrongAnswer),
        ("3", "3:", Verdict::WrongAnswer),
        ("3 4", "4", Verdict::WrongAnswer),
        ("3 4", "3 b:4", Verdict::WrongAnswer),
        ("3", "", Verdict::WrongAnswer),
    ] {
        assert_eq!(verdict(ending, answer.as_bytes(), output.as_bytes()), expected, "{output}");
    }
}
