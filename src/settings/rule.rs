//! A rule, with its roles looked up.

use service_annotations_catalog::ServiceRole;
use smol_str::SmolStr;

use super::enums::{Action, Check, Existing, MaxExposure};
use super::parse::{Path, hint};
use super::raw;
use super::role::Role;
use super::spec::SpecVerbs;
use super::verbs::Verbs;
use crate::keys::{ByField, Field};

#[derive(Debug)]
pub struct Rule {
    /// Its place among the rules.
    pub index: usize,
    pub name: SmolStr,
    /// None for any core Service.
    pub roles: Option<Vec<RoleRef>>,
    pub except_roles: Vec<RoleRef>,
    pub action: Action,
    /// None where the top-level setting holds.
    pub existing: Option<Existing>,
    pub message: Option<SmolStr>,
    pub skip_checks: Vec<Check>,
    pub max_exposure: Option<MaxExposure>,
    pub forbid: bool,
    pub spec: Option<Box<SpecVerbs>>,
    verbs: ByField<Option<Box<Verbs>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoleRef {
    BuiltIn(ServiceRole),
    /// By its place among the named roles.
    Named(usize),
}

impl RoleRef {
    pub fn index(self) -> Option<usize> {
        if let Self::Named(index) = self { Some(index) } else { None }
    }
}

impl Rule {
    /// `roles` are sorted by name.
    pub fn resolve(index: usize, rule: raw::Rule, roles: &[Role], at: &Path) -> Self {
        Self {
            index,
            name: rule.name,
            roles: rule.roles.map(|names| look_up(&names, roles, &at.key("roles"))),
            except_roles: look_up(&rule.except_roles, roles, &at.key("exceptRoles")),
            action: rule.action,
            existing: rule.existing,
            message: rule.message,
            skip_checks: rule.skip_checks,
            max_exposure: rule.max_exposure,
            forbid: rule.forbid,
            spec: rule.spec,
            verbs: ByField { annotations: rule.annotations, labels: rule.labels },
        }
    }

    pub fn verbs(&self, field: Field) -> Option<&Verbs> {
        self.verbs[field].as_deref()
    }

    pub fn all_verbs(&self) -> impl Iterator<Item = (Field, &Verbs)> {
        Field::ALL.into_iter().filter_map(|field| Some((field, self.verbs(field)?)))
    }

    pub fn all_roles(&self) -> impl Iterator<Item = &RoleRef> {
        self.roles.iter().flatten().chain(&self.except_roles)
    }

    /// Everything in it that may hold variables.
    pub fn texts(&self) -> impl Iterator<Item = &SmolStr> {
        let of_spec = self.spec.iter().flat_map(|spec| spec.constraints()).flat_map(|(_, it)| it.all_texts());
        self.all_verbs().flat_map(|(_, verbs)| verbs.texts()).chain(of_spec)
    }

    pub fn reads_the_spec(&self) -> bool {
        self.max_exposure.is_some() || self.spec.is_some()
    }

    /// A `warn` rule has no effect on other rules or on checks.
    pub fn is_enforced(&self) -> bool {
        self.action != Action::Warn
    }
}

fn look_up(names: &[SmolStr], roles: &[Role], at: &Path) -> Vec<RoleRef> {
    let choices = || {
        let named = roles.iter().map(|role| &*role.name);
        ServiceRole::ALL.map(ServiceRole::name).into_iter().chain(named).collect()
    };
    let find = |(item, name): (usize, &SmolStr)| {
        let named = || roles.binary_search_by(|role| role.name.cmp(name)).ok().map(RoleRef::Named);
        let found = ServiceRole::named(name).map(RoleRef::BuiltIn).or_else(named);
        if found.is_none() {
            hint::unknown("role", name, &choices, &at.index(item));
        }
        found
    };
    names.iter().enumerate().filter_map(find).collect()
}
