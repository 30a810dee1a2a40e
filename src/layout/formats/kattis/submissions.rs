//! The `submissions/` folder: what each solution's folder and `submissions.yaml` expect of it,
//! and which solutions set the time limit.

use std::path::PathBuf;

use serde_json::Value;

use super::{Package, domjudge, language_name};
use crate::config::SettingsError;
use crate::layout::formats::table::Table;
use crate::layout::solutions::{expectation_of, filed};
use crate::problem::{
    CheckerScore, Expectation, ExpectedScore, JurySolution, Problem, Rule, TestGlob,
};
use crate::program::{Languages, ProgramSource};
use crate::report::Verdict;
use crate::report::{Code, Finding};

#[rustfmt::skip]
const RULE_KEYS: &[&str] = &[
    "permitted", "required", "score", "message", "use_for_time_limit", "language", "entrypoint", "authors",
    "model_solution",
];

/// 2025-09's folders, with the verdicts that each permits and requires.
const FOLDERS: [(&str, &str, &str); 6] = [
    ("accepted", "AC", ""),
    ("wrong_answer", "AC WA", "WA"),
    ("time_limit_exceeded", "AC TLE", "TLE"),
    ("run_time_error", "AC RTE", "RTE"),
    ("rejected", "", "RTE TLE WA"),
    ("brute_force", "AC RTE TLE", "RTE TLE"),
];

/// Solutions whose times the limit must allow, each with the tests that count.
pub type Timed = Vec<(ProgramSource, Option<TestGlob>)>;

pub fn read(
    problem: &mut Problem,
    package: &Package,
    languages: &Languages,
) -> Result<Timed, SettingsError> {
    let top = problem.place.folder.join("submissions");
    let words = Words {
        has_partial_scores: problem
            .tests
            .iter()
            .any(|test| test.rules.checker_score != CheckerScore::Forbidden),
    };
    let mut solutions = filed(&top, languages, |folder| {
        let expected = words.of_folder(&folder.to_lowercase().replace('-', "_"), package.is_legacy);
        if expected.is_empty() { expectation_of(problem, folder) } else { expected }
    });
    let settings = Table::read(&top.join("submissions.yaml"))?;
    let globs: Vec<(TestGlob, Table)> = settings
        .entries
        .keys()
        .map(|key| Ok((TestGlob::within_folders(key), settings.table(key)?)))
        .collect::<Result<_, SettingsError>>()?;

    let mut timed = Timed::new();
    for solution in &mut solutions {
        solution.source.stands_alone = true;
        domjudge::read_tags(problem, solution);
        crate::layout::solutions::prefer_pypy(&mut solution.source, languages);
        let mut timing = Vec::new();
        for (glob, table) in
            globs.iter().filter(|(glob, _)| glob.matches(&solution.source.name)).collect::<Vec<_>>()
        {
            words.add_rules(solution, glob, table, &mut timing)?;
            if table.text("model_solution")?.is_some_and(|is_model| is_model == "true") {
                problem.reference = Ok(solution.source.clone());
            }
        }
        timed.extend(
            timed_tests(solution, timing, package.is_legacy)
                .into_iter()
                .map(|tests| (solution.source.clone(), tests)),
        );
    }
    for (glob, table) in &globs {
        let names_tests = |key: &&str| {
            problem.tests.iter().any(|test| TestGlob::within_folders(key).matches(&test.name))
        };
        let unused = if solutions.iter().any(|solution| glob.matches(&solution.source.name)) {
            table.unknown_keys(RULE_KEYS).find(|key| !names_tests(key)).map(|key| (key, "test"))
        } else {
            Some((glob.text.as_str(), "submission"))
        };
        if let Some((key, what)) = unused {
            let error = settings
                .error(key, format!("`{key}` matches no {what}, so its rules check nothing"));
            problem.note(
                &error.path,
                Finding::warning(Code::UnusedSetting, error.message).on_line(error.line),
            );
        }
    }
    problem.solutions = solutions;
    Ok(timed)
}

/// What `use_for_time_limit` says, if anything, of the tests that a glob names.
type Timing = Vec<(Option<TestGlob>, bool)>;

fn timed_tests(solution: &JurySolution, stated: Timing, is_legacy: bool) -> Vec<Option<TestGlob>> {
    let expectation = &solution.expectation;
    let text = |tests: &Option<TestGlob>| tests.as_ref().map(|glob| glob.text.clone());
    let forbids_tle = |rule: &&Rule| {
        !is_legacy && !rule.permitted.is_empty() && !rule.permitted.contains(&Verdict::TimeLimit)
    };
    let implied = expectation.rules.iter().filter(forbids_tle).map(|rule| rule.tests.clone());
    let implied = implied.chain((is_legacy && expectation.is_accepted()).then_some(None));
    let is_overruled = |tests: &Option<TestGlob>| {
        stated.iter().any(|(own, _)| own.is_none() || text(own) == text(tests))
    };
    let mut timed: Vec<_> = implied.filter(|tests| !is_overruled(tests)).collect();
    timed.extend(
        stated.iter().filter(|(_, is_lower_bound)| *is_lower_bound).map(|(tests, _)| tests.clone()),
    );
    if timed.iter().any(Option::is_none) { vec![None] } else { timed }
}

/// Translates the format's four verdicts into ours.
struct Words {
    has_partial_scores: bool,
}

impl Words {
    fn verdicts(&self, word: &str) -> Option<&'static [Verdict]> {
        Some(match word {
            "AC" if self.has_partial_scores => &[Verdict::Accepted, Verdict::Partial],
            "AC" => &[Verdict::Accepted],
            "WA" => &[Verdict::WrongAnswer],
            "TLE" => &[Verdict::TimeLimit],
            "RTE" => &[Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit],
            _ => return None,
        })
    }

    fn list(&self, words: &str) -> Vec<Verdict> {
        words.split_whitespace().filter_map(|word| self.verdicts(word)).flatten().copied().collect()
    }

    fn of_folder(&self, folder: &str, is_legacy: bool) -> Expectation {
        let folder = if folder == "runtime_error" { "run_time_error" } else { folder };
        let legacy = |verdicts, passed_over| Expectation {
            verdicts: self.list(verdicts),
            passed_over: self.list(passed_over),
            ..Expectation::default()
        };
        match (folder, FOLDERS.iter().find(|(name, ..)| *name == folder)) {
            ("partially_accepted", _) => {
                Expectation { score: Some(ExpectedScore::Partial), ..Expectation::default() }
            }
            ("accepted", _) if is_legacy => legacy("AC", ""),
            ("wrong_answer", _) if is_legacy => {
                legacy("WA", if self.has_partial_scores { "AC" } else { "" })
            }
            ("time_limit_exceeded", _) if is_legacy => legacy("TLE", "AC WA"),
            ("run_time_error", _) if is_legacy => legacy("RTE", "AC WA TLE"),
            (_, Some((_, permitted, required))) => {
                let rule = Rule {
                    permitted: self.list(permitted),
                    required: self.list(required),
                    ..Rule::default()
                };
                Expectation { rules: vec![rule], ..Expectation::default() }
            }
            (_, None) => Expectation::default(),
        }
    }

    fn add_rules(
        &self,
        solution: &mut JurySolution,
        glob: &TestGlob,
        table: &Table,
        timing: &mut Timing,
    ) -> Result<(), SettingsError> {
        solution.source.language = table
            .text("language")?
            .map(|code| language_name(&code))
            .or(solution.source.language.take());
        solution.source.entry =
            table.text("entrypoint")?.map(PathBuf::from).or(solution.source.entry.take());

        // A folder's bare name replaces its defaults key by key; any other glob adds a rule.
        let rules = &mut solution.expectation.rules;
        if FOLDERS.iter().any(|(name, ..)| *name == glob.text) && !rules.is_empty() {
            rules[0] = self.rule(table, rules[0].clone(), timing)?;
        } else {
            rules.push(self.rule(table, Rule::default(), timing)?);
        }
        for key in table.unknown_keys(RULE_KEYS) {
            let tests = Some(TestGlob::within_folders(key));
            rules.push(self.rule(&table.table(key)?, Rule { tests, ..Rule::default() }, timing)?);
        }
        Ok(())
    }

    fn rule(
        &self,
        table: &Table,
        mut rule: Rule,
        timing: &mut Timing,
    ) -> Result<Rule, SettingsError> {
        for (key, list) in [("permitted", &mut rule.permitted), ("required", &mut rule.required)] {
            let Some(words) = table.words(key)? else { continue };
            if let Some(unknown) = words.iter().find(|word| self.verdicts(word).is_none()) {
                return Err(table.error(key, format!("`{unknown}` is none of AC, WA, TLE and RTE")));
            }
            *list = self.list(&words.join(" "));
        }
        rule.message = table.text("message")?;
        rule.score = match table.get("score") {
            Some(Value::Array(ends)) => {
                match ends.iter().map(Value::as_f64).collect::<Vec<_>>()[..] {
                    [Some(low), Some(high)] => Some(ExpectedScore::Between(low, high)),
                    _ => {
                        return Err(
                            table.error("score", "`score` must be a number, or a list of two")
                        );
                    }
                }
            }
            _ => table.number("score")?.map(|score| ExpectedScore::Between(score, score)),
        };
        timing.extend(
            table.text("use_for_time_limit")?.map(|bound| (rule.tests.clone(), bound == "lower")),
        );
        Ok(rule)
    }
}
