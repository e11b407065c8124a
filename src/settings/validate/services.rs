//! Mistakes in `maxExposure` and `spec`.

use service_annotations_catalog::Providers;

use super::constraints;
use super::knowledge::Knowledge;
use crate::budget::{Budget, TooCostly};
use crate::escape::Escaped;
use crate::keys::Field;
use crate::settings::parse::{Path, hint};
use crate::settings::resolved::Settings;
use crate::settings::rule::Rule;
use crate::settings::spec::{SpecKey, SpecVerbs};
use crate::settings::variables::has_variable;

pub fn check(
    settings: &Settings,
    knowledge: Knowledge,
    rule: &Rule,
    budget: &Budget,
    at: &Path,
) -> Result<(), TooCostly> {
    if rule.max_exposure.is_some() {
        check_max_exposure(settings, knowledge, rule, &at.key("maxExposure"));
    }
    rule.spec.as_deref().map_or(Ok(()), |verbs| check_spec(verbs, budget, &at.key("spec")))
}

fn check_max_exposure(settings: &Settings, knowledge: Knowledge, rule: &Rule, at: &Path) {
    if settings.providers == Providers::ALL || settings.providers.tables().next().is_none() {
        return at.report(format_args!(
            "needs providers to list what builds your load balancers, such as providers: [aws-lbc]"
        ));
    }
    let selecting = |key| settings.roles_selecting_on(Field::Annotations, key).next().zip(Some(key));
    if let Some((role, key)) = knowledge.private_keys(settings, rule).find_map(selecting) {
        at.report(format_args!(
            "could add {key}, on which role {} selects; select on another key",
            Escaped::name(&role.name)
        ));
    }
}

fn check_spec(verbs: &SpecVerbs, budget: &Budget, at: &Path) -> Result<(), TooCostly> {
    if verbs.keys().is_empty() {
        at.report(format_args!("does nothing; give it deny, require or values"));
    }
    for (index, key) in verbs.deny.iter().enumerate() {
        if *key == SpecKey::Type {
            at.key("deny")
                .index(index)
                .report(format_args!("every Service has a type; limit it under values"));
        } else if verbs.require.contains(key) {
            at.key("deny")
                .index(index)
                .report(format_args!("is also required by this rule, so nothing could pass"));
        }
    }
    let at = at.key("values");
    for (key, constraint) in verbs.constraints() {
        let at = at.key(key.name());
        constraints::check(constraint, budget, &at)?;
        for (list, choices) in [("oneOf", &constraint.one_of), ("noneOf", &constraint.none_of)] {
            let Some(words) = words_for(key, list) else { continue };
            for (index, choice) in choices.iter().flatten().enumerate() {
                if !words.contains(&&**choice) && !has_variable(choice) {
                    hint::unknown(key.name(), choice, &|| words.to_vec(), &at.key(list).index(index));
                }
            }
        }
    }
    Ok(())
}

/// All the values of a field that has few. A slip in `noneOf` would exclude nothing.
fn words_for(key: SpecKey, list: &str) -> Option<&'static [&'static str]> {
    match (key, list) {
        (SpecKey::Type, _) => Some(&["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]),
        (SpecKey::AllocateLoadBalancerNodePorts, _) => Some(&["true", "false"]),
        (SpecKey::InternalTrafficPolicy, _) | (SpecKey::ExternalTrafficPolicy, "noneOf") => {
            Some(&["Cluster", "Local"])
        }
        _ => None,
    }
}
