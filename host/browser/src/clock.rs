//! Time as deadlines count it: it stands still while a reply is awaited, since a person may be asked.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const RECHECK_WHILE_HELD: Duration = Duration::from_millis(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moment(Duration);

#[derive(Clone)]
pub(crate) struct Clock {
    started: Instant,
    holds: Arc<Mutex<Holds>>,
}

#[derive(Default)]
struct Holds {
    count: usize,
    since: Option<Instant>,
    total: Duration,
}

/// The clock stands still until this is dropped.
pub(crate) struct Hold(Arc<Mutex<Holds>>);

impl Clock {
    pub fn new() -> Self {
        Self { started: Instant::now(), holds: Arc::default() }
    }

    pub fn hold(&self) -> Hold {
        let mut holds = self.holds.lock();
        holds.count += 1;
        holds.since.get_or_insert_with(Instant::now);
        Hold(self.holds.clone())
    }

    pub fn is_held(&self) -> bool {
        self.holds.lock().count > 0
    }

    pub fn held(&self) -> Duration {
        let holds = self.holds.lock();
        holds.total + holds.since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn now(&self) -> Moment {
        self.after(Duration::ZERO)
    }

    pub fn after(&self, time: Duration) -> Moment {
        Moment(self.started.elapsed().saturating_sub(self.held()).saturating_add(time))
    }

    /// The future's output, unless the deadline comes first.
    pub async fn by<T>(&self, deadline: Moment, future: impl Future<Output = T>) -> Option<T> {
        let expiry = async {
            while let Some(left) = deadline.0.checked_sub(self.now().0) {
                tokio::time::sleep(if self.is_held() { left.max(RECHECK_WHILE_HELD) } else { left }).await;
            }
        };
        tokio::select! {
            biased;
            output = future => Some(output),
            () = expiry => None,
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut holds = self.0.lock();
        holds.count -= 1;
        if holds.count == 0 {
            let held = holds.since.take().map_or(Duration::ZERO, |since| since.elapsed());
            holds.total += held;
        }
    }
}

impl Moment {
    pub fn plus(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time))
    }
}
