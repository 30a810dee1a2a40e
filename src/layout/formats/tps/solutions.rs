//! The solutions of a tps problem, each with the verdict that it must get in each subtask.

use crate::config::SettingsError;
use crate::files::paths::name_of;
use crate::layout::formats::package::existing;
use crate::layout::formats::table::Table;
use crate::layout::listing::children;
use crate::layout::solutions::may_be_program;
use crate::problem::{Expectation, GroupVerdict, JurySolution, Problem, Rule};
use crate::program::ProgramSource;
use crate::report::Verdict;

const MODEL: &str = "model_solution";
const SAMPLES: &str = "samples";

/// tps cannot tell a crash from a lack of memory.
fn verdicts(word: &str) -> Result<&'static [Verdict], String> {
    use Verdict::{
        Accepted, MemoryLimit, OutputLimit, Partial, RuntimeError, TimeLimit, WrongAnswer,
    };
    Ok(match word {
        MODEL | "correct" => &[Accepted],
        "partially_correct" => &[Partial],
        "incorrect" | "protocol_violation" => &[WrongAnswer],
        "time_limit" => &[TimeLimit],
        "memory_limit" | "runtime_error" => &[RuntimeError, MemoryLimit],
        "time_limit_and_runtime_error" => &[TimeLimit, RuntimeError, MemoryLimit],
        "failed" => &[WrongAnswer, Partial, TimeLimit, MemoryLimit, OutputLimit, RuntimeError],
        _ => {
            return Err(format!(
                "`{word}` is not a verdict of tps, such as `correct` or `time_limit`"
            ));
        }
    })
}

pub fn read(problem: &mut Problem, subtasks: &[String]) -> Result<(), SettingsError> {
    let (file, folder) =
        ["solutions.json", "solution"].map(|own| problem.place.folder.join(own)).into();
    if !file.exists() {
        return Ok(());
    }
    let all = Table::read_json(&file)?;
    for name in all.entries.keys() {
        let own = all.table(name)?;
        let path = existing(&folder, name).map_err(|fault| all.error(name, fault))?;
        let (usual, exceptions) = (own.needed("verdict", verdicts)?, own.table("except")?);
        if let Some(unknown) = exceptions.entries.keys().find(|key| !subtasks.contains(key)) {
            return Err(exceptions.error(unknown, format!("there is no subtask `{unknown}`")));
        }
        let in_group = |subtask: &String| {
            Ok(GroupVerdict::new(subtask, exceptions.parsed(subtask, verdicts)?.unwrap_or(usual)))
        };
        // A wrong solution may well pass the samples, and few juries note that it does.
        let is_held = |subtask: &&String| {
            *subtask != SAMPLES || usual == [Verdict::Accepted] || exceptions.get(subtask).is_some()
        };
        let groups = subtasks.iter().filter(is_held).map(in_group);
        let groups: Vec<_> = groups.collect::<Result<_, SettingsError>>()?;
        let is_right = |group: &GroupVerdict| group.verdicts == [Verdict::Accepted];
        let expectation = if groups.len() == subtasks.len() && groups.iter().all(is_right) {
            Expectation::accepted()
        } else if exceptions.entries.is_empty() {
            // Juries leave out the subtasks that such a solution passes.
            let mut whole = Expectation::verdict(usual);
            // The test with the least credit decides, so partial credit hides no later failure.
            if !usual.contains(&Verdict::Partial) {
                whole.passed_over.push(Verdict::Partial);
            }
            whole
        } else {
            Expectation { groups, ..Expectation::default() }
        };
        let source = ProgramSource { stands_alone: true, ..ProgramSource::at(&path, &folder) };
        add(problem, source, expectation, own.text("verdict")?.as_deref() == Some(MODEL));
    }
    Ok(())
}

/// An export files each solution under its verdict, and drops the exceptions.
pub fn read_exported(problem: &mut Problem) {
    let top = problem.place.folder.join("solutions");
    for folder in children(&top) {
        let expectation = match verdicts(&name_of(&folder)) {
            Ok([Verdict::Accepted]) => Expectation::accepted(),
            Ok(some) => {
                let rules = vec![Rule { required: some.to_vec(), ..Rule::default() }];
                Expectation { rules, ..Expectation::default() }
            }
            Err(_) => Expectation::anything(),
        };
        for path in children(&folder).into_iter().filter(|path| may_be_program(path)) {
            let source = ProgramSource { stands_alone: true, ..ProgramSource::at(&path, &top) };
            add(problem, source, expectation.clone(), folder.ends_with(MODEL));
        }
    }
}

/// The model solution comes first, and then the other right ones.
fn add(problem: &mut Problem, source: ProgramSource, expectation: Expectation, is_model: bool) {
    let solutions = &mut problem.solutions;
    let mut place = solutions.len();
    if is_model {
        (problem.reference, place) = (Ok(source.clone()), 0);
    } else if expectation.is_accepted() {
        place =
            solutions.iter().rposition(|own| own.expectation.is_accepted()).map_or(0, |at| at + 1);
    }
    solutions.insert(place, JurySolution { source, expectation });
}
