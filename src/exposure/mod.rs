//! Who can reach a Service, as its controller would build it.
//!
//! Everything here is a pure function of the catalog's tables and of one or two states of a Service.

mod assessment;
mod cure;
mod edits;
mod level;
mod opinion;
mod ranges;
mod reason;
#[cfg(test)]
mod tests;
mod view;

pub use assessment::{assess, likely_providers};
pub use cure::{Cure, all_private_keys, needs_recreation, private_keys, repair};
pub use edits::{Exposed, Kept, Worsening, exposed_by_strip, kept_and_widened, private_on_paper, worsening};
pub use level::Level;
pub use reason::{Cause, Finding, Reason};
