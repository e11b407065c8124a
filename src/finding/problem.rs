//! What can be wrong.

use std::rc::Rc;

use smol_str::SmolStr;

use super::check_problem::CheckProblem;
use super::over_exposure::OverExposure;
use crate::context::{Abort, Pass};
use crate::exposure::{Kept, Objection};
use crate::keys::EditKind;
use crate::object::ReadFailure;
use crate::settings::{Approval, Breach, Constraint, NamespaceKey};

#[derive(Clone, Debug)]
pub enum Problem<'a> {
    NotAsSet {
        wanted: SmolStr,
    },
    LacksDefault {
        wanted: SmolStr,
    },
    Stripped,
    Unlisted {
        nearest: Option<&'a str>,
    },
    Denied,
    Missing,
    BadValue {
        constraint: &'a Constraint,
        breach: Breach,
        item: SmolStr,
    },
    Immutable {
        edit: EditKind,
    },
    Renamed {
        from: SmolStr,
        to: SmolStr,
    },
    /// The old key and the new one have different values.
    RenameClash {
        to: SmolStr,
    },
    WrongItems,
    UnreadableItem {
        item: SmolStr,
    },
    /// The holder is a Service, as `namespace/name`.
    Taken {
        item: SmolStr,
        holder: SmolStr,
    },
    LacksVariable {
        variable: NamespaceKey<'a>,
    },
    /// The rule refuses every object that it applies to.
    Forbidden,
    /// The object needs this approval, which is in its last days.
    ApprovalEnds(&'a Approval),
    TooExposed(Rc<OverExposure<'a>>),
    /// What the update leaves running may be above `maxExposure`, whatever the new keys say.
    UnsafeUpdate(Rc<Objection>),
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
        abort: Abort,
        pass: Pass,
        failure: Option<ReadFailure>,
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
                | Self::UnsafeUpdate(_)
                | Self::Check(CheckProblem::CreateOnly { .. })
        )
    }

    /// Orders, and tells apart, the problems that one rule or check can find in one place.
    pub fn kind(&self) -> ProblemKind {
        match self {
            Self::NotAsSet { .. } => ProblemKind::NotAsSet,
            Self::LacksDefault { .. } => ProblemKind::LacksDefault,
            Self::Stripped => ProblemKind::Stripped,
            Self::Unlisted { .. } => ProblemKind::Unlisted,
            Self::Denied => ProblemKind::Denied,
            Self::Missing => ProblemKind::Missing,
            Self::BadValue { .. } => ProblemKind::BadValue,
            Self::Check(problem) => ProblemKind::Check(problem.detail()),
            Self::Renamed { .. } => ProblemKind::Renamed,
            Self::RenameClash { .. } => ProblemKind::RenameClash,
            Self::WrongItems => ProblemKind::WrongItems,
            Self::UnreadableItem { .. } => ProblemKind::UnreadableItem,
            Self::LacksVariable { .. } => ProblemKind::LacksVariable,
            Self::Taken { .. } => ProblemKind::Taken,
            Self::Forbidden => ProblemKind::Forbidden,
            _ => ProblemKind::Other,
        }
    }
}

/// A problem without its details, in the order that a key's problems are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemKind {
    NotAsSet,
    LacksDefault,
    Stripped,
    Unlisted,
    Denied,
    Missing,
    BadValue,
    Check(&'static str),
    Renamed,
    RenameClash,
    WrongItems,
    UnreadableItem,
    LacksVariable,
    Taken,
    Forbidden,
    /// One that is alone in its place.
    Other,
}
