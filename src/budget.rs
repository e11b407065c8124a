//! A bound on the work that one call may do, and every price.
//!
//! Keys times rules times the length of either is far more than the host's time-out allows, even
//! within the limits on each. A time-out is an unexplained denial, so the engine stops itself first.

use std::cell::Cell;

/// In WebAssembly instructions. An ordinary request needs a ten-thousandth of it.
const INSTRUCTIONS: u64 = 2_000_000_000;

/// The budget has run out. Whatever was computed from it is incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooCostly;

/// What is paid for. Anything else is done a bounded number of times for each of these.
#[derive(Clone, Copy)]
pub enum Work {
    /// Keys and rules that one look at the object goes over.
    Visits(usize),
    /// Bytes of text that are parsed.
    Parsing(usize),
    /// Bytes of text that are compared, copied or searched.
    Scanning(usize),
    /// Findings that are recorded, sorted, weighed and perhaps repaired, by the length of the key.
    Finding(usize),
    /// States of a regex that are built.
    RegexStates(u64),
    /// States of a regex that a character is tried in.
    RegexSteps(u64),
}

impl Work {
    /// Each is at most ten times the real cost, so that nothing cheap is refused.
    fn price(self) -> u64 {
        let (count, each) = match self {
            Self::Visits(count) => (count as u64, 1_500),
            Self::Parsing(bytes) => (bytes as u64, 120),
            Self::Scanning(bytes) => (bytes as u64, 12),
            Self::Finding(key_bytes) => (key_bytes as u64 + 100, 120),
            Self::RegexStates(count) => (count, 800),
            Self::RegexSteps(count) => (count, 150),
        };
        count.saturating_mul(each)
    }
}

pub struct Budget(Cell<u64>);

impl Budget {
    pub fn full() -> Self {
        Self(Cell::new(INSTRUCTIONS))
    }

    /// For what must still be found out once the full one is spent.
    pub fn reserve() -> Self {
        Self(Cell::new(INSTRUCTIONS / 4))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    #[inline]
    pub fn pay(&self, work: Work) -> Result<(), TooCostly> {
        let left = self.0.get().checked_sub(work.price());
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(TooCostly)
    }
}
