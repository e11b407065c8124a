//! A stateful model of each provider's controller, and the property that the policy must have against it:
//! no admitted history leaves something running that is above the limit and more open than it began.
//!
//! The model is written from the controllers' source, and shares nothing with the engine or its catalog.
//! [`survey`] runs random histories for one [`Model`] through a [`Policy`].

mod answers;
mod api_server;
mod balancer;
mod callers;
mod cloud;
mod cluster;
mod edit;
mod entrances;
mod generate;
mod go;
mod history;
mod policy;
mod property;
mod providers;
mod service;
mod survey;

pub use answers::{Comparison, policys_level};
pub use balancer::Level;
pub use cluster::level_when_created;
pub use policy::{Library, Policy};
pub use providers::{PROVIDERS, Provider};
pub use survey::{Model, Survey, models, survey};
