//! What a write must have for some settings to have anything to say about it.
//!
//! The API server skips the policy for a write that has none of these, so a concern that is missing here is a way
//! round the policy. One too many only costs a call. The end-to-end test `calls` holds this file to the module's replies.

use std::collections::BTreeSet;

use service_annotations_catalog::{self as catalog, Entry, Key, Scope, ServiceRole, glob};

use super::enums::{Action, Check};
use super::resolved::Settings;
use super::role::{Role, RoleCondition};
use super::rule::{RoleRef, Rule};
use super::spec::{SpecKey, SpecVerbs};
use super::verbs::Verbs;
use crate::keys::reserved::ALL_OWN;
use crate::keys::syntax::SOURCE_RANGES;
use crate::keys::{Field, Pattern};

/// A reason to judge a write. It counts in the submitted object, and in the stored one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Concern {
    /// The object is not a Service. All the other concerns are about Services.
    OtherKind,
    /// Its `spec.type` is this.
    Type(&'static str),
    /// It is in this namespace.
    Namespace(String),
    /// It has this field, such as `spec.externalIPs`.
    Has(String),
    /// It has a key that matches this pattern.
    Key(Field, String),
    /// It has an annotation that is not a deployment tool's.
    AnnotationOfNoTool,
}

impl Settings {
    /// A write that has none of these is admitted unchanged, and without a warning.
    pub fn concerns(&self) -> BTreeSet<Concern> {
        let mut concerns = self.concerns_from(Action::Warn);
        concerns.insert(Concern::OtherKind);
        concerns
    }

    /// A write that has none of these is admitted by the twin, perhaps with a warning.
    pub fn enforced_concerns(&self) -> BTreeSet<Concern> {
        if self.only_warns() { BTreeSet::new() } else { self.concerns_from(Action::Deny) }
    }

    /// Of the safeguards, and of the rules and checks whose action is this or a stronger one.
    fn concerns_from(&self, least: Action) -> BTreeSet<Concern> {
        // The marker and the records; and the ranges that a change of type would drop.
        let mut concerns = BTreeSet::from([ALL_OWN, SOURCE_RANGES].map(|it| key(Field::Annotations, it)));
        for check in Check::ALL.into_iter().filter(|check| self.checks.action(*check) >= Some(least)) {
            concerns.extend(self.of_check(check));
        }
        let rules = || self.rules.iter().filter(|rule| rule.action >= least);
        concerns.extend(rules().flat_map(|rule| self.of_rule(rule)));
        if rules().any(|rule| rule.max_exposure.is_some()) {
            concerns.extend(self.of_max_exposure());
        }
        concerns
    }

    fn of_check(&self, check: Check) -> Vec<Concern> {
        let listed = self.providers;
        let keys_with = |test: fn(&Entry) -> bool| {
            catalog::keys().filter(move |key: &&Key| key.entries_of(listed).any(test))
        };
        let mut concerns = vec![Concern::OtherKind];
        concerns.extend(keys_with(can_be_wrong).map(|it| like(Field::Annotations, it.name)));
        match check {
            Check::Unknown => {
                let annotations = keys_with(|entry| !entry.label && !entry.also_label);
                let of_authors = annotations.filter(|it| !it.of_tool && !it.of_controller);
                concerns.extend(of_authors.map(|it| like(Field::Labels, it.name)));
                concerns.push(Concern::AnnotationOfNoTool);
            }
            // A load balancer's fields can conflict without any key.
            Check::Conflict => concerns.push(of_type(ServiceRole::LoadBalancer)),
            Check::Misplaced | Check::Invalid | Check::CreateOnly | Check::Deprecated => {}
        }
        concerns
    }

    /// The rule's roles play no part: one for LoadBalancers also binds other types that a provider serves.
    fn of_max_exposure(&self) -> Vec<Concern> {
        let mut concerns = vec![
            Concern::OtherKind,
            of_type(ServiceRole::LoadBalancer),
            Concern::Has("spec.externalIPs".into()),
            // A load balancer may still run for a Service of another type.
            Concern::Has("metadata.finalizers".into()),
        ];
        concerns.extend(self.network.site.node_ports.map(|_| of_type(ServiceRole::NodePort)));
        let of_services = self.providers.tables().filter(|table| table.scope != Scope::Ingress);
        for claim in of_services.flat_map(|table| table.serves) {
            let needs = |key: &&Key| claim.condition.when.iter().any(|test| test.input.reads_key(key.name));
            match catalog::keys().find(needs) {
                Some(needed) => concerns.extend(with_other_spellings(Field::Annotations, needed.name)),
                None => concerns.extend(claim.roles.iter().copied().map(of_type)),
            }
        }
        concerns
    }

    /// A finding needs both a role that holds and a verb that objects, so the concerns of either will do.
    fn of_rule(&self, rule: &Rule) -> Vec<Concern> {
        let types = |roles: &[ServiceRole]| {
            let included = roles.iter().filter(|it| !rule.except_roles.contains(&RoleRef::BuiltIn(**it)));
            included.copied().map(of_type).collect::<Vec<_>>()
        };
        let mut of_roles = if rule.roles.is_none() { types(&ServiceRole::ALL) } else { Vec::new() };
        for role in rule.roles.iter().flatten() {
            if let RoleRef::BuiltIn(role) = role {
                of_roles.extend(types(&[*role]));
            }
        }
        let named = || self.named(rule.roles.iter().flatten());
        for role in named().filter(|role| can_be_a_service(role)) {
            let own_types = role.types.as_deref().unwrap_or(&ServiceRole::ALL);
            let of_fields = of_conditions(role).filter(|_| own_types.contains(&ServiceRole::ClusterIP));
            of_roles.extend(of_fields.unwrap_or_else(|| types(own_types)));
        }
        let is_for_load_balancers = of_roles.iter().all(|it| *it == of_type(ServiceRole::LoadBalancer));
        let mut concerns = of_all_verbs(rule).filter(|_| !is_for_load_balancers).unwrap_or(of_roles);
        concerns.extend(named().any(|role| role.kinds.is_some()).then_some(Concern::OtherKind));
        concerns
    }
}

/// Whether a check other than `unknown` can object to an annotation by this entry.
fn can_be_wrong(entry: &Entry) -> bool {
    !(entry.anywhere && entry.conflicts.is_empty() && entry.ports.is_empty())
        || entry.value.is_some()
        || entry.shape.is_some()
        || entry.successor.is_some()
        || [entry.add, entry.change, entry.remove].iter().any(|effect| effect.is_create_only())
}

fn can_be_a_service(role: &Role) -> bool {
    role.kinds.as_ref().is_none_or(|kinds| kinds.iter().any(|kind| glob::matches(kind, "Service")))
}

/// A Service that holds the role has one of these. None if that cannot be told cheaply.
fn of_conditions(role: &Role) -> Option<Vec<Concern>> {
    let by_place = role.conditions.iter().find_map(|condition| match condition {
        RoleCondition::Namespaces(names) if names.iter().all(Pattern::is_exact) => {
            Some(names.iter().map(|name| Concern::Namespace(name.as_str().into())).collect())
        }
        RoleCondition::Owners(_) => Some(vec![Concern::Has("metadata.ownerReferences".into())]),
        _ => None,
    });
    by_place.or_else(|| {
        let (field, selector) = role.own_selectors().find(|(_, it)| !it.selects(&|_| None))?;
        Some(selector.keys().map(|it| key(field, it)).collect())
    })
}

/// None if a Service can break the rule by what it lacks, or just by being there.
fn of_all_verbs(rule: &Rule) -> Option<Vec<Concern>> {
    let of_keys = rule.all_verbs().map(|(field, verbs)| of_verbs(field, verbs));
    let all: Option<Vec<_>> = of_keys.chain(rule.spec.as_deref().map(of_spec)).collect();
    all.filter(|_| !rule.forbid).map(|all| all.concat())
}

fn of_verbs(field: Field, verbs: &Verbs) -> Option<Vec<Concern>> {
    // No `..`, so that a new verb does not compile until it has its place here.
    let Verbs {
        set,
        default,
        require,
        pairs,
        strip,
        deny,
        immutable,
        values,
        rename,
        unique,
        allow,
        scope,
        unlisted: _,
    } = verbs;
    let adds_items = pairs.iter().any(|(_, pairs)| pairs.written().next().is_some());
    if !(set.is_empty() && default.is_empty() && require.is_empty()) || adds_items {
        return None;
    }
    let patterns = (strip.iter().chain(deny).chain(immutable).chain(scope.iter().flatten()))
        .chain(values.iter().map(|(pattern, _)| pattern))
        .chain(rename.iter().map(|(old, _)| old));
    let names = pairs.iter().map(|(name, _)| name).chain(unique);
    let named = patterns.map(Pattern::text).chain(names);
    let mut concerns: Vec<_> = named.flat_map(|pattern| with_other_spellings(field, pattern)).collect();
    if allow.is_some() && scope.is_none() {
        concerns.push(if field == Field::Annotations {
            Concern::AnnotationOfNoTool
        } else {
            key(field, "*")
        });
    }
    Some(concerns)
}

fn of_spec(verbs: &SpecVerbs) -> Option<Vec<Concern>> {
    use SpecKey::*;
    let of_field = |field: SpecKey| match field {
        // An absent one has a default.
        Type | InternalTrafficPolicy => None,
        AllocateLoadBalancerNodePorts => {
            Some(vec![of_type(ServiceRole::LoadBalancer), Concern::Has(format!("spec.{}", field.name()))])
        }
        IngressClassName | GatewayClassName => Some(Vec::new()),
        ExternalIps
        | LoadBalancerIp
        | LoadBalancerClass
        | LoadBalancerSourceRanges
        | ExternalTrafficPolicy
        | ExternalName
        | Ports => Some(vec![Concern::Has(format!("spec.{}", field.name()))]),
    };
    let all: Option<Vec<_>> = verbs.keys().into_iter().map(of_field).collect();
    all.filter(|_| verbs.require.is_empty()).map(|all| all.concat())
}

fn of_type(role: ServiceRole) -> Concern {
    Concern::Type(if role == ServiceRole::Headless { "ClusterIP" } else { role.name() })
}

fn key(field: Field, pattern: &str) -> Concern {
    Concern::Key(field, pattern.into())
}

/// Most verbs reach both spellings of an annotation.
fn with_other_spellings(field: Field, pattern: &str) -> Vec<Concern> {
    let matching =
        catalog::keys().filter(|it| field == Field::Annotations && glob::matches(pattern, it.name));
    let others = matching.filter_map(|it| Some(like(field, it.spellings?.other(it.name))));
    others.chain([key(field, pattern)]).collect()
}

/// Every key with the prefix of this one from the catalog, so that a thousand keys make a short list.
fn like(field: Field, name: &str) -> Concern {
    let pattern = name.split_once('/').map_or(name.to_owned(), |(prefix, _)| format!("{prefix}/*"));
    // A `{placeholder}` stands for any text.
    let literals: Vec<_> = pattern.split(['{', '}']).step_by(2).collect();
    key(field, &literals.join("*"))
}
