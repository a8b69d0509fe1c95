//! The passing of time as a dependency, so that tests of retries need not wait.

use std::{
    thread,
    time::{Duration, Instant},
};

pub(crate) trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    /// Blocks the calling thread until `duration` has passed on this clock.
    fn sleep(&self, duration: Duration);
}

pub(crate) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn sleep(&self, duration: Duration) {
        thread::sleep(duration);
    }
}
