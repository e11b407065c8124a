//! The settings as the engine uses them.

use std::collections::BTreeMap;

use service_annotations_catalog::{Providers, Site};
use smol_str::SmolStr;

use super::approval::{Approval, ApprovalIndex};
use super::enums::{Action, Check, Checks, Existing, MaxExposure};
use super::network::Network;
use super::parse::Path;
use super::raw::{self, Exempt};
use super::role::Role;
use super::rule::Rule;
use crate::keys::{ByField, Field};

const MAX_RULES: usize = 1000;
const MAX_ROLES: usize = 1000;

/// The policy's settings. The default has no rules, and only warns.
#[derive(Debug)]
pub struct Settings {
    /// Sorted by name.
    pub(crate) roles: Vec<Role>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) providers: Providers,
    pub(crate) network: Network,
    pub(crate) approvals: Vec<Approval>,
    pub(super) approval_index: ApprovalIndex,
    pub(crate) checks: Checks,
    pub(crate) max_action: Action,
    pub(crate) existing: Existing,
    pub(crate) exempt: Exempt,
    pub(crate) track_as: Option<SmolStr>,
    /// For each of an object's own keys, the places of the roles that select on it.
    selected_keys: ByField<BTreeMap<SmolStr, Vec<usize>>>,
}

impl Default for Settings {
    fn default() -> Self {
        Path::collect(raw::LAYOUT, |at| Self::resolve(raw::Settings::default(), at)).0
    }
}

impl Settings {
    /// Reports what keeps the settings from being applied at all.
    pub(super) fn resolve(mut written: raw::Settings, at: &Path) -> Self {
        let (at_roles, at_rules) = (at.key("roles"), at.key("rules"));
        if written.roles.len() > MAX_ROLES {
            at_roles.report(format_args!("has more than {MAX_ROLES} roles"));
            written = raw::Settings::default();
        } else if written.rules.len() > MAX_RULES {
            at_rules.report(format_args!("has more than {MAX_RULES} rules"));
            written = raw::Settings::default();
        }
        let role = |(name, role): (SmolStr, Box<_>)| Role::resolve(name.clone(), *role, &at_roles.key(&name));
        let roles: Vec<_> = written.roles.into_iter().map(role).collect();
        let rule =
            |(index, rule): (usize, Box<_>)| Rule::resolve(index, *rule, &roles, &at_rules.index(index));
        let listed =
            |names: Vec<raw::ProviderName>| names.iter().fold(Providers::default(), |all, it| all | it.0);
        let mut selected_keys = ByField::<BTreeMap<_, Vec<_>>>::default();
        for (index, role) in roles.iter().enumerate() {
            for (field, key) in role.selected_keys() {
                selected_keys[field].entry(key.into()).or_default().push(index);
            }
        }
        let providers = written.providers.map_or(Providers::ALL, listed);
        let approvals: Vec<_> = written.approvals.into_iter().map(Approval).collect();
        Self {
            selected_keys,
            rules: written.rules.into_iter().enumerate().map(rule).collect(),
            roles,
            providers,
            network: Network::resolve(written.network, providers, &at.key("network")),
            approval_index: ApprovalIndex::of(&approvals),
            approvals,
            checks: written.checks,
            max_action: written.max_action,
            existing: written.existing,
            exempt: written.exempt,
            track_as: written.track_as,
        }
    }

    /// What `network` declares.
    pub fn site(&self) -> &Site {
        &self.network.site
    }

    /// The items of `approvals`, in order.
    pub fn approvals(&self) -> &[Approval] {
        &self.approvals
    }

    /// The roles that select on this annotation or label of the object itself.
    pub(crate) fn roles_selecting_on(&self, field: Field, key: &str) -> impl Iterator<Item = &Role> {
        self.selected_keys[field].get(key).into_iter().flatten().filter_map(|index| self.roles.get(*index))
    }

    /// How many keys the roles select on, counting each as often as it is named.
    pub(crate) fn selected_key_count(&self) -> usize {
        self.roles.iter().flat_map(Role::selected_keys).count()
    }

    pub(crate) fn limits_exposure(&self) -> bool {
        self.rules.iter().any(|rule| rule.max_exposure.is_some())
    }

    /// Whether anything in them does more than warn, `maxAction` apart.
    pub fn enforces_anything(&self) -> bool {
        self.track_as.is_some()
            || self.rules.iter().any(Rule::is_enforced)
            || Check::ALL.into_iter().any(|check| self.checks.action(check) > Some(Action::Warn))
    }

    /// Whether these settings could change any object.
    pub fn can_repair(&self) -> bool {
        let mut mutating = self.rules.iter().filter(|rule| rule.action == Action::Mutate);
        self.max_action == Action::Mutate
            && (self.track_as.is_some()
                || self.checks.action(Check::Misplaced) == Some(Action::Mutate)
                || mutating.any(|rule| {
                    rule.max_exposure == Some(MaxExposure::Private)
                        || rule.all_verbs().any(|(_, verbs)| verbs.can_repair())
                }))
    }
}
