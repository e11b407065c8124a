//! Which roles an object holds, and so which rules apply to it.

mod conditions;

use std::cell::Cell;

use service_annotations_catalog::ServiceRole;

use crate::context::{Abort, Context, Guess, Need, Pass, Result};
use crate::fallible::FallibleSearch;
use crate::keys::{Field, any_matches};
use crate::object::{Metadata, Object};
use crate::settings::{Role, RoleCondition, RoleRef, Rule, Selected};
use conditions::{Truth, all_hold, selects};

/// A rule that applies.
#[derive(Clone, Copy, Debug)]
pub struct Applied<'a> {
    pub rule: &'a Rule,
}

/// What a rule is applied for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// A rule without roles, and a role without kinds, are for Services.
    Verbs,
    /// They are for any entrance.
    MaxExposure,
}

/// One object's roles. Each is tested once, when a rule first names it.
pub struct Roles<'a> {
    pub object: &'a Object,
    pub built_in: Option<ServiceRole>,
    tested: Vec<Cell<Option<Truth>>>,
}

impl<'a> Roles<'a> {
    pub fn new(cx: Context<'_, 'a>, object: &'a Object, built_in: Option<ServiceRole>) -> Self {
        Self { object, built_in, tested: vec![Cell::new(None); cx.settings.roles.len()] }
    }

    /// The built-in role, and then the named ones that surely hold.
    pub fn names(&self, cx: Context<'_, 'a>) -> Result<Vec<&'a str>> {
        let named = cx.settings.roles.iter().zip(self.truths(cx)?);
        let named = named.filter(|(role, truth)| *truth == Truth::Yes && self.counts(role, Purpose::Verbs));
        Ok(self
            .built_in
            .map(|role| role.name())
            .into_iter()
            .chain(named.map(|(role, _)| &*role.name))
            .collect())
    }

    /// Whether another object in the same Namespace has the same roles.
    pub fn are_those_of(&self, cx: Context<'_, 'a>, other: &Self) -> Result<bool> {
        Ok(self.built_in == other.built_in && self.truths(cx)? == other.truths(cx)?)
    }

    /// The rules of one pass that apply, in order.
    pub fn rules(&self, cx: Context<'_, 'a>, pass: Pass) -> Result<Vec<Applied<'a>>> {
        let of_pass = cx.settings.rules.iter().filter(|rule| rule.is_enforced() == (pass == Pass::Enforcing));
        of_pass.filter_map(|rule| self.apply(cx, rule).transpose()).collect()
    }

    pub fn apply(&self, cx: Context<'_, 'a>, rule: &'a Rule) -> Result<Option<Applied<'a>>> {
        self.apply_for(cx, rule, Purpose::Verbs)
    }

    /// The same for the rule's `maxExposure`, and an entrance other than a Service.
    pub fn apply_to_entrance(&self, cx: Context<'_, 'a>, rule: &'a Rule) -> Result<Option<Applied<'a>>> {
        self.apply_for(cx, rule, Purpose::MaxExposure)
    }

    fn apply_for(
        &self,
        cx: Context<'_, 'a>,
        rule: &'a Rule,
        purpose: Purpose,
    ) -> Result<Option<Applied<'a>>> {
        let counts =
            |role: &&RoleRef| cx.settings.named([*role].into_iter()).any(|it| self.counts(it, purpose));
        let exceptions = || rule.except_roles.iter().filter(|role| role.index().is_none() || counts(role));
        // An exception that surely holds settles it, whatever else is not known.
        if exceptions().try_any(|role| Result::Ok(self.truth(cx, **role)? == Truth::Yes))? {
            return Ok(None);
        }
        let roles = rule.roles.as_deref().unwrap_or_default();
        let by_name = roles.iter().filter(counts).try_any(|role| self.holds(cx, **role, true))?;
        let by_default = rule.roles.is_none() && (self.built_in.is_some() || purpose == Purpose::MaxExposure);
        let by_type = self.built_in.is_some_and(|it| roles.contains(&RoleRef::BuiltIn(it)));
        let applies = (by_name || by_default || by_type)
            && !exceptions().try_any(|role| self.holds(cx, **role, false))?;
        Ok(applies.then_some(Applied { rule }))
    }

    fn counts(&self, role: &Role, purpose: Purpose) -> bool {
        purpose == Purpose::MaxExposure || role.kinds.is_some() || self.built_in.is_some()
    }

    /// The same for the object as if it were a LoadBalancer. What it is excepted from as it is, it stays excepted from.
    pub fn apply_as_load_balancer(&self, cx: Context<'_, 'a>, rule: &'a Rule) -> Result<Option<Applied<'a>>> {
        if rule.except_roles.iter().try_any(|role| self.holds(cx, **role, false))? {
            return Ok(None);
        }
        Self::new(cx, self.object, Some(ServiceRole::LoadBalancer)).apply(cx, rule)
    }

    /// `adds_rule` says whether holding the role makes the rule in question apply.
    fn holds(&self, cx: Context<'_, 'a>, role: RoleRef, adds_rule: bool) -> Result<bool> {
        match (self.truth(cx, role)?, role.index(), cx.guess) {
            (Truth::Unsettled, Some(index), Guess::Roles(guesses)) => {
                let guess = guesses.iter().find(|(guessed, _)| *guessed == index);
                guess.map(|(_, holds)| *holds).ok_or(Abort::NeedsClusterData(Need::Role(index)))
            }
            (Truth::Unsettled, _, Guess::FewestRules) => Ok(!adds_rule),
            (Truth::Unsettled, _, Guess::MostRules) => Ok(adds_rule),
            (truth, ..) => Ok(truth == Truth::Yes),
        }
    }

    fn truths(&self, cx: Context<'_, 'a>) -> Result<Vec<Truth>> {
        (0..self.tested.len()).map(|index| self.truth(cx, RoleRef::Named(index))).collect()
    }

    fn truth(&self, cx: Context<'_, 'a>, role: RoleRef) -> Result<Truth> {
        let named = role.index().and_then(|index| cx.settings.roles.get(index).zip(self.tested.get(index)));
        let Some((role, tested)) = named else {
            return Ok(Truth::from(self.built_in.map(RoleRef::BuiltIn) == Some(role)));
        };
        let truth = match tested.get() {
            Some(truth) => truth,
            None if self.is_for(cx, role)? => all_hold(cx, self.object, role.conditions.iter())?,
            None => Truth::No,
        };
        tested.set(Some(truth));
        Ok(truth)
    }

    /// A role that the object could gain or lose with these annotations and labels.
    pub fn changed_by(&self, cx: Context<'_, 'a>, other: &Metadata) -> Result<Option<&'a Role>> {
        cx.settings.roles.iter().try_first(|role| {
            let is_selected =
                |metadata: &Metadata| role.own_selectors().all(|(field, it)| selects(it, &metadata[field]));

            let others = role.conditions.iter().filter(|it| {
                !matches!(it, RoleCondition::Selects(Selected::Own(_) | Selected::Namespace, _))
            });
            Ok(is_selected(&self.object.metadata) != is_selected(other)
                && self.is_for(cx, role)?
                && all_hold(cx, self.object, others)? != Truth::No)
        })
    }

    /// Whether a role that an object of this kind and built-in role can hold looks at the key.
    pub fn could_select_on(&self, cx: Context<'_, 'a>, field: Field, key: &str) -> Result<bool> {
        cx.settings.roles_selecting_on(field, key).try_any(|role| self.is_for(cx, role))
    }

    /// Whether an object of this kind and built-in role can hold the role.
    fn is_for(&self, cx: Context<'_, 'a>, role: &Role) -> Result<bool> {
        let has_type = |built_in| role.types.as_ref().is_none_or(|types| types.contains(&built_in));
        Ok(self.built_in.map_or(!role.needs_a_service(), has_type)
            && match &role.kinds {
                Some(kinds) => any_matches(kinds, &self.object.kind, cx.budget)?,
                None => {
                    self.built_in.is_some()
                        || (self.object.entrance.is_some() && cx.settings.limits_exposure())
                }
            })
    }
}
