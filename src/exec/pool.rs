//! Idle sandboxes, kept so that a program's next test costs no set-up.

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::sandbox::{Policy, Sandbox};

/// The most sandboxes that one job uses in turn: a generator, validators, a reference, a solution
/// and a checker.
const KEPT_PER_JOB: usize = 6;

pub(super) struct Pool {
    /// The longest unused comes first.
    idle: Mutex<VecDeque<Sandbox>>,
    capacity: usize,
}

impl Pool {
    pub fn new(jobs: usize) -> Self {
        Self { idle: Mutex::default(), capacity: KEPT_PER_JOB * jobs }
    }

    pub fn take(&self, policy: &Policy) -> Option<Sandbox> {
        let mut idle = self.lock();
        let index = idle.iter().rposition(|sandbox| sandbox.policy == *policy)?;
        idle.remove(index)
    }

    /// Adds an idle sandbox. Returns the one that had to make room, to be closed outside the lock.
    fn put(&self, sandbox: Sandbox) -> Option<Sandbox> {
        let mut idle = self.lock();
        idle.push_back(sandbox);
        if idle.len() > self.capacity { idle.pop_front() } else { None }
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Sandbox>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pool {
    /// Lets all the launchers end at once, rather than one after another.
    fn drop(&mut self) {
        self.lock().iter().for_each(Sandbox::hang_up);
    }
}

/// The use of a sandbox. It goes back to the pool only if it is idle and could be emptied.
pub struct Lease<'a> {
    pool: &'a Pool,
    sandbox: Option<Sandbox>,
}

impl<'a> Lease<'a> {
    pub(super) fn new(pool: &'a Pool, sandbox: Sandbox) -> Self {
        Self { pool, sandbox: Some(sandbox) }
    }
}

impl Deref for Lease<'_> {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        self.sandbox.as_ref().expect("a lease holds its sandbox until it is dropped")
    }
}

impl DerefMut for Lease<'_> {
    fn deref_mut(&mut self) -> &mut Sandbox {
        self.sandbox.as_mut().expect("a lease holds its sandbox until it is dropped")
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        if let Some(mut sandbox) = self.sandbox.take()
            && !sandbox.is_busy
            && sandbox.scratch.clear().is_ok()
        {
            self.pool.put(sandbox);
        }
    }
}
