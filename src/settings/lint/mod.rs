//! Refuses settings that are well formed, but would not do what their author meant.
//!
//! Invalid settings stop a whole policy server, so what a release accepted is never refused later.

mod advice;
mod constraints;
mod edits;
mod refuse;
mod roles;
mod rules;
mod services;
mod stable_roles;

pub use advice::Advice;

use super::read::Path;
use super::resolved::Settings;
use crate::budget::Budget;
use crate::keys::{Field, own, syntax};

/// What can only be seen before the settings are resolved.
pub fn written(settings: &super::written::Settings, at: &Path) {
    for (name, role) in settings.roles.iter() {
        roles::check(name, role, &at.key("roles").key(name));
    }
}

pub fn resolved(settings: &Settings, at: &Path) {
    let budget = Budget::full();
    let in_rules = rules::check(settings, &budget, &at.key("rules"))
        .and_then(|()| edits::check(settings, &budget, &at.key("rules")));
    if let Some(name) = &settings.track_as
        && (!syntax::is_name(name) || syntax::key_flaw(Field::Annotations, &own::record_key(name)).is_some())
    {
        let form = "at most 57 letters, digits, '-', '_' or '.', with a letter or digit at each end";
        at.key("trackAs").report(format_args!("must be {form}"));
    }
    if in_rules.and_then(|()| stable_roles::check(settings, &budget, &at.key("roles"))).is_err() {
        at.report(format_args!("are too costly to check in time; use fewer or simpler patterns and regexes"));
    }
}
