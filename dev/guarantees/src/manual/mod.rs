//! What docs/settings.md says that settings mean, in the plainest code. It knows nothing of updates.
//!
//! From the catalog it takes only the facts that docs/providers.md lists.

mod constraint;
mod pairs;
mod patterns;
mod reading;
mod roles;
mod rules;

pub use patterns::{
    Verb, effective, is_a_controllers, is_load_balancer_key, other_spelling, reaches, values,
};
pub use reading::{Reading, Renaming, authors_ids};
pub use rules::Offence;
