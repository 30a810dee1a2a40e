//! Judging only what the `extract` pattern captures, in the answer and in the output.

use std::io::Read;

use super::JudgeError;
use super::data::Data;
use super::outcome::CheckResult;
use crate::compare::Extract;
use crate::report::Verdict;

pub(super) fn check(
    extract: &Extract,
    ignore_case: bool,
    answer: &Data,
    output: &Data,
    compare: impl Fn(&Data, &Data) -> Result<CheckResult, JudgeError>,
) -> Result<CheckResult, JudgeError> {
    let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
    let mut whole = Vec::new();
    answer.content().read_to_end(&mut whole)?;
    let wanted = extract.apply(&whole, ignore_case);
    let pattern = extract.pattern();
    // Otherwise every output that does not match would pass.
    if is_blank(&wanted) && !is_blank(&whole) {
        return Err(JudgeError::Failed(format!(
            "`extract` captures nothing in the answer; make `{pattern}` match the answer files too"
        )));
    }
    let found = extract.apply(&output.to_vec()?, ignore_case);
    if is_blank(&found) && !is_blank(&wanted) {
        let message = format!("nothing in the output matches `{pattern}`");
        return Ok(CheckResult::new(Verdict::WrongAnswer, message));
    }
    let mut result = compare(&Data::from_bytes(wanted), &Data::from_bytes(found))?;
    if !result.is_taken() {
        result.message = format!("in what `{pattern}` captures, {}", result.message);
        result.answer_line = None;
    }
    Ok(result)
}
