//! What controllers do with each annotation.
//!
//! A [`Provider`] is a controller or a deployment tool. A [`Key`] has one [`Entry`] for each provider
//! that reads it: where it belongs, how its value is parsed, and what a later edit does.
//! The tables are built from `providers/*.toml`, whose format is in this crate's README.

mod compat;
mod condition;
mod distance;
mod exposure;
mod fingerprint;
pub mod glob;
mod lookup;
mod mistaken;
mod model;
mod near;
mod pairs;
mod ports;
mod sameness;
mod shape;
mod terms;
mod test;
mod value;
mod words;

mod tables {
    use crate::{
        condition::*, exposure::*, lookup::Template, model::*, ports::Ports, sameness::Meaning, shape::*,
        terms::*, test::*, value::ValueType,
    };
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

#[doc(hidden)]
pub use compat::Source;
pub use condition::{Condition, Conflict, Subject};
pub use exposure::{AccessRow, AddressRow, Claim, Exposure, Pool, Ranges, Setting};
pub use lookup::{find, is_load_balancer_finalizer, is_load_balancer_key, keys, owner, providers};
pub use mistaken::mistaken_key;
pub use model::{Citation, Entry, Facts, Key, Provider, Providers, Spellings};
pub use near::{likely_key, near_miss};
pub use ports::{Ports, ServicePorts};
pub use shape::{Flaw, Json, Shape};
pub use terms::{
    Access, Address, Effect, Host, PortsBy, PortsIn, ProviderKind, RangeFormat, Separator, ServiceRole,
    SpecField, Syntax, Writer,
};
pub use test::{Guard, Input, Match, NoEffect, Service, Test};
pub use value::ValueType;
