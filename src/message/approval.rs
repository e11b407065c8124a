//! Approvals, in words.

use std::fmt::{self, Formatter};

use crate::escape::Escaped;
use crate::settings::Approval;

pub fn write_end(out: &mut Formatter, approval: &Approval) -> fmt::Result {
    write_renewal(out, approval, "ends after")
}

pub fn write_expiry(out: &mut Formatter, approval: &Approval) -> fmt::Result {
    write_renewal(out, approval, "expired after")
}

fn write_renewal(out: &mut Formatter, approval: &Approval, ends: &str) -> fmt::Result {
    let (until, owner) = (approval.until().unwrap_or_default(), Escaped::prose(approval.owner()));
    write!(out, "its approval {ends} {until}; ask its owner, {owner}, to have it renewed")
}

/// For the audit log.
pub fn approval_record(approval: &Approval) -> String {
    let (owner, reason) = (Escaped::prose(approval.owner()), Escaped::prose(approval.reason()));
    let until = approval.until().map(|date| format!("; until: {date}")).unwrap_or_default();
    format!("owner: {owner}; reason: {reason}{until}")
}
