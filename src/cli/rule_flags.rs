//! The flags with which a teacher adjusts a class's scores, for `grade` and for `report`.

use std::path::PathBuf;

use clap::Args;

use crate::review::RuleChanges;
use crate::text::encoding::Encoding;
use crate::units::local_time::{self, LocalTime};

#[derive(Args)]
#[command(next_help_heading = "Adjusting")]
pub struct RuleFlags {
    /// Scores, bonuses, extensions and comments [default: adjustments.csv in the report folder]
    #[arg(long, value_name = "FILE")]
    adjust: Option<PathBuf>,
    /// When the work was due, as '2026-03-01 23:59', or none [default: as in the report folder]
    #[arg(long, value_name = "TIME", value_parser = deadline)]
    deadline: Option<Deadline>,
    /// The part of a score that each day begun costs [default: as in the report folder, else 0]
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    late_penalty: Option<f64>,
}

#[derive(Clone, Copy)]
struct Deadline(Option<LocalTime>);

impl RuleFlags {
    /// `is_whole` says that these flags already have all that a report folder remembers.
    pub fn changes(&self, encoding: Option<Encoding>, is_whole: bool) -> RuleChanges {
        RuleChanges {
            adjust: self.adjust.clone(),
            deadline: self.deadline.map(|deadline| deadline.0),
            late_penalty: self.late_penalty,
            encoding,
            is_whole,
        }
    }
}

fn deadline(text: &str) -> Result<Deadline, String> {
    Ok(Deadline(if text == "none" { None } else { Some(local_time::parse(text, None)?) }))
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number: Option<f64> = text.trim_end_matches('%').parse().ok();
    if !text.ends_with('%') && number.is_some_and(|number| 0.0 < number && number < 1.0) {
        return Err(
            "this may be a fraction or a percentage; write it with its sign, as 10% or 0.1%",
        );
    }
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("it is a percentage, from 0 to 100")
}
