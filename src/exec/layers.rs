//! The layers of confinement, the order in which they are given up, and what each guarantees.

use serde::{Deserialize, Serialize};

/// Names layers to do without, so that each fallback can be seen on a machine that has them all.
const DISABLE_VARIABLE: &str = "GRADEBENCH_DISABLE";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers {
    /// Linux's own ways to start, watch and sweep processes, rather than the portable ones.
    pub linux: bool,
    pub namespaces: bool,
    pub landlock: bool,
    /// Landlock can keep signals in, as it can since Linux 6.12.
    pub landlock_scopes: bool,
    pub seccomp: bool,
}

pub struct Guarantee {
    pub promise: &'static str,
    pub holds: bool,
    pub remedy: &'static str,
}

impl Layers {
    /// Every layer that this system may have and the user has not disabled.
    pub fn wanted() -> Result<Self, String> {
        const NAMES: [&str; 5] = ["linux", "namespaces", "landlock", "landlock-scopes", "seccomp"];
        let disabled = std::env::var(DISABLE_VARIABLE).unwrap_or_default();
        let disabled: Vec<&str> =
            disabled.split([',', ' ']).filter(|name| !name.is_empty()).collect();
        if let Some(unknown) = disabled.iter().find(|name| !NAMES.contains(name)) {
            return Err(format!(
                "{DISABLE_VARIABLE} names `{unknown}`; it takes {}",
                NAMES.join(", ")
            ));
        }
        let on_linux = cfg!(target_os = "linux") && !disabled.contains(&"linux");
        let [linux, namespaces, landlock, scopes, seccomp] =
            NAMES.map(|name| on_linux && !disabled.contains(&name));
        Ok(Self { linux, namespaces, landlock, landlock_scopes: landlock && scopes, seccomp })
    }

    pub fn unconfined(self) -> Self {
        Self { linux: self.linux, ..Self::default() }
    }

    #[cfg(feature = "cluster")]
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            linux: self.linux && other.linux,
            namespaces: self.namespaces && other.namespaces,
            landlock: self.landlock && other.landlock,
            landlock_scopes: self.landlock_scopes && other.landlock_scopes,
            seccomp: self.seccomp && other.seccomp,
        }
    }

    /// What to try if these layers fail; `None` when there is no confinement left to fail.
    pub(super) fn next_tier(self) -> Option<Self> {
        if self.namespaces {
            Some(Self { namespaces: false, ..self })
        } else if self.landlock {
            Some(Self { landlock: false, landlock_scopes: false, ..self })
        } else {
            self.seccomp.then(|| self.unconfined())
        }
    }

    pub fn names(self) -> Vec<&'static str> {
        [(self.namespaces, "namespaces"), (self.landlock, "landlock"), (self.seccomp, "seccomp")]
            .into_iter()
            .filter_map(|(held, name)| held.then_some(name))
            .collect()
    }

    pub fn hide_answers(self) -> bool {
        self.namespaces || self.landlock
    }

    pub fn shut_network(self) -> bool {
        self.namespaces || self.seccomp
    }

    pub fn guarantees(self) -> Vec<Guarantee> {
        const EITHER: &str = "use Linux 5.13 or later with Landlock on, or allow user namespaces";
        const NAMESPACES: &str =
            "allow user namespaces; docs/sandbox.md says how on Ubuntu and in Docker";
        const LINUX: &str = "use Linux, or WSL 2";
        let keeps_signals = self.landlock && (self.landlock_scopes || self.seccomp);
        let table = [
            (
                "answers, other submissions and your home cannot be read",
                self.hide_answers(),
                EITHER,
            ),
            (
                "nothing outside the scratch folder can be changed",
                self.namespaces || (self.landlock && self.seccomp),
                EITHER,
            ),
            (
                "the network is shut",
                self.shut_network(),
                "use Linux with seccomp, or allow user namespaces",
            ),
            (
                "other processes cannot be signalled or traced",
                self.namespaces || keeps_signals,
                EITHER,
            ),
            ("no process outlives its run", self.linux, LINUX),
            ("too many threads or processes end the run", self.linux, LINUX),
            ("the kernel itself caps processes and scratch space", self.namespaces, NAMESPACES),
            (
                "names and sizes of other files and processes are hidden",
                self.namespaces,
                NAMESPACES,
            ),
        ];
        table.map(|(promise, holds, remedy)| Guarantee { promise, holds, remedy }).into()
    }
}
