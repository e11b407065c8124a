//! Refuses settings that are well formed, but would not do what their author meant.
//!
//! Invalid settings stop a whole policy server, so what a release accepted is never refused later.

mod advice;
mod approvals;
mod constraints;
mod edits;
mod knowledge;
mod network;
mod reach;
mod refuse;
mod roles;
mod rules;
mod services;
mod stable_roles;

pub use advice::Advice;
pub use knowledge::Knowledge;

use super::parse::Path;
use super::resolved::Settings;
use crate::budget::{Budget, Work};
use crate::keys::{Field, reserved, syntax};

/// What can only be seen before the settings are resolved.
pub fn raw(settings: &super::raw::Settings, at: &Path) {
    for (name, role) in settings.roles.iter() {
        roles::check(name, role, &at.key("roles").key(name));
    }
}

pub fn resolved(settings: &Settings, knowledge: Knowledge, at: &Path) {
    let budget = Budget::full();
    let comparisons = edits::comparisons(settings) + stable_roles::comparisons(settings);
    let in_rules = rules::check(settings, knowledge, &budget, &at.key("rules"))
        .and_then(|()| budget.pay(Work::Lint { comparisons }))
        .map(|()| edits::check(settings, knowledge, &at.key("rules")));
    network::check(settings, knowledge, &at.key("network"));
    approvals::check(settings, knowledge, &at.key("approvals"));
    if let Some(name) = &settings.track_as
        && (!syntax::is_name(name)
            || syntax::key_flaw(Field::Annotations, &reserved::record_key(name)).is_some())
    {
        let form = "at most 57 letters, digits, '-', '_' or '.', with a letter or digit at each end";
        at.key("trackAs").report(format_args!("must be {form}"));
    }
    if in_rules.and_then(|()| stable_roles::check(settings, knowledge, &budget, &at.key("roles"))).is_err() {
        at.report(format_args!("are too costly to check in time; use fewer or simpler patterns and regexes"));
    }
}
