//! Who can reach an entrance, as its controller would build it.
//!
//! Everything here is a pure function of the catalog's tables and of one or two states of an object.

mod address;
mod approvals;
mod assess;
mod callers;
mod compare;
mod edits;
mod level;
mod pools;
mod provider;
mod ranges;
mod reason;
mod remedy;
mod removal;
mod repair;
#[cfg(test)]
mod tests;
mod update;
mod ways;

pub use approvals::Covering;
pub use assess::{assess, is_served, likely_providers};
pub use compare::MoreCallers;
pub use edits::Removal;
pub use level::Level;
pub use reason::{Cause, ProviderBehaviour, Reason};
pub use remedy::Remedy;
pub use removal::{Exposed, Kept, exposed_by_strip, exposed_by_type_change, is_opened_by_strip};
pub use repair::{PrivateKey, all_private_keys, private_keys, repair};
pub use update::{Advice, Hidden, Objection, Obstacle, Opening, judge_update};
pub use ways::{ClassSetting, Through, Way, approved_parents};
