//! What a search has not proven, for the report: a failure on an input that may not be valid, or
//! one that puts the reference in doubt.

use super::found::Found;
use super::trials::{Dissent, Failure, Trials};
use crate::report::{
    Code, Disagreement, Doubt, Exposed, Finding, MutantCounts, Strength, Suspected, TestText,
};
use crate::testset::maker::NewTest;
use crate::text::wording::{count, few};

impl NewTest {
    pub fn texts(&self) -> TestText {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        TestText { input: text(self.input()), answer: text(&self.case.answer.head) }
    }

    pub fn disagreement(&self, failure: Exposed, output: &str) -> Disagreement {
        let TestText { input, answer } = self.texts();
        Disagreement { failure, input, answer, output: output.to_owned() }
    }
}

impl Failure {
    pub fn exposing(&self, program: Suspected) -> Exposed {
        let (verdict, message) = (self.verdict(), self.message());
        Exposed { program, mutation: None, test: 0, verdict, message, varies: false }
    }
}

impl Dissent {
    pub fn doubt(&self, test: &NewTest, name: impl Fn(usize) -> String) -> Doubt {
        let TestText { input, answer } = test.texts();
        Doubt {
            input,
            answer,
            output: self.failure.start_of_output().to_owned(),
            verdict: self.failure.verdict(),
            agreeing: self.agreeing.iter().copied().map(name).collect(),
            asked: self.asked,
            alike: self.is_alike,
            jury: self.is_of_jury,
        }
    }
}

impl Trials<'_> {
    /// True if something that a person wrote says that each input is valid.
    pub fn is_vouched_for(&self) -> bool {
        self.source.is_vouched_for(self.maker.inputs)
    }

    /// Returns the report of a search that has found nothing.
    pub fn strength(&self, problem: &str, found: &Found) -> Strength {
        Strength {
            problem: problem.to_owned(),
            inputs_from: self.source.from,
            inputs: found.tried.inputs,
            largest_input_bytes: found.tried.most_bytes as u64,
            seed: self.source.seed,
            exposed: Vec::new(),
            disagreements: Vec::new(),
            tests: Vec::new(),
            mutants: MutantCounts::default(),
            unexposed: Vec::new(),
            varying: Vec::new(),
            doubts: Vec::new(),
        }
    }

    /// Says that a search on an inferred spec, which found nothing, has not gone far.
    pub fn narrowness(&self) -> Option<Finding> {
        let message = "the inputs stayed within what the tests show, as there is no spec";
        let hint = "`gradebench infer --write` saves one, whose bounds you can widen";
        (!self.is_vouched_for()).then(|| Finding::note(Code::NotChecked, message).hint(hint))
    }

    /// Says why the disagreements prove nothing, and what would make them proof.
    pub fn unproven(&self, disagreements: &[Disagreement]) -> Finding {
        let inputs = disagreements.chunk_by(|one, next| one.input == next.input).count();
        let why = match self.maker.inputs.not_run.is_empty() {
            true => "the spec was only inferred",
            false => "the spec was only inferred, and a validator was not run",
        };
        let message = format!(
            "nobody is called wrong and nothing is saved, since {} may not be valid: {why}",
            count(inputs, "input")
        );
        Finding::warning(Code::NotChecked, message).hint(
            "run `gradebench infer --exact --write`, and correct input.spec by the statement; then this command gives proof",
        )
    }

    /// Says that the accepted solutions with these names differ from the reference.
    pub fn jury_differs(
        &self,
        reference: &str,
        others: impl IntoIterator<Item = String>,
    ) -> Finding {
        let others = few(others);
        let message = format!("the jury's solutions differ: {others} against {reference}");
        let (finding, hint): (fn(Code, String) -> Finding, _) = match self.is_vouched_for() {
            true => (
                Finding::error,
                "none is blamed; one is wrong, or the spec and the validators miss a guarantee",
            ),
            false => (
                Finding::warning,
                "none is blamed; the spec was only inferred, so the input may not be valid",
            ),
        };
        finding(Code::DoubtfulReference, message).hint(hint)
    }
}
