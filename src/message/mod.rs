//! All the prose about findings. Its reader is a tenant who has never heard of the policy, so it names a setting
//! only as something to ask an administrator for. `tests/policy/messages.txt` shows every phrase in use.

mod approval;
mod checks;
mod not_repaired;
mod objection;
mod over_exposure;
mod parts;
mod problems;
mod reason;
mod redundancy;
mod remedy;
mod repairs;
mod reply;
mod unjudged;
mod words;

pub use approval::approval_record;
pub use redundancy::mark_redundant;
pub use reply::{ReplyText, reply_text};
