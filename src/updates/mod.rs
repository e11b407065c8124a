//! What holds the policy back on an update: one file for each section of `docs/updates.md`.
//! [`which_wins`] has the table that orders them.

mod caution;
pub mod cleanup;
pub mod follow;
pub mod marker;
mod never_expose;
mod never_rebuild;
mod notes;
mod old_findings;
mod record;
mod tracked;
mod which_wins;

pub use never_rebuild::put_back;
pub use tracked::Tracked;
pub use which_wins::Restraints;
