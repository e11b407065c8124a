//! A bound on the work that one call may do.
//!
//! Keys times rules times the length of either is far more than the host's time-out allows, even
//! within the limits on each. A time-out is an unexplained denial, so the engine stops itself first.

use std::cell::Cell;

/// In rough WebAssembly instructions. An ordinary request needs a ten-thousandth of it.
const BUDGET: u64 = 2_000_000_000;

/// Once it runs out it stays so, and whatever was computed meanwhile is to be discarded.
pub struct Meter(Cell<u64>);

impl Meter {
    pub fn new() -> Self {
        Self(Cell::new(BUDGET))
    }

    /// Pays for `count` steps of `price` each, and says whether they may be taken.
    #[inline]
    pub fn pay(&self, count: usize, price: usize) -> bool {
        // Each factor is a length or a small constant, far from overflowing.
        self.0.set(self.0.get().saturating_sub((count as u64).wrapping_mul(price as u64)));
        !self.ran_out()
    }

    pub fn run_out(&self) {
        self.0.set(0);
    }

    pub fn ran_out(&self) -> bool {
        self.0.get() == 0
    }
}
