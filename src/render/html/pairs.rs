//! Similar submissions for the page. `page/data.js` has the types.

use serde::Serialize;

use crate::render::pairs::{self, Pairs};
use crate::render::words::{readable, readable_lines, with_id};
use crate::report::{ComparedProgram, Match, Party, Passage, Report, SimilarPair, percent};

#[derive(Serialize)]
pub struct Comparison<'a> {
    problem: String,
    facts: String,
    remark: Option<String>,
    histogram: &'a [usize],
    sampled: bool,
    groups: Vec<Vec<String>>,
    pairs: Vec<Pair>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Pair {
    owners: [String; 2],
    score: f64,
    percent: String,
    flagged: bool,
    standing: &'static str,
    rare_tokens: u32,
    /// Places among the page's lines of programs.
    programs: [usize; 2],
    /// For each side: the file's place in its program, the first line and the last.
    matches: Vec<[(Option<usize>, u32, u32); 2]>,
    wrong_outputs: Vec<(String, String, usize)>,
}

#[derive(Serialize)]
pub struct ShownProgram {
    facts: String,
    sources: Vec<(String, String, bool)>,
}

pub fn comparisons(report: &Report) -> Vec<Comparison<'_>> {
    let mut programs_before = 0;
    let mut all = Vec::new();
    for Pairs { comparison, pairs } in pairs::by_problem(report) {
        let name = |party: &Party| with_id(&party.name, party.id.as_deref());
        let describe = |own: &SimilarPair| pair(own, &comparison.programs, programs_before);
        all.push(Comparison {
            problem: readable(&comparison.problem),
            facts: pairs::facts(comparison),
            remark: pairs::remark(comparison),
            histogram: &comparison.histogram,
            sampled: comparison.sampled,
            groups: comparison
                .groups
                .iter()
                .map(|group| group.iter().map(name).collect())
                .collect(),
            pairs: pairs.into_iter().map(describe).collect(),
        });
        programs_before += comparison.programs.len();
    }
    all
}

/// In the order that `comparisons` refers to.
pub fn programs(report: &Report) -> impl Iterator<Item = ShownProgram> {
    report.comparisons.iter().flat_map(|comparison| &comparison.programs).map(program)
}

fn pair(pair: &SimilarPair, programs: &[ComparedProgram], programs_before: usize) -> Pair {
    let place = |side: usize, passage: &Passage| {
        let sources = &programs[pair.programs[side]].sources;
        let file = sources.iter().position(|source| source.name == passage.file);
        (file, passage.first_line, passage.last_line)
    };
    let wrong_outputs = pair.wrong_outputs.iter();
    Pair {
        owners: pairs::owners(pair),
        score: pair.score,
        percent: percent(pair.score),
        flagged: pair.flagged,
        standing: pairs::standing(pair),
        rare_tokens: pair.rare_tokens,
        programs: pair.programs.map(|place| programs_before + place),
        matches: pair.matches.iter().map(|Match { a, b, .. }| [place(0, a), place(1, b)]).collect(),
        wrong_outputs: wrong_outputs
            .map(|own| (readable(&own.test), readable(&own.message), own.others))
            .collect(),
    }
}

fn program(program: &ComparedProgram) -> ShownProgram {
    let ComparedProgram { submission, attempt, attempts, .. } = program;
    let facts = match program {
        _ if program.party.archived => "from the archive".to_owned(),
        ComparedProgram { attempts: 1, .. } => submission.clone(),
        _ => format!("{submission} · attempt {attempt} of {attempts}"),
    };
    let sources = program.sources.iter();
    let sources = sources.map(|own| (readable(&own.name), readable_lines(&own.text), own.cut));
    ShownProgram { facts: readable(&facts), sources: sources.collect() }
}
