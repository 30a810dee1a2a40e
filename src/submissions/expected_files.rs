//! Submissions that are a set of named files: the outputs of an output-only problem, or the sources
//! that a problem lists as `parts`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Attempt;
use super::attempts::AttemptOrder;
use super::catalog::Catalog;
use super::kinds::FileKind;
use super::names::stem;
use super::placement::Piece;
use super::programs::{Candidate, Choice, problem_of};
use crate::layout::is_output_for;
use crate::problem::Problem;
use crate::report::Arrival;

/// Problems by their index.
pub struct ExpectedFiles {
    /// The last part of the name of each output.
    outputs: Vec<(usize, Vec<String>)>,
    parts: Vec<(usize, Vec<String>)>,
}

impl ExpectedFiles {
    pub const NONE: &'static Self = &Self { outputs: Vec::new(), parts: Vec::new() };

    pub fn of(problems: &[Problem]) -> Self {
        let names = |problem: &Problem| {
            let all = problem.tests.iter().filter_map(|test| test.rules.output_name.as_deref());
            all.filter_map(|name| name.rsplit('/').next()).map(str::to_owned).collect()
        };
        let own = problems.iter().enumerate().filter(|(_, it)| it.judging.task.is_output_only());
        let parts = problems.iter().map(|problem| problem.parts.clone()).enumerate();
        Self {
            outputs: own.map(|(index, problem)| (index, names(problem))).collect(),
            parts: parts.filter(|(_, names)| !names.is_empty()).collect(),
        }
    }

    /// The problems that `piece` may be a file for.
    pub(super) fn takers(&self, piece: &Piece<'_>) -> Vec<usize> {
        let name = piece.place.inner.last().map_or("", String::as_str);
        if piece.item.kind == FileKind::Output {
            return self.problems_of(name).collect();
        }
        let is_it = |part: &String| stem(part).eq_ignore_ascii_case(stem(name));
        let own = self.parts.iter().filter(|(_, parts)| parts.iter().any(is_it));
        own.map(|(problem, _)| *problem).collect()
    }

    /// The problems for which a file of this name may be an output.
    pub(super) fn problems_of(&self, name: &str) -> impl Iterator<Item = usize> {
        let takes_it =
            move |names: &[String]| names.iter().any(|it| is_output_for(name.as_ref(), it));
        self.outputs.iter().filter(move |(_, names)| takes_it(names)).map(|(problem, _)| *problem)
    }

    /// Makes an attempt of the `files` in each upload. An output-only problem keeps no program.
    pub(super) fn choose(
        &self,
        files: &[Piece<'_>],
        catalog: &Catalog,
        choices: &mut BTreeMap<usize, Choice>,
    ) {
        choices.retain(|problem, _| !self.has(*problem));
        let mut uploads: BTreeMap<_, Vec<&Piece<'_>>> = BTreeMap::new();
        for piece in files {
            let possible = self.takers(piece);
            let problem = match (problem_of(piece.place, catalog), &possible[..]) {
                (Some((named, _)), _) if possible.contains(&named) => named,
                (None, &[only]) => only,
                _ => continue,
            };
            let place = piece.place;
            let upload = (place.contest_ms, place.time, &place.upload);
            uploads.entry((problem, upload)).or_default().push(piece);
        }
        for ((problem, _), pieces) in uploads {
            let choice = choices.entry(problem).or_default();
            choice.order = AttemptOrder::Known;
            let items = pieces.iter().map(|piece| piece.index).collect();
            choice.attempts.push(Candidate { attempt: attempt(&pieces), items });
        }
    }

    pub(super) fn has(&self, problem: usize) -> bool {
        self.outputs.iter().any(|(own, _)| *own == problem)
    }
}

fn attempt(pieces: &[&Piece<'_>]) -> Attempt {
    let (place, name) = (pieces[0].place, pieces[0].item.shown());
    let file = |piece: &&Piece<'_>| (piece.place.inner.iter().collect(), piece.item.stored.clone());
    Attempt {
        path: Path::new(&name).to_owned(),
        name,
        files: pieces.iter().map(file).collect::<Vec<(PathBuf, _)>>(),
        links_more: pieces[0].item.kind != FileKind::Output,
        folders: Vec::new(),
        arrival: Arrival {
            late: pieces.iter().any(|piece| piece.place.is_late),
            time: place.time,
            contest_ms: place.contest_ms,
            ..Arrival::default()
        },
        recorded: place.recorded.clone(),
    }
}
