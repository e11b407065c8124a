//! The settings. They are read into the types of [`raw`], and then resolved into types that cannot be invalid.
//! [`validate`] refuses those that would not do what their author meant.

mod approval;
mod concerns;
mod constraint;
mod deployment;
mod enums;
mod load;
mod network;
mod parse;
mod raw;
mod regex;
mod resolved;
mod role;
mod rule;
mod spec;
mod validate;
mod variables;
mod verbs;

pub use approval::{Approvable, Approval, Standing, UpTo};
pub use concerns::Concern;
pub use constraint::{Breach, Constraint, WithinItem};
pub use deployment::Read;
pub use enums::{Action, Check, Existing, MaxExposure, Unlisted};
pub use load::{MAX_SETTINGS_BYTES, Unchecked};
pub use parse::{SettingsError, SettingsErrors, Step};
pub use regex::Regexes;
pub use resolved::Settings;
pub use role::{PortSelector, Role, RoleCondition, Selected, Selector};
pub use rule::{RoleRef, Rule};
pub use spec::SpecKey;
pub use validate::Advice;
pub use variables::{Expanded, NamespaceKey, NamespaceKeys, Variables};
pub use verbs::{PairVerbs, Verbs};
