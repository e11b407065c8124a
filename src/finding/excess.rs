//! A Service that is above a rule's `maxExposure`.

use super::fix::Edit;
use crate::exposure::{Cure, Level, Reason, Worsening};
use crate::settings::Rule;

#[derive(Debug)]
pub struct Excess<'a> {
    pub ceiling: Level,
    pub level: Level,
    pub reason: Reason,
    pub cure: Cure,
    /// The live load balancer would stay public under the cure.
    pub needs_recreation: bool,
    /// Why the stored object does not excuse it.
    pub worsening: Option<Worsening>,
    /// An edit of the repair, and the rule that forbids it.
    pub refused: Option<(Edit<'a>, &'a Rule<'a>)>,
}

impl Excess<'_> {
    /// The worsening, where going back to what is stored is the cure.
    pub fn edit_to_undo(&self) -> Option<&Worsening> {
        self.worsening
            .as_ref()
            .filter(|it| matches!(it, Worsening::Raises { .. } | Worsening::EditsUnsettled { .. }))
    }
}
