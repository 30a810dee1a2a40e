//! What a program gets beyond a problem's limits, for its language or for the sanitizers.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::language::TIME_FACTORS;
use super::recipe::Recipe;
use super::sources::Sources;
use crate::units::limits::{ByteSize, Limits};

/// The sanitizers take about twice the time and three times the memory, and some to start with.
const SANITIZED_FACTOR: u32 = 3;
/// Finding an error's line takes a few tenths of a second.
const SANITIZED_TIME: Duration = Duration::from_secs(1);
const SANITIZED_MEMORY: ByteSize = ByteSize::mib(64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    time_factor: Option<f64>,
    extra_memory: ByteSize,
    is_sanitized: bool,
}

impl Allowance {
    pub(super) fn of(sources: &Sources<'_>) -> Self {
        let Some(language) = sources.language() else { return Self::default() };
        Self {
            time_factor: language.settings.time_factor,
            extra_memory: language.settings.extra_memory.map_or(ByteSize(0), |size| size.0),
            is_sanitized: Recipe::new(language, &sources.options).is_sanitized(),
        }
    }

    /// Whether some settings could have given it.
    pub(super) fn is_possible(self) -> bool {
        self.time_factor.is_none_or(|factor| TIME_FACTORS.contains(&factor))
    }

    pub fn added_to(self, limits: Limits) -> Limits {
        let mut time = self.time_factor.map_or(limits.time, |factor| limits.time.mul_f64(factor));
        let mut memory = limits.memory + self.extra_memory;
        if self.is_sanitized {
            time = time * SANITIZED_FACTOR + SANITIZED_TIME;
            memory = ByteSize(memory.0.saturating_mul(SANITIZED_FACTOR.into())) + SANITIZED_MEMORY;
        }
        Limits { time, memory, ..limits }
    }
}
