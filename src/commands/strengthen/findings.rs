//! What a search and its proof come to, for the report.

use super::proof::{Catch, Proof};
use super::suspects::Suspects;
use crate::problem::Problem;
use crate::report::{
    Code, Disagreement, Doubt, Exposed, Finding, InputsFrom, MutantCounts, Strength, Suspected,
    TestText,
};
use crate::testset::maker::NewTest;
use crate::testset::search::{Dissent, Found, Obstacle, SetAside, Trials};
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
            program: all[*suspect].named(),
            mutation: all[*suspect].mutation().cloned(),
            test: *test,
            verdict: failure.verdict(),
            message: failure.message(),
            varies: *varies,
        };
        let (proven, unproven): (&[Catch], &[Catch]) =
            if self.is_unchecked() { (&[], &proof.catches) } else { (&proof.catches, &[]) };
        let disagreement = |catch: &Catch| Disagreement {
            failure: exposed(catch),
            input: texts(&proof.tests[catch.test]).input,
        };
        let tests = if proven.is_empty() { &[][..] } else { &proof.tests };
        let caught_by_new_tests =
            proven.iter().filter(|catch| all[catch.suspect].mutation().is_some()).count();
        let varies = |at: &usize| found.varying.contains(at) || proof.unconfirmed.contains(at);
        let people = (0..all.len()).filter(|at| all[*at].mutation().is_none());
        let (varying, steady): (Vec<usize>, Vec<usize>) = people.partition(varies);
        let unexposed =
            steady.into_iter().filter(|at| proven.iter().all(|catch| catch.suspect != *at));
        let doubt = |(test, dissent): &(std::sync::Arc<NewTest>, Dissent)| {
            let Dissent { agreeing, asked, failure, is_alike } = dissent;
            let TestText { input, answer } = texts(test);
            let agreeing = agreeing.iter().map(|at| all[*at].named().submission).collect();
            Doubt {
                input,
                answer,
                output: failure.start_of_output().to_owned(),
                verdict: failure.verdict(),
                agreeing,
                asked: *asked,
                alike: *is_alike,
            }
        };
        Strength {
            problem: problem.name.clone(),
            inputs_from: trials.source.from,
            inputs: found.tried.inputs,
            largest_input_bytes: found.tried.most_bytes as u64,
            seed: trials.source.seed,
            exposed: proven.iter().map(exposed).collect(),
            disagreements: unproven.iter().map(disagreement).collect(),
            tests: tests.iter().map(|test| texts(test)).collect(),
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
            doubts: proof.doubts.iter().map(doubt).collect(),
        }
    }

    /// True if the spec was inferred, and a validator that could reject its inputs was not run.
    fn is_unchecked(&self) -> bool {
        self.trials.source.from == InputsFrom::Inferred
            && !self.trials.maker.inputs.not_run.is_empty()
    }

    /// True if something that a person wrote says that each input is valid.
    fn is_vouched_for(&self) -> bool {
        self.trials.source.from != InputsFrom::Inferred
            || self.trials.maker.inputs.runs_every_validator()
    }

    pub fn findings(&self, strength: &Strength, is_saved: bool) -> Vec<Finding> {
        let Self { problem, trials, suspects, found } = *self;
        let (source, all) = (trials.source, &suspects.all);
        let mut findings = questions(&strength.disagreements);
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
                let message = "the new inputs follow a spec that was inferred, so a person must check each against the statement";
                let finding = Finding::warning(Code::NotChecked, message);
                findings.push(finding.hint("`gradebench infer --write` saves a spec to correct"));
            }
            let is_person = |own: &Exposed| own.mutation.is_none();
            if strength.exposed.iter().any(is_person)
                && all.iter().filter(|own| own.is_independent).count() == 1
            {
                let message =
                    "it is one program's word against the reference's, so check the answers";
                findings.push(Finding::note(Code::DoubtfulReference, message));
            }
        } else if !self.is_vouched_for() {
            let message = "the inputs stayed within what the tests show, as there is no spec";
            let finding = Finding::note(Code::NotChecked, message);
            findings.push(
                finding.hint("`gradebench infer --write` saves one, whose bounds you can widen"),
            );
        }
        if !found.doubts.is_empty() {
            let inputs = count(found.doubts.len(), "input");
            let message = format!(
                "most of the other programs go against the reference, {}, on {inputs}; either it is wrong or such inputs are not valid, so they accuse nobody",
                suspects.reference_source.name
            );
            let finding = if self.is_vouched_for() { Finding::error } else { Finding::warning };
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
            && strength.exposed.is_empty()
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

fn texts(test: &NewTest) -> TestText {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    TestText { input: text(test.input()), answer: text(&test.case.answer.head) }
}

/// Asks about each input on which a program differs from the reference, and that may be invalid.
fn questions(disagreements: &[Disagreement]) -> Vec<Finding> {
    let question = |same_input: &[Disagreement]| {
        let name = |Disagreement { failure, .. }: &Disagreement| match failure.mutation {
            Some(_) => "a mutant".to_owned(),
            None => failure.program.submission.clone(),
        };
        let mut names: Vec<String> = same_input.iter().map(name).collect();
        names.dedup();
        let input = clipped(same_input[0].input.as_bytes(), 100);
        let message =
            format!("is `{input}` a valid input? If so, it shows a fault in {}", few(names));
        Finding::warning(Code::NotChecked, message)
            .hint("a validator was not run, so nobody is called wrong")
    };
    disagreements.chunk_by(|one, next| one.input == next.input).map(question).collect()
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
    if mutants > 0 {
        parts.push(format!("the tests miss {}", count(mutants, "wrong mutant")));
    } else if built > 0 && wrong.is_empty() {
        parts.push(format!("no wrong mutant passes, of {built} built"));
    }
    if strengths.iter().any(|own| !own.doubts.is_empty()) {
        parts.push("the reference is in doubt".to_owned());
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
