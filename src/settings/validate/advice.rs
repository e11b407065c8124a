//! Doubts about valid settings. They are shown to their author, and never refuse anything.

use std::fmt;

use service_annotations_catalog as catalog;

use super::rules::refused_value;
use super::{approvals, reach};
use crate::budget::{Budget, TooCostly};
use crate::escape::Escaped;
use crate::fallible::FallibleSearch;
use crate::keys::Field;
use crate::settings::parse::{Path, SettingsError, Step};
use crate::settings::raw::LAYOUT;
use crate::settings::resolved::Settings;
use crate::settings::role::{Role, RoleCondition, Selected};
use crate::settings::rule::{RoleRef, Rule};
use crate::settings::variables::other_brackets;

/// One doubt. It displays as its path and a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]

pub struct Advice(SettingsError);

impl Advice {
    /// Where it is.
    pub fn path(&self) -> &[Step] {
        self.0.path()
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl Settings {
    /// What looks like a mistake, though the settings are valid. At most fifty are given.
    pub fn advice(&self) -> Vec<Advice> {
        let ((), doubts) = Path::collect(LAYOUT, |at| {
            if advise(self, &Budget::full(), at).is_err() {
                at.report(format_args!("are too large for more advice"));
            }
        });
        doubts.as_slice().iter().cloned().map(Advice).collect()
    }
}

fn advise(settings: &Settings, budget: &Budget, at: &Path) -> Result<(), TooCostly> {
    let (at_roles, at_rules) = (at.key("roles"), at.key("rules"));
    let named: Vec<_> =
        settings.rules.iter().flat_map(Rule::all_roles).filter_map(|role| role.index()).collect();
    for (index, role) in settings.roles.iter().enumerate() {
        if !named.contains(&index) {
            at_roles.key(&role.name).report(format_args!("is not used by any rule"));
        }
    }
    approvals::advise(settings, &at.key("approvals"));
    for rule in &settings.rules {
        let at = at_rules.index(rule.index);
        misspelt_variables(rule, &at);
        reach::advise(settings, rule, &at);
        open_exceptions(settings, rule, &at.key("exceptRoles"));
        for (field, verbs) in rule.all_verbs() {
            let at = at.key(field.name());
            for (verb, pairs) in [("set", &verbs.set), ("default", &verbs.default)] {
                for (key, value) in pairs.iter() {
                    if let Some(later) = overriding_rule(settings, rule, field, key, budget)? {
                        let later = Escaped::name(&later.name);
                        at.key(verb).key(key).report(format_args!(
                            "has no effect: the later rule {later} always decides this key"
                        ));
                    } else if let Some(expected) = refused_value(settings, rule, field.catalog(key), value) {
                        let value = Escaped::quoted(value);
                        at.key(verb)
                            .key(key)
                            .report(format_args!("{value} is not what its controller reads; use {expected}"));
                    }
                }
            }
            for (index, key) in verbs.strip.iter().enumerate().filter(|(_, pattern)| pattern.is_exact()) {
                if let Some(later) = overriding_rule(settings, rule, field, key, budget)? {
                    let later = Escaped::name(&later.name);
                    at.key("strip").index(index).report(format_args!(
                        "has no effect: the later rule {later} always decides this key"
                    ));
                }
            }
        }
    }
    Ok(())
}

fn misspelt_variables(rule: &Rule, at: &Path) {
    let looks_like_one = |inside: &&str| {
        let mut words = inside.split('.').map(|word| word.trim().to_ascii_lowercase());
        words.any(|word| word == "ns" || (word.len() < 16 && strsim::osa_distance(&word, "namespace") <= 2))
    };
    for inside in rule.texts().flat_map(|text| other_brackets(text)).filter(looks_like_one) {
        at.report(format_args!(
            "$({}) is no variable, and stays as it is; the variables are $(namespace), $(namespace.labels.KEY) \
             and $(namespace.annotations.KEY)",
            Escaped::bare(inside)
        ));
    }
}

fn open_exceptions(settings: &Settings, rule: &Rule, at: &Path) {
    let is_the_clusters = |it: &RoleCondition| {
        matches!(it, RoleCondition::Namespaces(_) | RoleCondition::Selects(Selected::Namespace, _))
    };
    let is_open = |role: &&Role| !role.conditions.is_empty() && !role.conditions.iter().any(is_the_clusters);
    for (index, role) in rule.except_roles.iter().enumerate() {
        if let Some(role) = settings.named([role].into_iter()).find(is_open) {
            at.index(index).report(format_args!(
                "any author can give an object the role {}; add namespaces or a namespaceSelector to it",
                Escaped::name(&role.name)
            ));
        }
    }
}

/// A later rule that applies wherever this one does, and sets, defaults or strips the key.
fn overriding_rule<'s>(
    settings: &'s Settings,
    rule: &Rule,
    field: Field,
    key: &str,
    budget: &Budget,
) -> Result<Option<&'s Rule>, TooCostly> {
    let is_for_services =
        |role: &RoleRef| settings.named([role].into_iter()).all(|role| role.kinds.is_none());
    let covers = |later: &Rule| {
        later.except_roles.iter().all(|role| rule.except_roles.contains(role))
            && match (&later.roles, &rule.roles) {
                (None, roles) => roles.iter().flatten().all(is_for_services),
                (Some(wider), Some(roles)) => roles.iter().all(|role| wider.contains(role)),
                (Some(_), None) => false,
            }
    };
    let known = catalog::find(key);
    settings.rules.iter().skip(rule.index + 1).filter(|later| later.is_enforced()).try_first(|later| {
        let Some(verbs) = later.verbs(field) else { return Ok(false) };
        Ok((verbs.writes(key) || verbs.strips(key, known, budget)?) && covers(later))
    })
}
