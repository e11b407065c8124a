//! Mistakes within one rule.

use service_annotations_catalog::{self as catalog, Key, ValueType};
use smol_str::SmolStr;

use super::constraints::{self, SAMPLE, regex_flaws};
use super::knowledge::Knowledge;
use super::refuse::{refuse, refuse_empty};
use super::services;
use crate::budget::{Budget, TooCostly};
use crate::escape::Escaped;
use crate::keys::syntax::{key_flaw, label_value_flaw, pattern_flaw};
use crate::keys::{Field, consensus};
use crate::settings::enums::{Action, Check};
use crate::settings::parse::Path;
use crate::settings::regex::Regexes;
use crate::settings::resolved::Settings;
use crate::settings::rule::Rule;
use crate::settings::variables::{has_namespace_key, has_variable};
use crate::settings::verbs::Verbs;

pub fn check(settings: &Settings, knowledge: Knowledge, budget: &Budget, at: &Path) -> Result<(), TooCostly> {
    let regexes = Regexes::default();
    for rule in &settings.rules {
        let at = at.index(rule.index);
        if rule.name.trim().is_empty() {
            at.key("name").report(format_args!("is missing; every rule needs a name"));
        } else if settings.rules.iter().take(rule.index).any(|earlier| earlier.name == rule.name) {
            at.key("name")
                .report(format_args!("{} is the name of an earlier rule", Escaped::quoted(&rule.name)));
        }
        refuse_empty(&rule.roles, "roles", &at);
        if rule.skip_checks.is_empty()
            && !rule.forbid
            && !rule.reads_the_spec()
            && rule.all_verbs().all(|(_, verbs)| verbs.is_empty())
        {
            at.report(format_args!(
                "does nothing; give it maxExposure, forbid, or a verb under annotations, labels or spec"
            ));
        }
        services::check(settings, knowledge, rule, budget, &at)?;
        for (field, verbs) in rule.all_verbs() {
            VerbsCheck { settings, knowledge, rule, field, verbs, budget, regexes: &regexes }
                .run(&at.key(field.name()))?;
        }
    }
    Ok(())
}

struct VerbsCheck<'s> {
    settings: &'s Settings,
    knowledge: Knowledge,
    rule: &'s Rule,
    field: Field,
    verbs: &'s Verbs,
    budget: &'s Budget,
    regexes: &'s Regexes,
}

impl VerbsCheck<'_> {
    fn run(&self, at: &Path) -> Result<(), TooCostly> {
        let Self { field, verbs, .. } = *self;
        let allow = verbs.allow.as_deref().unwrap_or_default();
        for (verb, patterns) in [
            ("scope", verbs.scope.as_deref().unwrap_or_default()),
            ("strip", &*verbs.strip),
            ("allow", allow),
            ("deny", &verbs.deny),
            ("immutable", &verbs.immutable),
        ] {
            for (index, pattern) in patterns.iter().enumerate() {
                refuse(pattern, pattern_flaw(field, pattern), &at.key(verb).index(index));
            }
        }
        if verbs.unlisted.is_some() && verbs.allow.is_none() {
            at.key("unlisted")
                .report(format_args!("needs allow beside it; allow: [] adds nothing to the list"));
        }
        if verbs.scope.is_some() && verbs.allow.is_none() {
            at.key("scope")
                .report(format_args!("needs allow beside it, with the keys that may appear in that scope"));
        }
        refuse_empty(&verbs.scope, "scope", at);
        for (index, key) in verbs.unique.iter().enumerate() {
            refuse(key, key_flaw(field, key), &at.key("unique").index(index));
        }
        for (key, _) in verbs.pairs.iter().filter(|(_, pairs)| pairs.written().next().is_some()) {
            self.not_denied(key, &at.key("pairs").key(key))?;
        }
        for (pattern, constraint) in verbs.values.iter() {
            refuse(pattern, pattern_flaw(field, pattern), &at.key("values").key(pattern));
            constraints::check(constraint, self.budget, &at.key("values").key(pattern))?;
        }
        for (index, key) in verbs.require.iter().enumerate() {
            self.wanted_key(key, &at.key("require").index(index))?;
        }
        for (verb, pairs) in [("set", &verbs.set), ("default", &verbs.default)] {
            for (key, value) in pairs.iter() {
                self.wanted_key(key, &at.key(verb).key(key))?;
                self.written_value(key, value, &at.key(verb).key(key))?;
            }
        }
        for (key, value) in verbs.set.iter() {
            self.set_once(key, value, &at.key("set").key(key));
        }
        Ok(())
    }

    fn set_once(&self, key: &str, value: &SmolStr, at: &Path) {
        if self.verbs.default.get(key).is_some() {
            at.report(format_args!("is also under default; keep one of the two"));
        }
        let differs = |other: &&str| self.verbs.set.get(other).is_some_and(|it| it != value);
        if let Some(other) = self.knowledge.other_spelling(self.field, key).filter(differs) {
            at.report(format_args!("is another spelling of {other}, which is set to another value"));
        }
    }

    fn wanted_key(&self, key: &str, at: &Path) -> Result<(), TooCostly> {
        refuse(key, key_flaw(self.field, key), at);
        self.not_denied(key, at)
    }

    fn not_denied(&self, key: &str, at: &Path) -> Result<(), TooCostly> {
        if self.verbs.denies(key, catalog::find(key), self.budget)? {
            at.report(format_args!(
                "{} is also denied by this rule, so nothing could pass",
                Escaped::quoted(key)
            ));
        }
        Ok(())
    }

    fn written_value(&self, key: &str, value: &SmolStr, at: &Path) -> Result<(), TooCostly> {
        let Self { settings, knowledge, rule, field, verbs, budget, regexes } = *self;
        let sample = SAMPLE.expand(value).unwrap_or_default();
        refuse(value, label_value_flaw(&sample).filter(|_| field == Field::Labels), at);
        for constraint in
            verbs.constraints(key, knowledge.other_spelling(field, key), catalog::find(key), budget)?
        {
            // If only one side has a variable, the value may pass in just the namespaces that matter.
            if constraint.all_texts().any(|text| has_variable(text)) == has_variable(value)
                && !constraint.all_texts().chain([value]).any(|text| has_namespace_key(text))
                && verbs.pairs.get(key).is_none()
                && constraint.breach(&sample, SAMPLE, regexes, budget)?.is_some()
                && regex_flaws(constraint, budget)?.is_empty()
            {
                at.report(format_args!("{} is refused by this rule's own values", Escaped::quoted(value)));
                break;
            }
        }
        if settings.checks.action(Check::Invalid) == Some(Action::Deny)
            && let Some(expected) = refused_value(settings, rule, knowledge.key(field, key), value)
        {
            at.report(format_args!(
                "{} is refused by the invalid check; use {expected}",
                Escaped::quoted(value)
            ));
        }
        Ok(())
    }
}

/// What the `invalid` check would want in place of a value that the rule writes.
pub fn refused_value(
    settings: &Settings,
    rule: &Rule,
    known: Option<&Key>,
    value: &str,
) -> Option<&'static ValueType> {
    let is_checked =
        settings.checks.action(Check::Invalid).is_some() && !rule.skip_checks.contains(&Check::Invalid);
    let known = known.filter(|_| is_checked && !has_variable(value))?;
    consensus::refusing(known.entries_of(settings.providers), value)?.value
}
