//! An object's roles, the rules that apply to it, and which of them decides a key.

use std::cell::OnceCell;

use service_annotations_catalog::{self as catalog, ServiceRole};

use super::Case;
use crate::entries::{Both, Field};
use crate::meter::Meter;
use crate::object::Object;
use crate::settings::{Action, Check, Rule, Settings, Verbs};
use crate::sort::sort;
use crate::text::Text;

/// A rule that applies.
#[derive(Clone, Copy, Debug)]
pub struct Applied<'a> {
    pub index: usize,
    pub rule: &'a Rule<'a>,
    /// The named role through which it applies.
    pub via: Option<&'a Text<'a>>,
}

#[derive(Clone, Copy)]
pub enum Verb<'a> {
    Set(&'a Text<'a>),
    Default(&'a Text<'a>),
    Strip,
}

#[derive(Clone, Copy)]
pub struct Decision<'a> {
    pub by: Applied<'a>,
    pub verb: Verb<'a>,
}

/// The enforced rules' writes, arranged for looking a key up.
#[derive(Default)]
struct Writes<'a> {
    /// Sorted by key, and then by rule.
    by_key: Vec<(&'a Text<'a>, Decision<'a>)>,
    stripping: Vec<(Applied<'a>, &'a Verbs<'a>)>,
}

pub struct Plan<'a> {
    pub object: &'a Object<'a>,
    pub role: Option<ServiceRole>,
    pub rules: Vec<Applied<'a>>,
    held: Vec<bool>,
    writes: Both<OnceCell<Writes<'a>>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(case: &Case<'a>, object: &'a Object<'a>, role: Option<ServiceRole>) -> Self {
        let Case { settings, request, meter, .. } = case;
        let held: Vec<_> =
            settings.roles.iter().map(|(_, it)| it.holds(object, role, &request.namespace, meter)).collect();
        let is_built_in = |name: &Text| role.is_some_and(|role| role.name() == &**name);
        let is_named =
            |name: &&Text| settings.roles.position(name).is_some_and(|at| held.get(at) == Some(&true));
        let applied = |(index, rule): (usize, &'a Rule<'a>)| {
            let via = rule.roles.iter().flatten().find(is_named);
            let applies = rule
                .roles
                .as_ref()
                .map_or(role.is_some(), |names| via.is_some() || names.iter().any(is_built_in))
                && !rule.except_roles.iter().any(|name| is_built_in(name) || is_named(&name));
            applies.then_some(Applied { index, rule, via })
        };
        let rules = settings.rules.iter().enumerate().filter_map(applied).collect();
        Self { object, role, rules, held, writes: Both::default() }
    }

    /// The built-in role, and then the named ones.
    pub fn roles(&self, settings: &'a Settings<'a>) -> Vec<&'a str> {
        let named =
            settings.roles.iter().zip(&self.held).filter(|(_, held)| **held).map(|((name, _), _)| &**name);
        self.role.map(ServiceRole::name).into_iter().chain(named).collect()
    }

    pub fn has_rule(&self, index: usize) -> bool {
        self.rules.binary_search_by_key(&index, |applied| applied.index).is_ok()
    }

    pub fn verbs(&self, field: Field) -> impl DoubleEndedIterator<Item = (Applied<'a>, &'a Verbs<'a>)> {
        self.rules.iter().filter_map(move |applied| Some((*applied, applied.rule.verbs(field)?)))
    }

    pub fn enforced(&self, field: Field) -> impl Iterator<Item = (Applied<'a>, &'a Verbs<'a>)> {
        self.verbs(field).filter(|(applied, _)| applied.rule.is_enforced())
    }

    /// None if the check is ignored or skipped.
    pub fn action(&self, check: Check, settings: &Settings) -> Option<Action> {
        let skips =
            |applied: &Applied| applied.rule.skip_checks.contains(&check) && applied.rule.is_enforced();
        settings.checks.action(check).filter(|_| !self.rules.iter().any(skips))
    }

    /// The last enforced rule to set or default the key, whether or not a later one strips it.
    pub fn last_write(&self, field: Field, key: &Text<'a>) -> Option<Decision<'a>> {
        let writes = &self.writes(field).by_key;
        let (last, decision) =
            writes.get(writes.partition_point(|(other, _)| *other <= key).checked_sub(1)?)?;
        (*last == key).then_some(*decision)
    }

    /// The last enforced rule to set, default or strip the key.
    pub fn decision(&self, field: Field, key: &Text<'a>, meter: &Meter) -> Option<Decision<'a>> {
        let (write, known) = (self.last_write(field, key), catalog::find(key));
        meter.pay(1, 5_000);
        let mut later = self.writes(field).stripping.iter().rev().take_while(|(applied, _)| {
            write.is_none_or(|write| write.by.index < applied.index) && meter.pay(1, 50)
        });
        let strip = later.find(|(_, verbs)| verbs.strips(key, known, meter));
        strip.map(|(by, _)| Decision { by: *by, verb: Verb::Strip }).or(write)
    }

    fn writes(&self, field: Field) -> &Writes<'a> {
        self.writes[field].get_or_init(|| {
            let mut writes = Writes::default();
            for (by, verbs) in self.enforced(field) {
                for (key, value) in verbs.default.iter() {
                    writes.by_key.push((key, Decision { by, verb: Verb::Default(value) }));
                }
                for (key, value) in verbs.set.iter() {
                    writes.by_key.push((key, Decision { by, verb: Verb::Set(value) }));
                }
                if !verbs.strip.is_empty() {
                    writes.stripping.push((by, verbs));
                }
            }
            sort(&mut writes.by_key, |(a, _), (b, _)| a.cmp(b));
            writes
        })
    }
}
