//! What every step of one judgement shares.

use crate::budget::{Budget, TooCostly};
use crate::object::Request;
use crate::settings::{Regexes, Settings, Variables};

#[derive(Clone, Copy)]
pub struct Context<'c, 'a> {
    pub settings: &'a Settings<'a>,
    pub request: &'a Request<'a>,
    pub budget: &'c Budget,
    pub regexes: &'c Regexes,
}

impl<'a> Context<'_, 'a> {
    pub fn variables(&self) -> Variables<'a> {
        Variables { namespace: &self.request.namespace }
    }
}

/// Why a judgement cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    TooCostly,
}

impl From<TooCostly> for Halt {
    fn from(TooCostly: TooCostly) -> Self {
        Self::TooCostly
    }
}

pub type Result<T> = std::result::Result<T, Halt>;

/// The object is judged twice. What could change or deny it comes first, so that nothing which only
/// warns can use up the budget that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Enforcing,
    Warning,
}
