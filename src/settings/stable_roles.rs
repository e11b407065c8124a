//! Refuses a role that a repair could give or take away: a second pass would then judge differently.

use std::fmt;

use service_annotations_catalog::{self as catalog, ServiceRole, glob};

use super::read::At;
use super::{Action, Repairing, Role, Rule, Settings, Unlisted};
use crate::engine::misplacing_entry;
use crate::entries::Field;
use crate::message::Shown;
use crate::meter::Meter;
use crate::pattern::{Pattern, is_own, is_protected};

pub fn check(settings: &Settings, meter: &Meter, at: &At) {
    let repairing = settings.rules.iter().filter(|rule| rule.action == Action::Mutate);
    let repairing: Vec<_> = repairing.map(|rule| (rule, Scope::of_rule(rule, settings, meter))).collect();
    for (name, role) in settings.roles.iter() {
        let scope = Scope::of_role(role, meter);
        for (field, key) in
            Field::ALL.iter().flat_map(|&field| role.selected_keys(field).map(move |key| (field, key)))
        {
            let refuse = |writer: fmt::Arguments| {
                at.key("roles").key(name).report(format_args!(
                    "selects on {}, which {writer} could add or strip; select on another key, or keep the two \
                     apart by kinds or types",
                    Shown::bare(key)
                ));
            };
            if field == Field::Annotations && is_own(key) {
                refuse(format_args!("this policy"));
            } else if let Some(rule) = writing_rule(settings, &repairing, &scope, field, key, meter) {
                refuse(format_args!("rule {}", Shown::name(&rule.name)));
            } else if could_be_misplaced(settings, &scope, field, key) {
                refuse(format_args!("the misplaced check"));
            }
        }
    }
}

fn writing_rule<'s>(
    settings: &Settings,
    repairing: &[(&'s Rule<'s>, Scope)],
    scope: &Scope,
    field: Field,
    key: &str,
    meter: &Meter,
) -> Option<&'s Rule<'s>> {
    let (known, other_spelling) = (catalog::find(key), field.other_spelling(key));
    let listed_for_all_services = std::cell::LazyCell::new(|| {
        let universal =
            |rule: &&Rule| rule.is_enforced() && rule.roles.is_none() && rule.except_roles.is_empty();
        settings
            .rules
            .iter()
            .filter(universal)
            .filter_map(|rule| rule.verbs(field))
            .any(|it| it.lists(key, meter))
    });
    let writes = |(rule, of_rule): &&(&Rule, Scope)| {
        rule.verbs(field).is_some_and(|verbs| {
            let strips_unlisted = || {
                let is_listed = || {
                    verbs.lists(key, meter) || (of_rule.other_kinds.is_empty() && *listed_for_all_services)
                };
                verbs.unlisted == Some(Unlisted::Strip) && !is_protected(key, known) && !is_listed()
            };
            let touches = verbs.writes(key)
                || other_spelling.is_some_and(|other| verbs.set.get(other).is_some())
                || verbs.strips(key, known, meter)
                || strips_unlisted();
            touches && of_rule.overlaps(scope, meter)
        })
    };
    repairing.iter().take_while(|_| meter.pay(1, 250)).find(writes).map(|(rule, _)| *rule)
}

fn could_be_misplaced(settings: &Settings, scope: &Scope, field: Field, key: &str) -> bool {
    let Some(known) = field.catalog(key).filter(|_| settings.checks.misplaced == Repairing::Mutate) else {
        return false;
    };
    let misplaced = |role, kind| misplacing_entry(known, role, kind, settings.providers()).is_some();
    // A pattern is tried as if it were a kind, and as each workload that it matches.
    let on_other_kind = |pattern: &&Pattern| {
        let workloads =
            crate::engine::WORKLOADS.into_iter().filter(|kind| glob::matches(pattern.as_str(), kind));
        workloads
            .chain([pattern.as_str()])
            .any(|kind| misplacing_entry(known, None, kind, settings.providers()).is_some())
    };
    scope.services.iter().any(|role| misplaced(Some(*role), "Service"))
        || scope.other_kinds.iter().any(on_other_kind)
}

/// The objects that could hold a role or come under a rule, going by kind and built-in role alone.
#[derive(Default)]
struct Scope<'s> {
    services: Vec<ServiceRole>,
    other_kinds: Vec<&'s Pattern<'s>>,
}

impl<'s> Scope<'s> {
    fn of_role(role: &'s Role<'s>, meter: &Meter) -> Self {
        let kinds = role.kinds.as_deref().filter(|kinds| meter.pay(kinds.len(), 1_000)).unwrap_or_default();
        let takes_services = kinds.is_empty() || kinds.iter().any(|kind| kind.matches("Service", meter));
        let has_type = |wanted: &ServiceRole| {
            role.types.as_ref().is_none_or(|types| {
                meter.pay(types.len(), 10) && types.iter().any(|it| it.0 == Some(*wanted))
            })
        };
        Self {
            services: ServiceRole::ALL.into_iter().filter(|role| takes_services && has_type(role)).collect(),
            other_kinds: kinds
                .iter()
                .filter(|kind| kind.as_str() != "Service" && !role.needs_a_service())
                .collect(),
        }
    }

    fn of_name(name: &str, settings: &'s Settings<'s>, meter: &Meter) -> Self {
        match settings.roles.get(name) {
            Some(role) => Self::of_role(role, meter),
            None => {
                Self { services: ServiceRole::named(name).into_iter().collect(), other_kinds: Vec::new() }
            }
        }
    }

    fn of_rule(rule: &Rule, settings: &'s Settings<'s>, meter: &Meter) -> Self {
        let mut scope = Self::default();
        if rule.roles.is_none() {
            scope.services.extend(ServiceRole::ALL);
        }
        for name in rule.roles.iter().flatten() {
            let Self { services, other_kinds } = Self::of_name(name, settings, meter);
            scope.services.retain(|role| !services.contains(role));
            scope.services.extend(services);
            scope.other_kinds.extend(other_kinds);
        }
        for name in rule
            .except_roles
            .iter()
            .filter(|name| settings.roles.get(name).is_none_or(|it| !it.has_details()))
        {
            let excepted = Self::of_name(name, settings, meter).services;
            scope.services.retain(|role| !excepted.contains(role));
        }
        scope
    }

    fn overlaps(&self, other: &Self, meter: &Meter) -> bool {
        let share = |a: &str, b: &str| meter.pay(a.len() + b.len() + 10, 30) && glob::overlap(a, b);
        self.services.iter().any(|role| other.services.contains(role))
            || (meter.pay(self.other_kinds.len(), other.other_kinds.len() * 20)
                && self
                    .other_kinds
                    .iter()
                    .any(|a| other.other_kinds.iter().any(|b| share(a.as_str(), b.as_str()))))
    }
}
