//! From the inputs of tests to the text of a spec: first the format, then ranges and properties.
//! The spec is checked against every input before it is returned.

mod bounds;
mod columns;
mod counts;
mod domains;
mod evidence;
mod format;
mod lines;
mod names;
mod pieces;
mod positions;
mod properties;
mod rules;
mod search;
mod structures;
mod twins;
mod writer;
mod writing;

use rayon::prelude::*;

use self::columns::Columns;
use self::evidence::Evidence;
pub use self::evidence::Ranges;
use self::format::{Part, Walk};
use self::lines::Lines;
use super::{InputError, Spec};
use crate::text::text_file::without_mark;
use crate::text::wording::{clipped, count};

/// The search starts with the smallest inputs, and takes in another only to refute a format.
const FIRST_INPUTS: usize = 8;
const MOST_ROUNDS: usize = 12;
/// In lines.
const LONG_INPUT: usize = 10_000;

pub struct Inferred {
    pub text: String,
    pub spec: Spec,
    /// The inputs that fit but for their spacing, which no spec can allow.
    pub untidy: Vec<(usize, InputError)>,
}

/// Where the inputs stop making sense. `input` is a position in their list; `line` counts from 1.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Misfit {
    pub input: usize,
    pub line: usize,
    pub message: String,
}

pub fn infer(inputs: &[&[u8]], ranges: Ranges) -> Result<Inferred, Misfit> {
    let lines: Vec<Lines<'_>> = inputs.par_iter().map(|input| Lines::new(input)).collect();
    if lines.iter().all(|lines| lines.end == 0) {
        return Err(Misfit { input: 0, line: 1, message: "every input is empty".to_owned() });
    }
    if let Some(misfit) = inputs.par_iter().enumerate().find_map_first(foreign_character) {
        return Err(misfit);
    }
    let format = twins::in_likelier_order(find_format(&lines)?, &lines, ranges);
    let evidence = Evidence { columns: Columns::gather(&format, &lines), ranges };
    let text = writing::spec(&evidence, &format);
    let unsayable = |input, line, why: String| Misfit {
        input,
        line,
        message: format!("this is more than a spec can say: {why}"),
    };
    let spec = Spec::parse(&text).map_err(|error| unsayable(0, 1, error.message))?;
    let check = |(at, input): (usize, &&[u8])| {
        let fault = spec.validate(input).err()?;
        let mut walk = Walk::new(&lines[at]);
        walk.parts(&format, &mut ());
        let tidy: Vec<u8> =
            (0..walk.at).flat_map(|line| [lines[at].tidy(line), vec![b'\n']].concat()).collect();
        Some(
            spec.validate(&tidy)
                .map(|_| (at, fault))
                .map_err(|error| unsayable(at, error.line, error.message)),
        )
    };
    let checked: Vec<_> = inputs.par_iter().enumerate().filter_map(check).collect();
    Ok(Inferred { untidy: checked.into_iter().collect::<Result<_, _>>()?, text, spec })
}

fn foreign_character((input, bytes): (usize, &&[u8])) -> Option<Misfit> {
    let bytes = without_mark(bytes);
    let at =
        bytes.iter().position(|byte| !byte.is_ascii_graphic() && !b" \t\r\n".contains(byte))?;
    let line = 1 + memchr::memchr_iter(b'\n', &bytes[..at]).count();
    Some(Misfit {
        input,
        line,
        message: "a spec cannot describe characters outside ASCII".to_owned(),
    })
}

fn find_format(lines: &[Lines<'_>]) -> Result<Vec<Part>, Misfit> {
    let mut by_size: Vec<usize> = (0..lines.len()).collect();
    by_size.sort_by_key(|at| lines[*at].bytes);
    let misfits = |format: &[Part]| -> Vec<(usize, usize)> {
        let misfit = |at: &usize| {
            let mut walk = Walk::new(&lines[*at]);
            let fits = walk.parts(format, &mut ()).is_some() && walk.is_done();
            (!fits).then_some((*at, walk.at))
        };
        by_size.par_iter().filter_map(misfit).collect()
    };
    let search = |chosen: &[usize]| {
        let inputs: Vec<_> = chosen.iter().map(|at| &lines[*at]).collect();
        search::simplest(&inputs).map_err(|(input, line)| (chosen[input], line))
    };
    // The very smallest are too alike: every count is 1.
    let step = (lines.len() / (3 * FIRST_INPUTS)).max(1);
    let mut chosen: Vec<usize> = by_size.iter().copied().step_by(step).take(FIRST_INPUTS).collect();
    let (mut tried, mut stuck) = (Vec::new(), (0, 0));
    // Long inputs can use up a search's work before it comes to the format.
    let without_long = |chosen: &[usize], place| {
        let short: Vec<_> =
            chosen.iter().copied().filter(|at| lines[*at].end < LONG_INPUT).collect();
        if short.len() < 2 || short.len() == chosen.len() {
            return Err(place);
        }
        search(&short).ok().filter(|format| misfits(format).is_empty()).ok_or(place)
    };
    for _ in 0..MOST_ROUNDS {
        let found = search(&chosen).or_else(|place| without_long(&chosen, place));
        let Ok(format) = found.map_err(|place| stuck = place) else { break };
        let wrong = misfits(&format);
        let Some(first) = wrong.first() else { return Ok(format) };
        stuck = *first;
        chosen.push(first.0);
        tried.push(wrong);
    }
    if tried.is_empty() && chosen.len() > 2 {
        // One broken test is the likeliest cause, and one half is without it.
        let half = |first| chosen.iter().copied().skip(first).step_by(2).collect::<Vec<_>>();
        tried.extend(
            [0, 1].into_iter().filter_map(|first| Some(misfits(&search(&half(first)).ok()?))),
        );
    }
    let closest = tried.into_iter().filter(|wrong| !wrong.is_empty()).min_by_key(Vec::len);
    let ((input, line), why) = match closest.filter(|wrong| 2 * wrong.len() < lines.len()) {
        Some(wrong) => (
            wrong[0],
            format!(
                "does not fit the format that {} share",
                count(lines.len() - wrong.len(), "other test")
            ),
        ),
        None => (stuck, "follows no count or pattern that the tests share".to_owned()),
    };
    let what = match lines[input].tidy(line) {
        _ if line >= lines[input].end => "the end of the input".to_owned(),
        text if text.is_empty() => "this empty line".to_owned(),
        text => format!("`{}`", clipped(&text, 40)),
    };
    Err(Misfit { input, line: line + 1, message: format!("{what} {why}") })
}
