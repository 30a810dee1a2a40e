//! `--update`: a later grading, laid over the results that the report folder holds. It replaces
//! results and adds some, and never removes one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{likeness, naming_faults, summary};
use crate::report::{Author, Code, FileUse, Finding, Grading, ProgramResult, Report};
use crate::submissions::Directory;
use crate::text::natural_order;
use crate::text::wording::few;

/// An author's name and id, as results and files have them.
type Identity = (Option<String>, Option<String>);

pub fn update(mut earlier: Report, mut later: Report) -> Result<Report, String> {
    let (Some(mut old), Some(mut new)) = (earlier.grading.take(), later.grading.take()) else {
        return Err(
            "--update needs the results of `grade`, and the report folder holds others".into()
        );
    };
    if old.shard.is_some() {
        return Err(
            "the report folder holds one shard; merge the shards with `report` first".into()
        );
    }
    let (authors, [old_names, new_names]) = unite_authors(&old.authors, &new.authors)?;
    rename(&mut earlier.results, &mut old, &old_names);
    rename(&mut later.results, &mut new, &new_names);

    let cell = |result: &ProgramResult| (owner(result), result.problem.clone());
    let had_work: HashSet<_> =
        earlier.results.iter().filter(|result| result.submission.is_some()).map(cell).collect();
    let worth: HashMap<String, f64> =
        later.results.iter().map(|result| (result.problem.clone(), result.max_score)).collect();
    later.results.retain(|result| result.submission.is_some() || !had_work.contains(&cell(result)));
    let replaced: HashSet<_> = later.results.iter().map(cell).collect();
    earlier.results.retain(|result| !replaced.contains(&cell(result)));
    for result in &mut earlier.results {
        let digests = |problems: &[crate::report::ProblemSummary]| {
            Some(problems.iter().find(|problem| problem.name == result.problem)?.digests.clone())
        };
        let has_changed =
            digests(&later.problems).is_some_and(|now| Some(now) != digests(&earlier.problems));
        if let Some(handed_in) = &mut result.handed_in {
            handed_in.outdated |= has_changed;
        }
        result.max_score = worth.get(&result.problem).copied().unwrap_or(result.max_score);
    }

    keep_files_not_seen_again(&mut old, &new, &later.results);
    keep_findings_not_made_again(&mut earlier, &old, &later, old.submissions == new.submissions);
    later.findings.extend(earlier.findings);
    later.summary = Some(summary(&later.results));
    later.results.extend(earlier.results);
    later.sandbox.retain(|layer| earlier.sandbox.contains(layer));
    later.interrupted |= earlier.interrupted;

    for problem in std::mem::replace(&mut later.problems, earlier.problems) {
        match later.problems.iter_mut().find(|known| known.name == problem.name) {
            Some(known) => *known = problem,
            None => later.problems.push(problem),
        }
    }
    let places: HashMap<Identity, usize> = authors.iter().map(identity).zip(0..).collect();
    later.results.sort_by_cached_key(|result| {
        let problem = later.problems.iter().position(|problem| problem.name == result.problem);
        (places.get(&owner(result)).copied(), problem)
    });
    (later.similarity, later.comparisons) = (earlier.similarity, earlier.comparisons);
    later.findings.extend(outdated(&later.results));
    naming_faults::add_to(&mut later);
    later.conclude();

    old.files.extend(new.files);
    let moodle_maximum = new.moodle_maximum.or(old.moodle_maximum);
    later.grading = Some(Grading {
        authors,
        moodle_maximum,
        selected: false,
        references: new.references,
        ..old
    });
    Ok(later)
}

fn identity(author: &Author) -> Identity {
    (Some(author.name.clone()), author.id.clone())
}

fn owner(result: &ProgramResult) -> Identity {
    (result.author.clone(), result.author_id.clone())
}

type Renames = HashMap<Identity, Identity>;

/// Everybody once, and the new names of the `old` authors and of the `new` ones. Somebody who is
/// in both keeps the fuller record, which is the class list's.
fn unite_authors(old: &[Author], new: &[Author]) -> Result<(Vec<Author>, [Renames; 2]), String> {
    let places: HashMap<Identity, usize> = old.iter().map(identity).zip(0..).collect();
    let mut taken: HashSet<usize> =
        new.iter().filter_map(|one| places.get(&identity(one)).copied()).collect();
    let directory = Directory::new(old);
    let (mut all, mut renames) = (old.to_vec(), [Renames::new(), Renames::new()]);
    for author in new {
        let fitting: Vec<usize> = match places.get(&identity(author)) {
            Some(place) => vec![*place],
            None => (directory.fitting(author).into_iter())
                .filter(|place| !taken.contains(place) && may_be_one_person(author, &old[*place]))
                .collect(),
        };
        match fitting[..] {
            [] => all.push(author.clone()),
            [place] => {
                taken.insert(place);
                if facts(author) > facts(&old[place]) {
                    all[place] = author.clone();
                }
                renames[0].insert(identity(&old[place]), identity(&all[place]));
                renames[1].insert(identity(author), identity(&all[place]));
            }
            _ => {
                let (who, those) =
                    (author.label(), few(fitting.iter().map(|place| old[*place].label())));
                return Err(format!(
                    "--update: {who} may be any of {those}; put the student's id in the name of the folder or file"
                ));
            }
        }
    }
    all.sort_by_cached_key(|one| {
        (natural_order::key(&one.name), one.id.as_deref().map(natural_order::key))
    });
    Ok((all, renames))
}

/// Two ids of the school's are two people, whatever their names.
fn may_be_one_person(one: &Author, other: &Author) -> bool {
    one.school_id().zip(other.school_id()).is_none_or(|(own, others)| own == others)
}

fn facts(author: &Author) -> usize {
    let Author { id, canvas_id, moodle_id, login, email, section, .. } = author;
    [id, canvas_id, moodle_id, login, email, section].into_iter().flatten().count()
        + usize::from(author.school_id().is_some())
}

fn rename(results: &mut [ProgramResult], grading: &mut Grading, names: &Renames) {
    let of_results = results.iter_mut().map(|result| (&mut result.author, &mut result.author_id));
    let of_files = grading.files.iter_mut().map(|file| (&mut file.author, &mut file.author_id));
    for (name, id) in of_results.chain(of_files) {
        if let Some(new) = names.get(&(name.clone(), id.clone())) {
            (*name, *id) = new.clone();
        }
    }
}

/// Drops the `old` files that the `new` grading lists too, or whose place its `results` take.
fn keep_files_not_seen_again(old: &mut Grading, new: &Grading, results: &[ProgramResult]) {
    let seen: HashSet<_> = new.files.iter().map(|file| (&file.path, &file.author)).collect();
    let mut graded = HashSet::new();
    for result in results.iter().filter(|result| result.submission.is_some()) {
        graded.extend([Some(&result.problem), None].map(|problem| (owner(result), problem)));
    }
    let is_same_folder = old.submissions == new.submissions && !new.selected;
    old.files.retain(|FileUse { path, author, author_id, problem, .. }| {
        !(seen.contains(&(path, author))
            || graded.contains(&((author.clone(), author_id.clone()), problem.as_ref()))
            || (is_same_folder && author.is_none()))
    });
}

/// Keeps what was found about the files and the problems that the `later` grading did not see.
fn keep_findings_not_made_again(
    earlier: &mut Report,
    old: &Grading,
    later: &Report,
    is_same_folder: bool,
) {
    let files: HashSet<&Path> = old.files.iter().map(|file| Path::new(&file.path)).collect();
    let is_about_kept_file = |path: &String| {
        let mut parts = Path::new(path).components();
        std::iter::from_fn(|| Some(parts.as_path()).filter(|_| parts.next().is_some()))
            .any(|end| files.contains(end))
    };
    earlier.findings.retain(|finding| {
        let is_of_other_problem = (finding.problem.as_ref())
            .is_some_and(|name| later.problems.iter().all(|problem| problem.name != *name));
        let holds = is_of_other_problem
            || finding.path.iter().chain(&finding.also).any(is_about_kept_file)
            || (finding.code == Code::NotInRoster && !is_same_folder);
        holds
            && !likeness::is_about_the_class(finding)
            && finding.code != Code::OutdatedResult
            && !later.findings.contains(finding)
    });
}

fn outdated(results: &[ProgramResult]) -> Option<Finding> {
    let is_outdated =
        |result: &&ProgramResult| result.handed_in.as_ref().is_some_and(|it| it.outdated);
    let mut authors: Vec<&String> =
        results.iter().filter(is_outdated).flat_map(|it| &it.author).collect();
    authors.dedup();
    let message = format!(
        "the problems or gradebench have changed since the work of {} was judged, so those totals are not final",
        few(&authors)
    );
    let finding = Finding::warning(Code::OutdatedResult, message)
        .hint("grade their files again with --update");
    (!authors.is_empty()).then_some(finding)
}
