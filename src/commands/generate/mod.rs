//! `generate`: make each planned test, validate it, and answer it with the reference.

mod files;
mod generation;
mod samples;

pub use self::generation::GenerateOptions;
use self::generation::{Changes, Generation};
use crate::engine::inputs::Inputs;
use crate::engine::{CommandError, OpenProblem, Session, SolutionChoice, doubt_about_reference};
use crate::layout::Loaded;
use crate::report::{Code, Command, Finding, Report};
use crate::spec::GENERATOR_VERSION;
use crate::testset::input_source::small_inputs;
use crate::testset::journal;
use crate::testset::maker::TestMaker;
use crate::testset::manifest::Manifest;
use crate::testset::plans;
use crate::testset::survey::Surveyor;
use crate::text::wording::{count, reason};

pub fn generate(
    session: &Session<'_>,
    mut loaded: Loaded,
    choice: &SolutionChoice,
    options: &GenerateOptions,
) -> Result<Report, CommandError> {
    let (mut changes, mut any_was_done) = (Changes::default(), false);
    for problem in &mut loaded.problems {
        // Tests that are missing or half there are what this command fixes.
        problem
            .findings
            .retain(|finding| !matches!(finding.code, Code::NoTests | Code::MissingInput));
    }
    let set = session.open(loaded);
    choice.expect_one_problem(&set)?;
    let has_plans = |problem: &&OpenProblem| {
        let authoring = &problem.authoring;
        authoring.test_list.is_none()
            && (authoring.spec.is_some()
                || !authoring.plans.is_empty()
                || Manifest::path(problem).exists())
    };
    for problem in set.problems.iter().filter(has_plans).filter(|problem| !problem.is_unjudgeable) {
        let reference = choice.trusted(session, problem)?;
        let doubt = |source| doubt_about_reference(session, problem, source);
        if let Some(error) = reference.iter().find_map(doubt) {
            changes.findings.push(error);
            continue;
        }
        match generate_problem(session, problem, reference, options, &mut changes) {
            Ok(()) => any_was_done = true,
            Err(faults) => changes.findings.extend(faults),
        }
    }
    for problem in set.problems.iter().filter(|problem| !has_plans(problem)) {
        let finding = if any_was_done { Finding::note } else { Finding::error };
        let (message, hint) = match &problem.authoring.test_list {
            Some(list) => (
                format!(
                    "{} lists the tests, so new ones would never be run",
                    crate::files::paths::name_of(list)
                ),
                "add them with the judge's own tools",
            ),
            None => (
                "there is nothing to generate from".to_owned(),
                "write an input.spec (`gradebench infer --write` makes one from the tests), or a [[generate]] plan with a `program` in problem.toml",
            ),
        };
        changes
            .findings
            .push(finding(Code::NotWritten, message).hint(hint).in_problem(&problem.name));
    }
    if !any_was_done && !session.interrupt.is_raised() {
        return Err(set.nothing_to_do(changes.findings));
    }

    let Changes { written, removed, mut findings, tests, has_old_defaults, .. } = changes;
    findings.retain(|finding| !(session.interrupt.is_raised() && finding.code == Code::ToolFailed));
    findings.dedup();
    let mut summary = if options.checks {
        format!("{} checked", count(tests, "generated test"))
    } else {
        format!(
            "{}; {} written, {} removed",
            count(tests, "generated test"),
            count(written.len(), "file"),
            removed.len()
        )
    };
    if has_old_defaults {
        summary += "; --upgrade gives stronger default tests";
    }
    let mut report = session.report(Command::Generate, &set, Vec::new(), findings);
    (report.written, report.removed, report.summary) =
        (Some(written), Some(removed), Some(summary));
    Ok(report)
}

fn generate_problem(
    session: &Session<'_>,
    problem: &OpenProblem,
    reference: Result<crate::program::ProgramSource, Finding>,
    options: &GenerateOptions,
    changes: &mut Changes,
) -> Result<(), Vec<Finding>> {
    let failed =
        |what: String| vec![Finding::error(Code::ToolFailed, what).in_problem(&problem.name)];
    if problem.place.in_zip && !options.checks {
        return Err(vec![
            Finding::error(Code::NotWritten, "nothing is written into a zip")
                .hint("unpack it first")
                .in_problem(&problem.name),
        ]);
    }
    let inputs = Inputs::new(session, problem, false);
    if !inputs.faults.is_empty() {
        return Err(inputs.faults.clone());
    }
    let _lock = journal::lock(problem, session.interrupt)
        .map_err(|error| failed(format!("its folder cannot be locked: {}", reason(&error))))?;
    let stored = Manifest::read(problem).map_err(|fault| vec![fault])?;
    let mut manifest = Manifest { seed: options.seed.unwrap_or(stored.seed), ..stored.clone() };
    // To ask for another seed is to ask for other bytes.
    if options.upgrades || manifest.seed != stored.seed {
        manifest.older_plans.clear();
        manifest.defaults.clear();
    }
    journal::recover(problem, &mut manifest);
    changes.findings.extend(inputs.not_run.iter().cloned());
    problem.tools(&session.builder).map_err(|error| failed(error.to_string()))?;
    let reference = match reference {
        Err(_) if !problem.judging.needs_answer() => None,
        Ok(source) => {
            Some(session.build_judge(problem, &source, problem.limits_for_reference()).map_err(
                |error| {
                    failed(format!("the reference {} could not be built: {error}", source.name))
                },
            )?)
        }
        Err(why) => {
            let message = format!("only inputs were made, since {}", why.sentence());
            changes
                .findings
                .push(Finding::warning(Code::MissingAnswer, message).in_problem(&problem.name));
            None
        }
    };
    let maker = TestMaker { inputs: &inputs, reference: reference.as_ref() };
    let hand_written = samples::hand_written(problem, &manifest);
    let surveyor = Surveyor {
        session,
        problem,
        maker,
        samples: small_inputs(hand_written.iter().copied()),
        iterations: options.iterations,
    };
    let plans = plans::read(session, problem, &inputs, &manifest, Some(&surveyor));
    let plans = plans.map_err(|fault| vec![fault])?;
    if !plans.choices.is_empty() {
        manifest.generator_version = GENERATOR_VERSION;
    }
    manifest.defaults = plans.choices;
    let is_stored = |name: &String| plans.all.iter().any(|it| it.name == *name && it.is_stored());
    manifest.older_plans.retain(is_stored);
    changes.has_old_defaults |= !manifest.older_plans.is_empty();
    changes.findings.extend(plans.findings);
    let stored_tests =
        problem.tests.iter().map(|test| (problem.relative(&test.input), test)).collect();
    let generation =
        Generation { session, problem, options, maker, manifest: &manifest, stored_tests };
    generation.run(&plans.all, &stored, changes);
    generation.answer_hand_written(&hand_written, changes);
    Ok(())
}
