//! What a search and its proof come to, for the report.

use std::collections::BTreeSet;

use super::proof::{Catch, Proof};
use super::suspects::Suspects;
use crate::problem::Problem;
use crate::report::{Code, Exposed, Finding, InputsFrom, MutantCounts, Strength, Suspected};
use crate::testset::search::{Found, Obstacle, SetAside, Trials};
use crate::text::wording::{clipped, count, few};

/// A finished search on one problem.
pub struct Conclusion<'a> {
    pub problem: &'a Problem,
    pub trials: &'a Trials<'a>,
    pub suspects: &'a Suspects<'a>,
    pub found: &'a Found,
}

impl Conclusion<'_> {
    pub fn strength(&self, proof: &Proof) -> Strength {
        let Self { problem, trials, suspects, found } = *self;
        let all = &suspects.all;
        let exposed = |Catch { suspect, test, failure, varies }: &Catch| Exposed {
            mutation: all[*suspect].mutation().cloned(),
            test: *test,
            varies: *varies,
            ..failure.exposing(all[*suspect].named())
        };
        let (proven, unproven): (&[Catch], &[Catch]) =
            if trials.is_vouched_for() { (&proof.catches, &[]) } else { (&[], &proof.catches) };
        let disagreement = |catch: &Catch| {
            proof.tests[catch.test].disagreement(exposed(catch), catch.failure.start_of_output())
        };
        let tests = if proven.is_empty() { &[][..] } else { &proof.tests };
        let caught_by_new_tests =
            proven.iter().filter(|catch| all[catch.suspect].mutation().is_some()).count();
        let varies = |at: &usize| found.varying.contains(at) || proof.unconfirmed.contains(at);
        let people = (0..all.len()).filter(|at| all[*at].mutation().is_none());
        let (varying, steady): (Vec<usize>, Vec<usize>) = people.partition(varies);
        let unexposed =
            steady.into_iter().filter(|at| proven.iter().all(|catch| catch.suspect != *at));
        let name = |at: usize| all[at].named().submission;
        Strength {
            exposed: proven.iter().map(exposed).collect(),
            disagreements: unproven.iter().map(disagreement).collect(),
            tests: tests.iter().map(|test| test.texts()).collect(),
            mutants: MutantCounts {
                built: suspects.mutants_built,
                caught_by_tests: suspects.mutants_caught_by_tests,
                caught_by_new_tests,
                unproven: suspects.mutants_built
                    - suspects.mutants_caught_by_tests
                    - caught_by_new_tests,
            },
            unexposed: unexposed.map(|at| all[at].named()).collect(),
            varying: varying.into_iter().map(|at| all[at].named()).collect(),
            doubts: proof.doubts.iter().map(|(test, dissent)| dissent.doubt(test, name)).collect(),
            ..trials.strength(&problem.name, found)
        }
    }

    pub fn findings(&self, strength: &Strength, is_saved: bool) -> Vec<Finding> {
        let Self { problem, trials, suspects, found } = *self;
        let (source, all) = (trials.source, &suspects.all);
        let mut findings = Vec::new();
        if !strength.exposed.is_empty() {
            let wrong = count(strength.exposed.len(), "wrong program");
            let weak = Finding::error(Code::WeakTests, format!("the tests let {wrong} pass"));
            let home = problem.shown(&problem.authoring.home);
            let home =
                if home.as_os_str().is_empty() { ".".into() } else { home.display().to_string() };
            findings.push(match is_saved {
                true => weak.hint("grade again, or run `gradebench verify`, with the new tests"),
                false => weak.hint(format!(
                    "--save {} adds the new ones",
                    shlex::try_quote(&home).unwrap_or_default()
                )),
            });
            // A validator may miss a guarantee of the statement too.
            if source.from == InputsFrom::Inferred {
                let message = "the new inputs pass the validators, but follow a spec that was inferred; check each against the statement";
                let finding = Finding::warning(Code::NotChecked, message);
                findings.push(finding.hint("`gradebench infer --write` saves a spec to correct"));
            }
            let is_person = |own: &Exposed| own.mutation.is_none();
            if strength.exposed.iter().any(is_person)
                && all.iter().filter(|own| own.is_independent).count() == 1
            {
                let message =
                    "no third program confirms the reference here, so check the new answers";
                findings.push(Finding::note(Code::DoubtfulReference, message));
            }
        } else if !strength.disagreements.is_empty() {
            findings.push(trials.unproven(&strength.disagreements));
        } else {
            findings.extend(trials.narrowness());
        }
        let dissents = found.doubts.iter().map(|(_, dissent)| dissent);
        let (of_jury, of_most): (Vec<_>, Vec<_>) = dissents.partition(|own| own.is_of_jury);
        if !of_jury.is_empty() {
            let others: BTreeSet<&usize> = of_jury.iter().flat_map(|own| &own.agreeing).collect();
            let others = others.into_iter().map(|at| all[*at].named().submission);
            findings.push(trials.jury_differs(&suspects.reference_source.name, others));
        }
        if !of_most.is_empty() {
            let inputs = count(of_most.len(), "input");
            let message = format!(
                "most of the other programs go against the reference, {}, on {inputs}; either it is wrong or such inputs are not valid, so they accuse nobody",
                suspects.reference_source.name
            );
            let finding = if trials.is_vouched_for() { Finding::error } else { Finding::warning };
            findings.push(finding(Code::DoubtfulReference, message));
        }
        if !strength.varying.is_empty() {
            let names = few(strength.varying.iter().map(|own| &own.submission));
            let finding = Finding::warning(
                Code::Nondeterministic,
                format!("the output varies between runs of {names}"),
            );
            findings.push(finding.hint("look for uninitialised values and unseeded randomness"));
        }
        findings.extend(
            found
                .set_aside
                .values()
                .map(|(spoilt, example)| set_aside(*spoilt, example, source.from)),
        );
        if all.is_empty() && strength.mutants.built == 0 {
            let finding = Finding::warning(
                Code::NotChecked,
                "there was no program to suspect, so nothing was tried",
            );
            findings.push(finding.hint("name some with -s or --submissions"));
        } else if found.tried.inputs == 0
            && !all.is_empty()
            && found.finds.is_empty()
            && found.doubts.is_empty()
            && !trials.session.interrupt.is_raised()
        {
            let finding =
                Finding::warning(Code::NotChecked, "no new input was tried on every suspect");
            findings.push(finding.hint(
                "give it a longer --duration, or a spec that allows more than the tests hold",
            ));
        }
        findings.into_iter().map(|finding| finding.in_problem(&strength.problem)).collect()
    }
}

fn set_aside(
    spoilt: u64,
    SetAside { obstacle, why, input, .. }: &SetAside,
    from: InputsFrom,
) -> Finding {
    let example = if input.is_empty() {
        String::new()
    } else {
        format!(" such as `{}`", clipped(input, 100))
    };
    let (inputs, why) = (count(spoilt as usize, "input"), why.sentence());
    let message = format!("{inputs}{example} could not be used: {why}");
    match obstacle {
        Obstacle::Invalid if from == InputsFrom::Generator => {
            Finding::warning(Code::InvalidInput, message)
        }
        Obstacle::Invalid => Finding::note(Code::InvalidInput, message),
        Obstacle::ReferenceFails => Finding::warning(Code::DoubtfulReference, message).hint(
            "fix the reference, or say in input.spec or a validator that such inputs are not valid",
        ),
        Obstacle::ToolFails => Finding::warning(Code::ToolFailed, message),
    }
}

/// `40 of 141 accepted submissions are wrong; 3 new tests catch them all`
pub fn summary(strengths: &[Strength]) -> String {
    let exposed = || strengths.iter().flat_map(|own| &own.exposed);
    let wrong: Vec<&Suspected> =
        exposed().filter(|own| own.mutation.is_none()).map(|own| &own.program).collect();
    let others: Vec<&Suspected> =
        strengths.iter().flat_map(|own| own.unexposed.iter().chain(&own.varying)).collect();
    let noun = if wrong.iter().chain(&others).all(|own| own.author.is_some()) {
        "accepted submission"
    } else {
        "accepted program"
    };
    let (accepted, mutants) =
        (count(wrong.len() + others.len(), noun), exposed().count() - wrong.len());
    let mut parts = Vec::new();
    match (&wrong[..], &others[..]) {
        ([], []) => {}
        ([only], []) => parts.push(format!("{} passes the tests, but is wrong", only.submission)),
        ([], [only]) => parts.push(format!("nothing was proven against {}", only.submission)),
        ([], _) => parts.push(format!("nothing was proven against {accepted}")),
        ([_], _) => parts.push(format!("1 of {accepted} is wrong")),
        _ => parts.push(format!("{} of {accepted} are wrong", wrong.len())),
    }
    let built: usize = strengths.iter().map(|own| own.mutants.built).sum();
    let questions: usize = strengths.iter().map(|own| own.disagreements.len()).sum();
    if mutants > 0 {
        parts.push(format!("the tests miss {}", count(mutants, "wrong mutant")));
    } else if built > 0 && wrong.is_empty() && questions == 0 {
        parts.push(format!("no wrong mutant passes, of {built} built"));
    }
    let doubts = || strengths.iter().flat_map(|own| &own.doubts);
    parts.extend(doubts().any(|own| own.jury).then(|| "the jury's solutions differ".to_owned()));
    parts.extend(doubts().any(|own| !own.jury).then(|| "the reference is in doubt".to_owned()));
    if questions > 0 {
        parts.push(format!("{} to check", count(questions, "disagreement")));
    }
    let whom = if exposed().count() == 1 { "it" } else { "them all" };
    parts.push(match strengths.iter().map(|own| own.tests.len()).sum() {
        0 => format!(
            "{} tried",
            count(strengths.iter().map(|own| own.inputs as usize).sum(), "input")
        ),
        1 => format!("1 new test catches {whom}"),
        tests => format!("{tests} new tests catch {whom}"),
    });
    parts.join("; ")
}
