//! Which default tests were chosen. The manifest keeps it, so that they can be made again without
//! the reference, and stay as they are when it changes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::spec::{Spec, SpecError};

/// The default tests of a problem, or of one of its groups.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub group: Option<String>,
    /// The hash of the spec that it is for. It is absent after a fault, so that the next run
    /// chooses again.
    pub spec: Option<String>,
    pub seed: u64,
    pub plans: BTreeMap<String, Vec<Chosen>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Chosen {
    /// The lines of a small input.
    Lines(Vec<String>),
    /// The path of a draw from a default plan.
    Path(Vec<u64>),
}

impl Chosen {
    pub fn of_text(input: &[u8]) -> Self {
        Self::Lines(String::from_utf8_lossy(input).lines().map(str::to_owned).collect())
    }

    pub fn input(&self, spec: &Spec, seed: u64) -> Result<Vec<u8>, SpecError> {
        match self {
            Self::Lines(lines) => {
                Ok(lines.iter().flat_map(|line| line.bytes().chain([b'\n'])).collect())
            }
            Self::Path(path) => spec.draw_default(seed, path).map(|made| made.input),
        }
    }
}
