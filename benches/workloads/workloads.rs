//! The workloads: their tests, and the sources to judge.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

pub struct Workload {
    pub name: &'static str,
    pub about: &'static str,
    pub kind: Kind,
    pub tests: usize,
    /// How often the quick tools are timed. Peers are timed once.
    pub rounds: usize,
    pub has_peers: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Sums,
    /// The solution ends its lines with a space, so bytes differ but tokens do not.
    Integers,
    /// The solution prints fewer digits than the answer has.
    Floats,
    /// Sources that no cache has seen.
    Class {
        style: Style,
        starts_cold: bool,
    },
    /// The same twenty again, after each tool has judged them once.
    SameClass,
}

/// How a class writes its programs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Bits,
    /// Three includes that all share, and a fourth that differs.
    Iostream,
    Java,
    Python,
}

const fn class(
    name: &'static str,
    about: &'static str,
    style: Style,
    starts_cold: bool,
) -> Workload {
    let rounds = if matches!(style, Style::Python) { 3 } else { 1 };
    let class = workload(name, about, Kind::Class { style, starts_cold }, 20, rounds);
    Workload { has_peers: matches!(style, Style::Bits), ..class }
}

const fn workload(
    name: &'static str,
    about: &'static str,
    kind: Kind,
    tests: usize,
    rounds: usize,
) -> Workload {
    Workload { name, about, kind, tests, rounds, has_peers: tests <= 1000 }
}

pub const WORKLOADS: [Workload; 13] = [
    workload("W1", "1,000 tiny tests", Kind::Sums, 1000, 15),
    workload("W2", "100 MB of integers", Kind::Integers, 1, 9),
    workload("W2f", "2 million floats", Kind::Floats, 1, 9),
    class("W3", "20 new C++ sources, header cached", Style::Bits, false),
    class("W3c", "the same from an empty cache", Style::Bits, true),
    workload("W4", "the same class again", Kind::SameClass, 20, 9),
    workload("W6", "one test", Kind::Sums, 1, 41),
    class("W7", "40 new sources with iostream, header cached", Style::Iostream, false),
    class("W7c", "the same from an empty cache", Style::Iostream, true),
    class("W8", "20 new Java programs, from an empty cache", Style::Java, true),
    class("W9", "20 new Python programs", Style::Python, false),
    workload("S1", "10,000 tiny tests", Kind::Sums, 10_000, 1),
    workload("S2", "100,000 tiny tests", Kind::Sums, 100_000, 1),
];

const INTEGER_LINES: u64 = 1_000_000;
const FLOATS: u64 = 2_000_000;

fn next(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    *state >> 33
}

const NEXT_IN_CPP: &str = "#include <charconv>\n#include <cstdio>\nunsigned long long state = 1;\n\
    unsigned long long next() { return (state = state * 6364136223846793005ULL + 1) >> 33; }\n";

impl Workload {
    pub fn write_tests(&self, folder: &Path, answer_extension: &str) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut state = 1;
        for test in 0..self.tests {
            let mut answer = Vec::new();
            let input = match self.kind {
                Kind::Integers => {
                    for index in 1..=10 * INTEGER_LINES {
                        write!(
                            answer,
                            "{}{}",
                            100_000_000 + next(&mut state) % 900_000_000,
                            if index % 10 == 0 { '\n' } else { ' ' }
                        )?;
                    }
                    format!("{INTEGER_LINES}\n")
                }
                Kind::Floats => {
                    (0..FLOATS).try_for_each(|_| {
                        writeln!(answer, "{:.9}", next(&mut state) as f64 / 2_147_483.648)
                    })?;
                    format!("{FLOATS}\n")
                }
                Kind::Sums | Kind::Class { .. } | Kind::SameClass => {
                    let (a, b) = (next(&mut state), next(&mut state));
                    writeln!(answer, "{}", a + b)?;
                    format!("{a} {b}\n")
                }
            };
            fs::write(folder.join(format!("{test:06}.in")), input)?;
            fs::write(folder.join(format!("{test:06}.{answer_extension}")), answer)?;
        }
        Ok(())
    }

    /// A class's sources differ from round to round.
    pub fn sources(&self, round: usize) -> Vec<String> {
        let printing = |line: &str| {
            let body = format!(
                "char line[128], *p = line, *end = line + 120; {line} *p++ = '\\n'; fwrite(line, 1, p - line, stdout);"
            );
            vec![format!(
                "{NEXT_IN_CPP}int main() {{ long n; if (scanf(\"%ld\", &n) == 1) while (n--) {{ {body} }} }}\n"
            )]
        };
        match self.kind {
            Kind::Sums => {
                vec!["#include <cstdio>\nint main() { long long a, b; if (scanf(\"%lld %lld\", &a, &b) == 2) printf(\"%lld\\n\", a + b); }\n".to_owned()]
            }
            Kind::Integers => printing(
                "for (int i = 0; i < 10; i++) p = std::to_chars(p, end, 100000000 + next() % 900000000).ptr, *p++ = ' ';",
            ),
            Kind::Floats => printing(
                "p = std::to_chars(p, end, next() / 2147483.648, std::chars_format::fixed, 7).ptr;",
            ),
            Kind::SameClass => (0..20).map(|student| Style::Bits.source(student, 0)).collect(),
            Kind::Class { style, .. } => {
                let students = if style == Style::Iostream { 40 } else { 20 };
                (0..students).map(|student| style.source(student, round)).collect()
            }
        }
    }

    pub fn extension(&self) -> &'static str {
        match self.kind {
            Kind::Class { style: Style::Java, .. } => "java",
            Kind::Class { style: Style::Python, .. } => "py",
            _ => "cpp",
        }
    }
}

impl Style {
    fn source(self, student: usize, round: usize) -> String {
        let mark = 100 * round + student;
        let cpp = |headers: &[&str]| {
            let includes: Vec<_> =
                headers.iter().map(|name| format!("#include <{name}>\n")).collect();
            format!(
                "{}int main() {{\n  std::vector<long long> v(2);\n  std::cin >> v[0] >> v[1];\n  \
                 std::sort(v.begin(), v.end());\n  std::cout << v[0] + {mark} + v[1] - {mark} << std::endl;\n}}\n",
                includes.concat()
            )
        };
        match self {
            Self::Bits => cpp(&["bits/stdc++.h"]),
            Self::Iostream => {
                let own = ["cstdio", "string", "cstring", "cmath", "map"][student % 5];
                cpp(&["iostream", "vector", "algorithm", own])
            }
            Self::Java => format!(
                "import java.util.*;\npublic class s{student:02} {{\n  public static void main(String[] words) {{\n    \
                 Scanner in = new Scanner(System.in);\n    System.out.println(in.nextLong() + {mark} + in.nextLong() - {mark});\n  }}\n}}\n"
            ),
            Self::Python => format!("print(sum(map(int, input().split()), {mark}) - {mark})\n"),
        }
    }
}
