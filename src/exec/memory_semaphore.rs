//! Deciding when a run may start: only if its memory limit fits beside the others',
//! and for a run whose time must be trusted, only once nothing else runs.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::units::limits::ByteSize;

pub struct MemorySemaphore {
    capacity: u64,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    reserved: u64,
    /// Tickets keep the order of arrival, so that small runs cannot starve a large one.
    issued: u64,
    admitted: u64,
}

/// Leave to run, until it is dropped.
pub struct Permit<'a> {
    memory_semaphore: &'a MemorySemaphore,
    reserved: u64,
}

impl MemorySemaphore {
    pub fn new(memory: ByteSize) -> Self {
        Self { capacity: memory.0.max(1), state: Mutex::default(), changed: Condvar::new() }
    }

    /// Waits until `memory` fits. More than there is at all is admitted alone.
    pub fn admit(&self, memory: ByteSize) -> Permit<'_> {
        let reserved = memory.0.clamp(1, self.capacity);
        let mut state = self.lock();
        let ticket = state.issued;
        state.issued += 1;
        let must_wait = |state: &mut State| {
            state.admitted != ticket || reserved > self.capacity - state.reserved
        };
        state = self.changed.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.admitted += 1;
        state.reserved += reserved;
        self.wake_waiters(&state);
        Permit { memory_semaphore: self, reserved }
    }

    pub fn admit_alone(&self) -> Permit<'_> {
        self.admit(ByteSize(self.capacity))
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_waiters(&self, state: &State) {
        if state.issued > state.admitted {
            self.changed.notify_all();
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = self.memory_semaphore.lock();
        state.reserved -= self.reserved;
        self.memory_semaphore.wake_waiters(&state);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    #[test]
    fn what_runs_at_once_always_fits() {
        let (memory_semaphore, in_use, peak) =
            (MemorySemaphore::new(ByteSize(100)), AtomicU64::new(0), AtomicU64::new(0));
        std::thread::scope(|scope| {
            for size in [30, 30, 30, 30, 60, 500] {
                let (memory_semaphore, in_use, peak) = (&memory_semaphore, &in_use, &peak);
                scope.spawn(move || {
                    for _ in 0..50 {
                        let _pass = memory_semaphore.admit(ByteSize(size));
                        let size = size.min(100);
                        peak.fetch_max(in_use.fetch_add(size, SeqCst) + size, SeqCst);
                        std::thread::sleep(std::time::Duration::from_micros(100));
                        in_use.fetch_sub(size, SeqCst);
                    }
                });
            }
        });
        assert_eq!(peak.into_inner(), 100);
    }
}
