//! A Service that is above a rule's `maxExposure`.

use super::fix::Edit;
use crate::exposure::{Level, Objection, Reason, Remedy};
use crate::settings::{Approval, Rule};

#[derive(Debug)]
pub struct OverExposure<'a> {
    pub limit: Level,
    pub reason: Reason,
    pub remedy: Remedy,
    /// The live load balancer cannot take the remedy.
    pub needs_recreation: bool,
    /// The approval that would admit it, had it not expired.
    pub expired: Option<&'a Approval>,
    /// Why the stored object does not excuse it.
    pub objection: Option<Objection>,
    /// An edit of the repair, and the rule that forbids it.
    pub refused: Option<(Edit, &'a Rule)>,
}

impl OverExposure<'_> {
    /// The objection, where going back to what is stored is the remedy.
    pub fn edit_to_undo(&self) -> Option<&Objection> {
        self.objection.as_ref().filter(|it| **it != Objection::AboveTheLimit)
    }
}
