//! Adding up how long a program has waited for a core, as its threads come and go.

use std::time::Duration;

use crate::exec::platform::ThreadWaits;

#[derive(Default)]
pub struct Waiting {
    pub total: Duration,
    /// The latest look at the threads.
    seen: ThreadWaits,
}

impl Waiting {
    /// Adds the longest that any one thread has waited since the last look, so that threads
    /// which wait side by side count once.
    pub fn note(&mut self, waits: ThreadWaits) {
        let since = |(thread, wait): (&i32, &Duration)| {
            wait.saturating_sub(self.seen.get(thread).copied().unwrap_or_default())
        };
        self.total += waits.iter().map(since).max().unwrap_or_default();
        self.seen = waits;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(looks: &[&[(i32, u64)]]) -> u64 {
        let mut waiting = Waiting::default();
        for look in looks {
            waiting.note(look.iter().map(|(id, wait)| (*id, Duration::from_secs(*wait))).collect());
        }
        waiting.total.as_secs()
    }

    #[test]
    fn a_threads_wait_still_counts_after_it_has_ended() {
        assert_eq!(total(&[&[(1, 1), (2, 1)], &[(1, 1), (2, 7)], &[(1, 1)], &[(1, 3)]]), 9);
    }

    #[test]
    fn waits_add_up_one_after_another_but_not_side_by_side() {
        assert_eq!(total(&[&[(1, 0), (2, 4)], &[(1, 0), (3, 5)]]), 9);
        assert_eq!(total(&[&[(1, 2), (2, 2)], &[(1, 5), (2, 4)]]), 5);
    }
}
