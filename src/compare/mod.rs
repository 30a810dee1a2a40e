//! Comparing an output with its answer, on bytes, in constant memory whatever their size.
//! Nothing is parsed as a number unless a tolerance asks for it.

mod diff;
mod difference;
mod ending;
mod extract;
mod hints;
mod look_alike;
mod number;
mod scan;
mod testlib;
#[cfg(test)]
mod tests;
mod window;

use std::fmt;
use std::io;

use serde::{Deserialize, Serialize};

pub use self::extract::Extract;
pub use self::number::Tolerance;
use self::scan::Split;
pub use self::testlib::StandardChecker;
pub use self::window::{Source, read_range};
use crate::report::{Cause, Excerpt, Verdict};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub spacing: Spacing,
    pub tolerance: Option<Tolerance>,
    pub ignore_case: bool,
}

/// How much of the whitespace between tokens has to agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spacing {
    /// None of it.
    #[default]
    Tokens,
    /// Only the line breaks, less those at the end.
    Breaks,
    /// The same; a difference in them alone is a presentation error.
    PresentedBreaks,
    /// All but line-end style, trailing blanks and trailing empty lines.
    Lines,
    /// The same, but a trailing line that holds only blanks counts, as on Hydro.
    HydroLines,
    /// All but line-end style and the newline that ends the last line.
    WholeLines,
    /// All of it; a difference in it alone is a presentation error.
    Exact,
    /// All of it; any difference is a wrong answer.
    Strict,
    /// None of it, and whatever comes before the answer's tokens is left out too.
    Ending,
}

impl Spacing {
    /// Whether every byte of whitespace counts.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact | Self::Strict)
    }
}

/// Why an output was not accepted.
#[derive(Debug)]
pub struct Mismatch {
    pub verdict: Verdict,
    pub message: String,
    pub hint: Option<String>,
    pub cause: Option<Cause>,
    /// The differing line of the answer and of the output.
    pub excerpts: Option<(Excerpt, Excerpt)>,
}

impl Comparison {
    /// `None` when `output` is as good as `answer`.
    pub fn compare(
        &self,
        answer: &dyn Source,
        output: &dyn Source,
    ) -> io::Result<Option<Mismatch>> {
        let Some(mut split) = self.first_split(answer, output)? else {
            return Ok(None);
        };
        let mut verdict = Verdict::WrongAnswer;
        if split.in_spacing && matches!(self.spacing, Spacing::Exact | Spacing::PresentedBreaks) {
            match scan::first_split(&Self { spacing: Spacing::Tokens, ..*self }, answer, output)? {
                Some(in_tokens) => split = in_tokens,
                None => verdict = Verdict::Presentation,
            }
        }
        let difference = difference::Difference::at(split, answer, output)?;
        let message = difference.message();
        let (hint, cause) = hints::explain(self, &difference, answer, output)?.unzip();
        let (cause, excerpts) = (cause.flatten(), Some(difference.into_excerpts()));
        Ok(Some(Mismatch { verdict, message, hint, cause, excerpts }))
    }

    fn first_split(&self, answer: &dyn Source, output: &dyn Source) -> io::Result<Option<Split>> {
        if self.spacing == Spacing::Ending {
            ending::first_split_at_end(self, answer, output)
        } else {
            scan::first_split(self, answer, output)
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.spacing {
            Spacing::Tokens => "tokens",
            Spacing::Breaks | Spacing::PresentedBreaks => "tokens by line",
            Spacing::Lines | Spacing::HydroLines => "lines",
            Spacing::WholeLines => "exact lines",
            Spacing::Exact | Spacing::Strict => "exact",
            Spacing::Ending => "last tokens",
        })?;
        if self.ignore_case {
            f.write_str(" in any case")?;
        }
        self.tolerance.map_or(Ok(()), |tolerance| write!(f, " within {tolerance}"))
    }
}
