//! From an input to a test: it is validated, and then the reference answers it.

use std::time::Duration;

use crate::engine::inputs::Inputs;
use crate::judge::{Case, Data, Evaluation, Judge, JudgeError, NoAnswer};
use crate::problem::NewTestRules;
use crate::report::{Code, Finding};
use crate::spec::Reached;

#[derive(Clone, Copy)]
pub struct TestMaker<'a> {
    pub inputs: &'a Inputs<'a>,
    /// Without a reference, a test has no answer.
    pub reference: Option<&'a Judge<'a>>,
}

/// A valid input with the reference's answer. Both are in memory, so it holds no file open.
pub struct NewTest {
    pub case: Case,
    /// The values that the input reaches, if the problem has a spec.
    pub reached: Option<Reached>,
    /// The CPU time that the reference took.
    pub time: Duration,
}

/// Why an input makes no test.
pub enum Unusable {
    Invalid(Finding),
    /// The reference failed, or the checker rejected its output.
    ReferenceFailed(Box<Evaluation>),
    /// A generator, a validator, the checker or the machine failed.
    Tool(Finding),
}

impl TestMaker<'_> {
    pub fn make(&self, input: Vec<u8>, rules: &NewTestRules) -> Result<NewTest, Unusable> {
        let reached = self.validate(&input, rules)?;
        Ok(NewTest { reached, ..self.answer(input, rules)? })
    }

    /// Checks an input by the specs and the validators, and returns what it reaches.
    pub fn validate(
        &self,
        input: &[u8],
        rules: &NewTestRules,
    ) -> Result<Option<Reached>, Unusable> {
        let validation = self.inputs.validate(input, &rules.input);
        match validation.findings.into_iter().next() {
            Some(fault) if fault.code == Code::InvalidInput => Err(Unusable::Invalid(fault)),
            Some(fault) => Err(Unusable::Tool(fault)),
            None => Ok(validation.reached.into_iter().next().map(|(_, reached)| reached)),
        }
    }

    /// Makes the test for an input that has been validated.
    pub fn answer(&self, input: Vec<u8>, rules: &NewTestRules) -> Result<NewTest, Unusable> {
        let mut case = Case::without_answer(Data::from_bytes(input), &rules.run);
        let mut time = Duration::ZERO;
        if let Some(reference) = self.reference {
            (case, time) = reference.answer(&case)?;
            let answer = case.answer.to_vec().map_err(|error| NoAnswer::Tool(error.into()))?;
            case.answer = Data::from_bytes(answer);
        }
        Ok(NewTest { case, reached: None, time })
    }
}

impl NewTest {
    pub fn input(&self) -> &[u8] {
        &self.case.input.head
    }
}

impl Unusable {
    pub fn into_finding(self) -> Finding {
        match self {
            Self::Invalid(finding) | Self::Tool(finding) => finding,
            Self::ReferenceFailed(evaluation) => {
                Finding::error(Code::ToolFailed, NoAnswer::describe(&evaluation))
            }
        }
    }
}

impl From<NoAnswer> for Unusable {
    fn from(error: NoAnswer) -> Self {
        match error {
            NoAnswer::ReferenceFailed(evaluation) => Self::ReferenceFailed(evaluation),
            NoAnswer::Tool(error) => Self::Tool(tool_fault(&error)),
        }
    }
}

pub fn tool_fault(error: &JudgeError) -> Finding {
    Finding::error(Code::ToolFailed, error.to_string())
}
