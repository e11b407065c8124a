//! Approvals, in words.

use super::parts::Message;
use crate::escape::Escaped;
use crate::settings::Approval;

pub fn ending(approval: &Approval) -> Message {
    Message::new(format!("its approval to be reachable ends after {}", approval.until().unwrap_or_default()))
        .fix(renewal(approval))
}

pub fn expiry(approval: &Approval) -> String {
    format!("its approval expired after {}", approval.until().unwrap_or_default())
}

pub fn renewal(approval: &Approval) -> String {
    format!("ask {} to have the approval renewed", Escaped::prose(approval.owner()))
}

/// For the audit log.
pub fn approval_record(approval: &Approval) -> String {
    let (owner, reason) = (Escaped::prose(approval.owner()), Escaped::prose(approval.reason()));
    let until = approval.until().map(|date| format!("; until: {date}")).unwrap_or_default();
    format!("owner: {owner}; reason: {reason}{until}")
}
