//! A bound on the work that one call may do, and every price.
//!
//! Keys times rules times the length of either is far more than the host's time-out allows, even
//! within the limits on each. A time-out is an unexplained denial, so the engine stops itself first.
//! Each kind of [`Work`] is paid for in one place. Anything else is done a bounded number of times for
//! each payment, or once for a request.

use std::cell::Cell;

/// In WebAssembly instructions, roughly. An ordinary request needs a thousandth of it.
const INSTRUCTIONS: u64 = 3_000_000_000;

/// The budget has run out. Whatever was computed from it is incomplete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooCostly;

/// Work that can grow faster than the request does.
#[derive(Clone, Copy)]
pub enum Work {
    /// Matching a glob reads these bytes.
    Glob {
        bytes: usize,
    },
    RegexBuild {
        source_bytes: usize,
        states: u64,
    },
    /// A step tries one character in one state.
    RegexMatch {
        steps: u64,
    },
    /// Testing a value, or one of its items, against one part of a constraint.
    Constraint {
        bytes: usize,
        comparisons: usize,
    },
    /// Filling in the variables of a text.
    Variables {
        bytes: usize,
    },
    /// Looking for what is wrong with one state of an object. Each allow-list that only warns goes over its keys again.
    Pass {
        keys: usize,
        bytes: usize,
        keys_in_settings: usize,
        allow_lists: usize,
    },
    /// Going through rules to see what they say of one key.
    Rules {
        count: usize,
    },
    /// Looking up which rule decides a key.
    Precedence,
    /// Recording a finding, deciding on it, and perhaps repairing it.
    Finding {
        key_bytes: usize,
        value_bytes: usize,
    },
    /// Picking out of an object's keys what a load balancer reads, and running the catalog's tests on that.
    Frontend {
        keys: usize,
        bytes: usize,
        tests: usize,
    },
    /// Copying a field of the spec for one rule.
    SpecField {
        items: usize,
        bytes: usize,
    },
    /// Editing a `name=value` list.
    Pairs {
        bytes: usize,
        decisions: u64,
    },
    /// Filling the table that tells how far apart two keys are.
    EditDistance {
        cells: usize,
    },
    /// Reading the items of a value for `unique`, and looking each up.
    UniqueItems {
        bytes: usize,
        lookups: u64,
    },
    /// Reading a `trackAs` record, and considering each of its keys.
    Record {
        bytes: usize,
    },
    /// Comparing parts of the settings with each other.
    Lint {
        comparisons: u64,
    },
}

impl Work {
    /// Each is about the most that such work was seen to cost; `tests/policy/limits.rs` has the worst cases.
    fn price(self) -> u64 {
        let at = |each: u64, count: usize| each.saturating_mul(count as u64);
        let (first, second) = match self {
            Self::Glob { bytes } => (at(10, bytes), 60),
            Self::RegexBuild { source_bytes, states } => (at(600, source_bytes), states.saturating_mul(800)),
            Self::RegexMatch { steps } => (steps.saturating_mul(150), 0),
            Self::Constraint { bytes, comparisons } => (300 + at(18, bytes), at(70, comparisons)),
            Self::Variables { bytes } => (at(12, bytes), 120),
            Self::Pass { keys, bytes, keys_in_settings, allow_lists } => {
                (at(8_000 + at(500, allow_lists), keys), at(300, bytes) + at(3_000, keys_in_settings))
            }
            Self::Rules { count } => (at(200, count), 0),
            Self::Precedence => (5_000, 0),
            Self::Finding { key_bytes, value_bytes } => (30_000 + at(300, key_bytes), at(12, value_bytes)),
            Self::Frontend { keys, bytes, tests } => (at(1_000, keys), at(2_000 + at(20, bytes), tests + 1)),
            Self::SpecField { items, bytes } => (at(600, items), at(2, bytes)),
            Self::Pairs { bytes, decisions } => (at(120, bytes), decisions.saturating_mul(1_500)),
            Self::EditDistance { cells } => (at(60, cells), 0),
            Self::UniqueItems { bytes, lookups } => (300 + at(120, bytes), lookups.saturating_mul(5_000)),
            Self::Record { bytes } => (at(3_000, bytes), 0),
            Self::Lint { comparisons } => (comparisons.saturating_mul(240), 0),
        };
        first.saturating_add(second)
    }
}

pub struct Budget(Cell<u64>);

impl Budget {
    pub fn full() -> Self {
        Self(Cell::new(INSTRUCTIONS))
    }

    /// For what must still be found out once the full one is spent.
    pub fn reserve() -> Self {
        Self(Cell::new(INSTRUCTIONS / 6))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    pub fn pay(&self, work: Work) -> Result<(), TooCostly> {
        let left = self.0.get().checked_sub(work.price());
        self.0.set(left.unwrap_or(0));
        left.map(drop).ok_or(TooCostly)
    }
}
