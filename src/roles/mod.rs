//! Which roles an object holds, and so which rules apply to it.

mod details;

use std::cell::Cell;

use service_annotations_catalog::ServiceRole;

use crate::budget::Work;
use crate::context::{Context, Pass, Result};
use crate::fallible::FallibleSearch;
use crate::keys::{Field, any_matches};
use crate::object::{Metadata, Object};
use crate::settings::{Condition, Role, RoleRef, Rule, Selected};
use details::Details;

/// A rule that applies.
#[derive(Clone, Copy, Debug)]
pub struct Applied<'a> {
    pub rule: &'a Rule<'a>,
    /// The named role through which it applies.
    pub via: Option<&'a Role<'a>>,
}

/// One object's roles. Each is tested once, when a rule first names it.
pub struct Roles<'a> {
    pub object: &'a Object<'a>,
    pub built_in: Option<ServiceRole>,
    held: Vec<Cell<Option<bool>>>,
    details: Details<'a>,
}

impl<'a> Roles<'a> {
    pub fn new(cx: Context<'_, 'a>, object: &'a Object<'a>, built_in: Option<ServiceRole>) -> Self {
        Self {
            object,
            built_in,
            held: vec![Cell::new(None); cx.settings.roles.len()],
            details: Details::new(object),
        }
    }

    /// The built-in role, and then the named ones.
    pub fn names(&self, cx: Context<'_, 'a>) -> Result<Vec<&'a str>> {
        let mut names: Vec<_> = self.built_in.map(ServiceRole::name).into_iter().collect();
        for (index, role) in cx.settings.roles.iter().enumerate() {
            if self.holds(cx, RoleRef::Named(index))? {
                names.push(&role.name);
            }
        }
        Ok(names)
    }

    /// The rules of one pass that apply, in order.
    pub fn rules(&self, cx: Context<'_, 'a>, pass: Pass) -> Result<Vec<Applied<'a>>> {
        let of_pass = cx.settings.rules.iter().filter(|rule| rule.is_enforced() == (pass == Pass::Enforcing));
        of_pass.filter_map(|rule| self.apply(cx, rule).transpose()).collect()
    }

    pub fn apply(&self, cx: Context<'_, 'a>, rule: &'a Rule<'a>) -> Result<Option<Applied<'a>>> {
        let roles = rule.roles.as_deref().unwrap_or_default();
        let named = roles.iter().filter_map(|role| match role {
            RoleRef::Named(index) => Some(*index),
            RoleRef::BuiltIn(_) => None,
        });
        let via = named.try_first(|index| self.holds(cx, RoleRef::Named(*index)))?;
        let by_type =
            self.built_in.is_some_and(|it| rule.roles.is_none() || roles.contains(&RoleRef::BuiltIn(it)));
        let applies =
            (via.is_some() || by_type) && !rule.except_roles.iter().try_any(|role| self.holds(cx, **role))?;
        Ok(applies.then(|| Applied { rule, via: via.and_then(|index| cx.settings.roles.get(index)) }))
    }

    fn holds(&self, cx: Context<'_, 'a>, role: RoleRef) -> Result<bool> {
        let index = match role {
            RoleRef::BuiltIn(role) => return Ok(self.built_in == Some(role)),
            RoleRef::Named(index) => index,
        };
        let Some((role, held)) = cx.settings.roles.get(index).zip(self.held.get(index)) else {
            return Ok(false);
        };
        if held.get().is_none() {
            held.set(Some(
                self.is_for(cx, role)? && role.conditions.iter().try_all(|it| self.meets(cx, it))?,
            ));
        }
        Ok(held.get() == Some(true))
    }

    /// A role that the object would gain or lose with these annotations and labels.
    pub fn changed_by(&self, cx: Context<'_, 'a>, other: &Metadata<'a>) -> Result<Option<&'a Role<'a>>> {
        cx.settings.roles.iter().try_first(|role| {
            let is_selected = |metadata: &Metadata| {
                role.own_selectors()
                    .all(|(field, it)| it.selects(&|key| metadata[field].get(key).map(|value| &**value)))
            };
            cx.budget.pay(Work::Visits(role.selected_keys().count()))?;
            let others =
                role.conditions.iter().filter(|it| !matches!(it, Condition::Selects(Selected::Own(_), _)));
            Ok(is_selected(self.object.metadata()) != is_selected(other)
                && self.is_for(cx, role)?
                && others.try_all(|it| self.meets(cx, it))?)
        })
    }

    /// Whether a role that an object of this kind and built-in role can hold looks at the key.
    pub fn could_select_on(&self, cx: Context<'_, 'a>, field: Field, key: &str) -> Result<bool> {
        Ok(any_selects_on(cx, field, key)?
            && cx
                .settings
                .roles
                .iter()
                .try_any(|role| Result::Ok(role.selects_on(field, key) && self.is_for(cx, role)?))?)
    }

    /// Whether an object of this kind and built-in role can hold the role.
    fn is_for(&self, cx: Context<'_, 'a>, role: &Role) -> Result<bool> {
        let has_type = |built_in| role.types.as_ref().is_none_or(|types| types.contains(&built_in));
        Ok(self.built_in.map_or(!role.needs_a_service(), has_type)
            && match &role.kinds {
                Some(kinds) => any_matches(kinds, &self.object.kind, cx.budget)?,
                None => self.built_in.is_some(),
            })
    }

    fn meets(&self, cx: Context<'_, 'a>, condition: &Condition) -> Result<bool> {
        let (object, budget) = (self.object, cx.budget);
        Ok(match condition {
            Condition::Namespaces(patterns) => any_matches(patterns, &cx.request.namespace, budget)?,
            Condition::Names(patterns) => any_matches(patterns, &object.name, budget)?,
            Condition::Classes(patterns) => {
                any_matches(patterns, object.spec.as_ref().map_or("", |spec| spec.class()), budget)?
            }
            Condition::Owners(patterns) => {
                self.details.owner_kinds().iter().try_any(|kind| any_matches(patterns, kind, budget))?
            }
            Condition::Ports(ports) => ports.iter().any(|port| self.details.has_port(port)),
            Condition::Selects(Selected::Own(field), selector) => {
                selector.selects(&|key| object.metadata()[*field].get(key).map(|value| &**value))
            }
            Condition::Selects(Selected::Pods, selector) => {
                let pods = self.details.pod_selector(budget)?;
                selector.selects(&|key| pods.get(key).map(|value| value.as_deref().unwrap_or_default()))
            }
        })
    }
}

/// Whether any role's selector looks at this key.
pub fn any_selects_on(cx: Context, field: Field, key: &str) -> Result<bool> {
    let mut selected = cx.settings.roles.iter().flat_map(Role::selected_keys);
    cx.budget.pay(Work::Scanning(8 * (cx.settings.roles.len() + selected.clone().count())))?;
    Ok(selected.any(|selected| selected == (field, key)))
}
