//! The layers of confinement, the order in which they are given up, and what each guarantees.

use std::path::Path;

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
    /// The launcher answers each `stat` call itself. Landlock needs this where there are no namespaces.
    pub stat_guard: bool,
    /// Each sandbox has an unprivileged user of its own. It is root's last resort, where there are
    /// neither namespaces nor Landlock.
    pub own_user: bool,
}

pub struct Guarantee {
    pub claim: &'static str,
    pub holds: bool,
    pub remedy: &'static str,
}

impl Layers {
    /// Every layer that this system may have and the user has not disabled.
    pub fn wanted() -> Result<Self, String> {
        const NAMES: [&str; 7] =
            ["linux", "namespaces", "landlock", "landlock-scopes", "seccomp", "stat-guard", "user"];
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
        let [linux, namespaces, landlock, scopes, seccomp, stat_guard, user] =
            NAMES.map(|name| on_linux && !disabled.contains(&name));
        Ok(Self {
            linux,
            namespaces,
            landlock,
            landlock_scopes: landlock && scopes,
            seccomp,
            stat_guard: landlock && seccomp && stat_guard,
            own_user: user && rustix::process::geteuid().is_root(),
        })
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
            stat_guard: self.stat_guard && other.stat_guard,
            own_user: self.own_user && other.own_user,
        }
    }

    /// What to try if these layers fail; `None` when there is no confinement left to fail.
    pub(super) fn next_tier(self) -> Option<Self> {
        if self.namespaces {
            Some(Self { namespaces: false, ..self })
        } else if self.stat_guard {
            Some(Self { stat_guard: false, ..self })
        } else if self.landlock {
            Some(Self { landlock: false, landlock_scopes: false, ..self })
        } else if self.own_user {
            Some(Self { own_user: false, ..self })
        } else {
            self.seccomp.then(|| self.unconfined())
        }
    }

    pub fn names(self) -> Vec<&'static str> {
        let all = [
            (self.namespaces, "namespaces"),
            (self.landlock, "landlock"),
            (self.seccomp, "seccomp"),
            (self.own_user, "user"),
        ];
        all.into_iter().filter_map(|(held, name)| held.then_some(name)).collect()
    }

    /// Whether a program can read only the paths that it was granted.
    pub fn hide_answers(self) -> bool {
        self.namespaces || self.landlock
    }

    /// Whether these layers would make programs run as a user of their own.
    pub(super) fn change_user(self) -> bool {
        self.own_user && !self.hide_answers()
    }

    /// Whether other people's programs may run. With `own_user` that also depends on the files'
    /// modes; see [`super::Executor::reachable`].
    pub fn isolate(self) -> bool {
        (self.namespaces || self.stat_guard || self.own_user) && self.shut_network()
    }

    pub fn shut_network(self) -> bool {
        self.namespaces || self.seccomp
    }

    pub fn guarantees(self) -> Vec<Guarantee> {
        const EITHER: &str = "use Linux 5.13 or later with Landlock on, or allow user namespaces";
        const NAMESPACES: &str =
            "allow user namespaces; docs/sandbox.md says how on Ubuntu and in Docker";
        const LINUX: &str = "use Linux, or WSL 2";
        let keeps_signals =
            (self.landlock && (self.landlock_scopes || self.seccomp)) || self.own_user;
        let table = [
            (
                "answers, other submissions and your home cannot be read",
                self.hide_answers(),
                EITHER,
            ),
            ("the sizes of other files are hidden", self.namespaces || self.stat_guard, EITHER),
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
            ("the names of other folders and processes are hidden", self.namespaces, NAMESPACES),
        ];
        table.map(|(claim, holds, remedy)| Guarantee { claim, holds, remedy }).into()
    }
}

/// What to do so that this machine can confine programs, to follow "To get confinement,".
pub fn way_to_confinement() -> &'static str {
    let says = |file: &str, value: &str| {
        std::fs::read_to_string(Path::new("/proc/sys").join(file))
            .is_ok_and(|own| own.trim() == value)
    };
    if !cfg!(target_os = "linux") {
        "use Linux, in a virtual machine or a container"
    } else if std::env::var_os(DISABLE_VARIABLE).is_some_and(|names| !names.is_empty()) {
        "unset GRADEBENCH_DISABLE"
    } else if ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| Path::new(mark).exists()) {
        "run gradebench as root in this container, or start the container on a host with Landlock (Linux 5.13 or later)"
    } else if says("kernel/apparmor_restrict_unprivileged_userns", "1") {
        "run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`"
    } else if says("kernel/unprivileged_userns_clone", "0") {
        "run `sudo sysctl kernel.unprivileged_userns_clone=1`"
    } else if says("user/max_user_namespaces", "0") {
        "run `sudo sysctl user.max_user_namespaces=15000`"
    } else {
        "allow user namespaces, use Linux 5.13 or later with Landlock on, or run gradebench as root"
    }
}
