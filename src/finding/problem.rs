//! What can be wrong.

use std::rc::Rc;

use service_annotations_catalog::Provider;

use super::check_problem::CheckProblem;
use super::excess::Excess;
use crate::context::{Halt, Pass};
use crate::exposure::Kept;
use crate::keys::EditKind;
use crate::object::ReadFailure;
use crate::settings::{Breach, Constraint, NamespaceKey};
use crate::text::Text;

#[derive(Clone, Debug)]
pub enum Problem<'a> {
    NotAsSet {
        wanted: Text<'a>,
    },
    LacksDefault {
        wanted: Text<'a>,
    },
    Stripped,
    Unlisted {
        nearest: Option<&'a str>,
    },
    Denied,
    Missing,
    BadValue {
        constraint: &'a Constraint<'a>,
        breach: Breach,
        item: Text<'a>,
    },
    Immutable {
        edit: EditKind,
    },
    Renamed {
        from: Text<'a>,
        to: Text<'a>,
    },
    /// The old key and the new one have different values.
    RenameClash {
        to: Text<'a>,
    },
    WrongItems,
    UnreadableItem {
        item: Text<'a>,
    },
    /// The holder is a Service, as `namespace/name`.
    Taken {
        item: Text<'a>,
        holder: Text<'a>,
    },
    LacksVariable {
        variable: NamespaceKey<'a>,
    },
    TooExposed(Rc<Excess<'a>>),
    PrivateOnPaper {
        provider: &'static Provider,
    },
    Check(CheckProblem),
    /// A key that the policy may not edit is not as stored.
    NotAsStored,
    /// A key that the policy added is not as the rules now say.
    Outdated,
    /// A key that the policy added is one that the API server refuses on the new type.
    RefusedOnThisType,
    /// A load balancer would go on running without its source ranges.
    KeptAndWidened(Box<Kept>),
    /// The marker is not up to date.
    Marker,
    /// The marker names a key that is absent.
    StillStripped,
    Unjudged {
        halt: Halt,
        pass: Pass,
        failure: Option<&'a ReadFailure>,
    },
}

impl Problem<'_> {
    /// Whether only the key's removal, by the policy or by its author, mends it.
    pub fn wants_removal(&self) -> bool {
        matches!(
            self,
            Self::Stripped
                | Self::Unlisted { .. }
                | Self::Denied
                | Self::Check(CheckProblem::Misplaced { .. })
        )
    }

    /// Whether the key's other spelling would not have it.
    pub fn is_about_spelling(&self) -> bool {
        matches!(
            self,
            Self::Stripped
                | Self::Unlisted { .. }
                | Self::Denied
                | Self::Renamed { .. }
                | Self::Check(CheckProblem::Deprecated { .. })
        )
    }

    /// Whether another value of the key might not have it.
    pub fn is_about_the_value(&self) -> bool {
        matches!(
            self,
            Self::NotAsSet { .. }
                | Self::BadValue { .. }
                | Self::Immutable { edit: EditKind::Change }
                | Self::RenameClash { .. }
                | Self::WrongItems
                | Self::UnreadableItem { .. }
                | Self::Taken { .. }
        )
    }

    /// Whether it lies in the step from the stored object, rather than in either.
    pub fn is_about_the_update(&self) -> bool {
        matches!(
            self,
            Self::Immutable { .. }
                | Self::Taken { .. }
                | Self::PrivateOnPaper { .. }
                | Self::Check(CheckProblem::CreateOnly { .. })
        )
    }

    /// Orders, and tells apart, the problems that one rule or check can find in one place.
    pub fn kind(&self) -> (u8, &'static str) {
        match self {
            Self::NotAsSet { .. } => (0, ""),
            Self::LacksDefault { .. } => (1, ""),
            Self::Stripped => (2, ""),
            Self::Unlisted { .. } => (3, ""),
            Self::Denied => (4, ""),
            Self::Missing => (5, ""),
            Self::BadValue { .. } => (6, ""),
            Self::Check(problem) => (7, problem.detail()),
            Self::Renamed { .. } => (8, ""),
            Self::RenameClash { .. } => (9, ""),
            Self::WrongItems => (10, ""),
            Self::UnreadableItem { .. } => (11, ""),
            Self::LacksVariable { .. } => (12, ""),
            Self::Taken { .. } => (13, ""),
            _ => (u8::MAX, ""),
        }
    }
}
