//! All the prose about findings.

mod approval;
mod checks;
mod exposure;
mod not_repaired;
mod objection;
mod over_exposure;
mod redundancy;
mod reply;
mod sentence;
mod unjudged;
mod ways;
mod words;

pub use approval::approval_record;
pub use reply::{ReplyText, reply_text};

pub use redundancy::mark_redundant;
