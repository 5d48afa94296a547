//! The clocks of WASI, which tell no real time.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use wasmtime_wasi::{HostMonotonicClock, HostWallClock};

const STEP_NANOSECONDS: u64 = 1_000_000;

/// Starts anew in each instance, and moves one step at each reading. Go's runtime ends at a clock that reads zero.
#[derive(Default)]
pub(super) struct SteppingClock(AtomicU64);

impl HostMonotonicClock for SteppingClock {
    fn resolution(&self) -> u64 {
        STEP_NANOSECONDS
    }

    fn now(&self) -> u64 {
        (self.0.fetch_add(1, Relaxed) + 1).saturating_mul(STEP_NANOSECONDS)
    }
}

impl HostWallClock for SteppingClock {
    fn resolution(&self) -> Duration {
        Duration::from_nanos(STEP_NANOSECONDS)
    }

    fn now(&self) -> Duration {
        Duration::from_nanos(HostMonotonicClock::now(self))
    }
}
