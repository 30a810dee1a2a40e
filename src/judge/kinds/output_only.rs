//! Outputs that were handed in. Nothing is run, and a test with no output earns nothing.

use std::path::PathBuf;

use crate::exec::Execution;
use crate::judge::{Case, CheckResult, Data, JudgeError, RunResult};
use crate::layout::is_output_for;
use crate::program::Files;
use crate::report::Verdict;
use crate::text::wording::few;

pub fn find(outputs: &Files, case: &Case) -> Result<RunResult, JudgeError> {
    let wanted = case.rules.output_name.as_deref().unwrap_or_default();
    let own: Vec<(&PathBuf, &Vec<u8>)> =
        outputs.iter().filter(|(name, _)| is_output_for(name, wanted)).collect();
    let Some((_, output)) = own.first() else {
        let absent =
            CheckResult::new(Verdict::WrongAnswer, "no output was handed in for this test");
        return Ok(RunResult::new(Execution::none(), Data::default(), Some(absent)));
    };
    if own.iter().any(|(_, other)| other != output) {
        let names = few(own.iter().map(|(name, _)| name.display()));
        return Err(JudgeError::Failed(format!("any of {names} may be the output; keep one")));
    }
    Ok(RunResult::new(Execution::none(), Data::from_bytes(output.to_vec()), None))
}
