//! The mutants of a reference solution, as programs.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use crate::problem::Problem;
use crate::program::{Builder, Origin, ProgramSource};
use crate::report::Mutation;
use crate::spec::derive_seed;
use crate::syntax::{MutationKind, Syntax};
use crate::text::wording::clipped;

const LANGUAGES: [&str; 5] = ["c", "cpp", "python", "java", "rust"];
const LONGEST_LINE: usize = 200;

/// At most `most` of them, with the kinds of mistake taking turns. `None` if the reference has no
/// source in a language that can be mutated.
pub fn of(
    builder: &Builder,
    problem: &Problem,
    reference: &ProgramSource,
    most: usize,
    seed: u64,
) -> Option<Vec<(ProgramSource, Mutation)>> {
    let bundle = builder.bundle(reference, &problem.build_env).ok()?;
    let syntax = Syntax::named(bundle.language()?).filter(|own| LANGUAGES.contains(&&*own.name))?;
    let graders = problem.build_env.grader.iter().flat_map(|grader| grader.files.values());
    let graders: Vec<Vec<u8>> = graders.filter_map(|path| std::fs::read(path).ok()).collect();
    let files = bundle
        .own_files()
        .filter(|(name, text)| Syntax::by_extension(name).is_some() && !graders.contains(text));

    let mut turns: BTreeMap<MutationKind, usize> = BTreeMap::new();
    let mut all = Vec::new();
    for (name, text) in files {
        all.extend(syntax.read(text).mutants().into_iter().map(|mutant| (name, text, mutant)));
    }
    // The first narrows every type at once, which is the likeliest mistake of all.
    let mut order: Vec<usize> = (0..all.len()).collect();
    order.sort_by_key(|at| (*at > 0, derive_seed(seed, "mutant", *at as u64)));
    let mut take_turn =
        |at: usize| (*turns.entry(all[at].2.kind).and_modify(|n| *n += 1).or_default(), at);
    let mut order: Vec<(usize, usize)> = order.into_iter().map(&mut take_turn).collect();
    order.sort();

    let mut seen = HashSet::new();
    let changed = order.into_iter().filter_map(|(_, at)| {
        let (_, text, mutant) = &all[at];
        let changed = mutant.applied_to(text);
        (changed != **text && seen.insert(blake3::hash(&changed))).then_some((at, changed))
    });
    let chosen: BTreeMap<usize, Vec<u8>> = changed.take(most).collect();
    let program = |(at, changed): (usize, Vec<u8>)| {
        let (name, text, mutant) = &all[at];
        let mutation = Mutation {
            kind: mutant.kind.name().to_owned(),
            file: file_name(reference, name),
            line: mutant.line,
            before: line(text, mutant.line),
            after: line(&changed, mutant.line),
        };
        let origin = Origin::Bundle(Arc::new(bundle.with_file(name, changed)));
        (ProgramSource::new(origin, &reference.name), mutation)
    };
    Some(chosen.into_iter().map(program).collect())
}

/// A lone source may have been staged under another name.
fn file_name(reference: &ProgramSource, staged: &Path) -> String {
    let beside = reference.path().and_then(|path| Some(path.parent()?.join(staged)));
    let own =
        reference.path().filter(|path| path.is_file() && !beside.is_some_and(|at| at.exists()));
    own.and_then(Path::file_name).map_or(staged, Path::new).display().to_string()
}

fn line(text: &[u8], number: u32) -> String {
    let line = text.split(|byte| *byte == b'\n').nth(number as usize - 1).unwrap_or_default();
    clipped(line.trim_ascii(), LONGEST_LINE)
}
