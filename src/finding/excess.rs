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
