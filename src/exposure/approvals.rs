//! The approvals that cover one entrance, and the level that they admit.

use super::level::Level;
use crate::budget::{Budget, TooCostly};
use crate::date::Date;
use crate::settings::{Approvable, Approval, Settings, Standing, UpTo};

impl Approval {
    /// The highest level that it admits.
    pub fn up_to(&self) -> Level {
        match self.0.up_to {
            UpTo::Restricted => Level::Restricted,
            UpTo::Public => Level::Public,
        }
    }
}

/// Those that cover an entrance, expired or not.
pub struct Covering<'a>(Vec<&'a Approval>);

impl<'a> Covering<'a> {
    pub fn of(entrance: Approvable, settings: &'a Settings, budget: &Budget) -> Result<Self, TooCostly> {
        let mut covering = Vec::new();
        for (_, approval) in settings.approvals_for(entrance.namespace) {
            if approval.covers_within(entrance, budget)? {
                covering.push(approval);
            }
        }
        Ok(Self(covering))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The highest level that any of them ever admitted.
    pub fn highest(&self) -> Option<Level> {
        self.0.iter().map(|it| it.up_to()).max()
    }

    /// A rule's limit, raised by those that have not expired.
    pub fn raise(&self, limit: Level, today: Option<Date>) -> Level {
        let in_force = self.0.iter().filter(|it| it.standing(today) != Standing::Expired);
        in_force.map(|it| it.up_to()).fold(limit, Level::max)
    }

    /// Of those that go up to this level, the one that ends last.
    pub fn longest_for(&self, level: Level) -> Option<&'a Approval> {
        let enough = self.0.iter().copied().rev().filter(|it| it.up_to() >= level);
        enough.max_by_key(|it| it.until().unwrap_or(Date::MAX))
    }
}
