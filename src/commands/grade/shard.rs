//! One shard of a class, the same on every machine that sees the same files.

use std::str::FromStr;

use crate::engine::{CommandError, OpenProblem};

#[derive(Clone, Copy, Debug)]
pub struct ShardChoice {
    /// From 1.
    pub number: u32,
    pub count: u32,
}

impl FromStr for ShardChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('/')
            .and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        let parts = parts.filter(|(number, count)| (1..=*count).contains(number));
        let (number, count) = parts.ok_or("write it as K/N, with K from 1 to N, as in 2/8")?;
        Ok(Self { number, count })
    }
}

impl ShardChoice {
    /// Submissions are dealt in turn, a problem at a time, so each shard has as many of each
    /// problem as any other, give or take one.
    pub fn takes(self, turn: usize) -> bool {
        turn % self.count as usize + 1 == self.number as usize
    }
}

/// Refuses a limit that is inferred from times, since it would differ between machines.
pub fn expect_stated_limits(problems: &[OpenProblem], flag: &str) -> Result<(), CommandError> {
    problems.iter().find(|problem| problem.inference.is_some()).map_or(Ok(()), |problem| {
        Err(CommandError::Usage(format!(
            "{} states no time limit, and one that is inferred differs between machines; with {flag}, pass -t, or set `time_limit` in its problem.toml",
            problem.name
        )))
    })
}
