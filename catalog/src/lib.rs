//! What controllers do with each annotation.
//!
//! A [`Provider`] is a controller or a deployment tool. A [`Key`] has one [`Entry`] for each provider
//! that reads it: where it belongs, how its value is parsed, and what a later edit does.
//! The tables are built from `providers/*.toml` and `entrances.toml`, whose formats are in this crate's README.

mod condition;
mod display;
mod edit;
mod entrance;
mod entrance_kinds;
mod equivalence;
mod exposure;
mod failure;
mod frontend;
pub mod glob;
mod input;
pub mod ip;
mod lookup;
mod model;
pub mod pairs;
mod ports;
mod shape;
mod site;
mod suggest;
mod terms;
mod value;

mod tables {
    use crate::{lookup::Template, *};
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

pub use condition::{Condition, Conflict, Match, Test};
pub use edit::{EditKind, KeyEdit, UnappliedEdit};
pub use entrance::{Class, Entrance, Parent, ParentApproval, ParentKind, Published};
pub use entrance_kinds::{EntranceKind, FixedClasses, Publishes, entrance_kinds, fixed_classes};
pub use exposure::{
    AccessRow, AddressRow, Claim, EditRow, ExposureTable, Pool, RangeSource, RepairKey, Scope,
};
pub use failure::Failure;
pub use frontend::{Frontend, Port};
pub use input::{Input, Reading};
pub use lookup::{find, is_load_balancer_finalizer, is_load_balancer_key, keys, owner, providers};
pub use model::{Citation, Entry, Key, Provider, Providers, Spellings};
pub use ports::{PortReference, ServicePorts};
pub use shape::{Flaw, Json, Shape};
pub use site::{DeclaredClass, Site};
pub use suggest::{are_opposites, likely_key, mistaken_key, near_miss};
pub use terms::{
    Access, Address, Declaration, Effect, Families, GoesBy, Host, ListFormat, PortsBy, PortsIn, ProviderKind,
    Separator, ServiceRole, SpecField, Syntax, Writer,
};
pub use value::{ValueType, list_items};
