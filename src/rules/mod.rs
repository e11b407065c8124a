//! What the rules find, and their fixes: one file for each verb.

mod allow;
mod default;
mod deny;
mod forbid;
pub mod immutable;
mod max_exposure;
pub mod pairs;

pub mod rename;
mod require;
mod set;
mod shared;
mod spec;
mod strip;
mod unique;
mod values;

pub use max_exposure::{is_private_key, needed_approval};
pub use shared::conflicts::opposing_rule;

use crate::context::{Pass, Result};
use crate::finding::Findings;
use crate::keys::Field;
use crate::state::ObjectState;
use shared::search::Search;

/// What is wrong with one state of an object.
pub fn find<'a>(state: ObjectState<'_, 'a>, pass: Pass, found: &mut Findings<'_, 'a>) -> Result<()> {
    let rules = state.rules_of(pass)?;
    for field in Field::ALL {
        let search = Search { state, rules, field, entries: &state.metadata[field] };
        if search.verbs().next().is_some() {
            for verb in [
                rename::find,
                set::find,
                default::find,
                strip::find,
                pairs::find,
                allow::find,
                deny::find,
                require::find,
                values::find,
            ] {
                verb(&search, found)?;
            }
        }
    }
    forbid::find(rules, found)?;
    spec::find(state, rules, found)?;
    max_exposure::find(state, pass, found)
}

/// What is wrong with the step from the stored object to this state.
pub fn find_in_update<'a>(
    state: ObjectState<'_, 'a>,
    pass: Pass,
    found: &mut Findings<'_, 'a>,
) -> Result<()> {
    immutable::find(state, pass, found)?;
    unique::find_in_update(state, state.rules_of(pass)?, found)
}
