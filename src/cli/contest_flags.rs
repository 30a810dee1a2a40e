//! The flags with which a jury states a contest's rules.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};

use crate::report::{Contest, Ranking};
use crate::units::contest_time;
use crate::units::local_time::{self, LocalTime};

#[derive(Args)]
#[command(next_help_heading = "Contest")]
pub struct ContestFlags {
    /// What the standings go by; for IOI rules, use --attempt subtasks [default: points, or as a contest package says]
    #[arg(long, value_name = "RULE", value_parser = ranking())]
    ranking: Option<Ranking>,
    /// A table of the attempts, with the columns author, problem, time and file
    #[arg(long, value_name = "FILE", conflicts_with = "pattern")]
    pub log: Option<PathBuf>,
    /// When the contest began, for times that are dates
    #[arg(long, value_name = "TIME", value_parser = start)]
    start: Option<LocalTime>,
    /// How long it ran, as 5h; later attempts do not count
    #[arg(long, value_name = "TIME", value_parser = contest_time::length)]
    length: Option<i64>,
    /// Add a public board that stops this long before the end
    #[arg(long, value_name = "TIME", value_parser = contest_time::length)]
    freeze: Option<i64>,
    /// What each rejected attempt at a solved problem costs [default: 20]
    #[arg(long, value_name = "MINUTES", value_parser = contest_time::length)]
    penalty: Option<i64>,
}

impl ContestFlags {
    pub fn to_contest(&self) -> Contest {
        Contest {
            ranking: self.ranking,
            start: self.start,
            length_ms: self.length,
            freeze_ms: self.freeze,
            penalty_ms: self.penalty,
            ..Contest::default()
        }
    }
}

/// A jury that knows `icpc` will try `ioi`, so that gets an answer of its own.
fn ranking() -> impl TypedValueParser<Value = Ranking> {
    let known = Ranking::value_variants().iter().filter_map(Ranking::to_possible_value);
    PossibleValuesParser::new(known.chain([PossibleValue::new("ioi").hide(true)])).try_map(|text| {
        Ranking::from_str(&text, false)
            .map_err(|_| "IOI standings go by points; use --attempt subtasks in its place")
    })
}

fn start(text: &str) -> Result<LocalTime, String> {
    if !text.contains(':') {
        return Err("give the time of day too, as '2026-03-01 10:00'".to_owned());
    }
    local_time::parse(text, None)
}
