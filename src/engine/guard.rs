//! What holds the policy back on an update: old findings, locked keys, and a load balancer's privacy.

use std::cell::OnceCell;

use service_annotations_catalog::{self as catalog, Effect, Key, ServiceRole, is_load_balancer_key};

use super::finding::{Edit, Finding, Findings, Identity, Problem, Source};
use super::plan::{Applied, Plan, Verb};
use super::{Case, checks, edits, rules};
use crate::entries::{Field, Metadata};
use crate::object::{Finalizers, Object};
use crate::settings::{Existing, Rule};
use crate::sort::sort;
use crate::text::Text;

/// Why the policy may not itself edit a key.
#[derive(Clone, Copy, Debug)]
pub enum Lock<'a> {
    Immutable(&'a Rule<'a>),
    CreateOnly(&'static catalog::Entry, Effect),
    Cleanup,
}

/// Why a finding was not dealt with as its action says.
#[derive(Clone, Copy, Debug)]
pub enum Remark<'a> {
    None,
    Old,
    Locked(Lock<'a>),
    /// Like `Locked(Cleanup)`, when the request has itself edited such a key.
    CleanupEdited,
    Private,
}

pub struct Guard<'g, 'a> {
    pub(super) case: &'g Case<'a>,
    pub plan: &'g Plan<'a>,
    /// The stored Service is a LoadBalancer, or has a load balancer's finalizer.
    pub is_live: bool,
    /// The rules whose `immutable` binds this update.
    pub pinning: Vec<Applied<'a>>,
    /// On a live Service of another type, the request edits a key that the cleanup needs.
    edits_cleanup_keys: bool,
    /// Sorted.
    old: OnceCell<Vec<Identity<'a>>>,
}

/// Everything that the rules and checks find in one state of an object.
pub(super) fn findings<'m, 'a>(
    case: &'m Case<'a>,
    plan: &Plan<'a>,
    metadata: &Metadata<'a>,
) -> Findings<'m, 'a> {
    let mut found = Findings::new(&case.meter);
    case.meter.pay(plan.rules.len(), 1_000);
    for field in Field::ALL {
        rules::find(case, plan, field, &metadata[field], &mut found);
    }
    checks::find(case, plan, metadata, &mut found);
    found
}

impl<'g, 'a> Guard<'g, 'a> {
    pub(super) fn new(case: &'g Case<'a>, plan: &'g Plan<'a>) -> Self {
        let request = case.request;
        let mut guard = Self {
            case,
            plan,
            is_live: false,
            pinning: Vec::new(),
            edits_cleanup_keys: false,
            old: OnceCell::new(),
        };
        let Some(stored) = &request.stored else { return guard };
        let stored_role = request.stored_role();
        guard.is_live = stored_role == Some(ServiceRole::LoadBalancer)
            || (stored_role.is_some() && stored.finalizers == Finalizers::OfLoadBalancer);
        guard.pinning = pinning(case, plan, stored);
        guard.edits_cleanup_keys = guard.awaits_cleanup() && {
            let (old, new) = (&stored.metadata().annotations, &request.object.metadata().annotations);
            old.differences(new).any(|it| {
                is_load_balancer_key(it.key, it.known)
                    && !it.known.is_some_and(|known| known.of_controller)
                    && edits::edit(Field::Annotations, &it, old, new).is_some()
            })
        };
        guard
    }

    pub fn is_load_balancer(&self) -> bool {
        self.plan.role == Some(ServiceRole::LoadBalancer)
    }

    pub fn is_being_deleted(&self) -> bool {
        self.case.request.stored.as_ref().is_some_and(|stored| stored.is_being_deleted)
    }

    fn awaits_cleanup(&self) -> bool {
        self.is_live && !self.is_load_balancer()
    }

    fn cleanup_needs(&self, field: Field, key: &str) -> bool {
        self.awaits_cleanup() && field == Field::Annotations && is_load_balancer_key(key, catalog::find(key))
    }

    pub fn pinning_rules(
        &self,
        field: Field,
        key: &str,
        known: Option<&Key>,
    ) -> impl Iterator<Item = Applied<'a>> {
        let meter = &self.case.meter;
        let pins = move |by: &Applied| {
            by.rule.verbs(field).is_some_and(|verbs| verbs.pins(field, key, known, meter))
        };
        self.pinning.iter().copied().take_while(|_| meter.pay(1, 50)).filter(pins)
    }

    /// What forbids the policy to write the key, or to remove it.
    pub fn lock(&self, field: Field, key: &str, removing: bool) -> Option<Lock<'a>> {
        let stored = &self.case.request.stored.as_ref()?.metadata()[field];
        self.case.meter.pay(1, 8_000);
        let known = catalog::find(key);
        if let Some(by) = self.pinning_rules(field, key, known).find(|by| by.rule.is_enforced()) {
            return Some(Lock::Immutable(by.rule));
        }
        if self.cleanup_needs(field, key) {
            return Some(Lock::Cleanup);
        }
        let known = known.filter(|_| self.is_live && field == Field::Annotations)?;
        let edit = Edit::between(stored.effective(field, key).is_some(), !removing)?;
        let effects = known.entries.iter().filter_map(|entry| Some((entry, edit.effect(entry)?)));
        let locks = effects.filter(|(entry, effect)| match effect {
            // Once a key that replaces the load balancer is gone, the author cannot safely add it again.
            Effect::Ignored => entry.is_of(self.case.settings.providers()) || entry.change.is_harmful(),
            _ => effect.is_harmful(),
        });
        locks
            .min_by_key(|(_, effect)| !effect.is_harmful())
            .map(|(entry, effect)| Lock::CreateOnly(entry, effect))
    }

    /// Whether removing the key could open a LoadBalancer up.
    pub fn would_expose(&self, field: Field, key: &str, metadata: &Metadata) -> bool {
        self.is_load_balancer()
            && field.catalog(key).is_some_and(|known| known.private)
            && field
                .other_spelling(key)
                .is_none_or(|other| metadata[field].get(other) != metadata[field].get(key))
    }

    /// What stands in the way of a finding's repair.
    pub fn obstacle(&self, finding: &Finding, metadata: &Metadata) -> Option<Remark<'a>> {
        let removing = finding.problem.repair()?.is_none();
        if removing && self.would_expose(finding.field, &finding.key, metadata) {
            return Some(Remark::Private);
        }
        self.lock(finding.field, &finding.key, removing).map(Remark::Locked)
    }

    /// Whether the request has given up the tolerance for a key that the cleanup needs.
    pub fn has_forfeited(&self, finding: &Finding) -> bool {
        self.edits_cleanup_keys
            && finding.problem.wants_removal()
            && self.cleanup_needs(finding.field, &finding.key)
    }

    /// Why a finding is only a warning, if it is.
    pub fn tolerance(&self, finding: &Finding<'a>, metadata: &Metadata<'a>) -> Option<Remark<'a>> {
        let Finding { field, key, problem, .. } = finding;
        if problem.wants_removal() && self.cleanup_needs(*field, key) {
            return (!self.edits_cleanup_keys).then_some(Remark::Locked(Lock::Cleanup));
        }
        if !self.is_old(finding, metadata) {
            return None;
        }
        let own_setting = if let Source::Rule(by) = finding.source { by.rule.existing } else { None };
        if self.is_being_deleted() || own_setting.unwrap_or(self.case.settings.existing) == Existing::Tolerate
        {
            return Some(Remark::Old);
        }
        // Where the policy would have written, the stored value stands, with all that is wrong with it.
        let removing = match problem.repair() {
            Some(value) => value.is_none(),
            None => matches!(self.plan.decision(*field, key, &self.case.meter)?.verb, Verb::Strip),
        };
        self.lock(*field, key, removing).map(Remark::Locked)
    }

    pub fn is_old(&self, finding: &Finding<'a>, metadata: &Metadata<'a>) -> bool {
        let Case { request, meter, .. } = self.case;
        let Some(stored) = &request.stored else { return false };
        let is_of_the_edit = matches!(finding.problem, Problem::Immutable(_) | Problem::CreateOnly(..));
        if is_of_the_edit || (request.stored_role() != self.plan.role && !stored.is_being_deleted) {
            return false;
        }
        let old = self.old.get_or_init(|| {
            let plan = Plan::new(self.case, stored, request.stored_role());
            let found = findings(self.case, &plan, stored.metadata()).finish();
            let mut old = found.iter().map(|it| it.identity(stored.metadata())).collect();
            sort(&mut old, Identity::cmp);
            old
        });
        // A bad value that the controller did read is no worse once another spelling hides it.
        let mut identity = finding.identity(metadata);
        meter.pay(1, 6_000 + finding.value.as_deref().map_or(0, str::len) * 4)
            && (old.binary_search(&identity).is_ok()
                || (!std::mem::replace(&mut identity.is_read, true) && old.binary_search(&identity).is_ok()))
    }

    /// Whether a rule has something to say about one of the policy's own keys. The rule then wins.
    pub fn rules_govern(&self, own_key: &Text) -> bool {
        let (field, meter) = (Field::Annotations, &self.case.meter);
        self.pinning_rules(field, own_key, None).any(|by| by.rule.is_enforced())
            || self.plan.enforced(field).any(|(_, verbs)| {
                verbs.wants(own_key, meter)
                    || verbs.strips(own_key, None, meter)
                    || verbs.denies(own_key, None, meter)
                    || verbs.constraints(field, own_key, None, meter).next().is_some()
            })
    }
}

/// `immutable` binds where its rule applied to the stored object, unless the new built-in role
/// takes the Service out of it. Dropping a label in the same request does not.
fn pinning<'a>(case: &Case<'a>, plan: &Plan<'a>, stored: &'a Object<'a>) -> Vec<Applied<'a>> {
    let pins = |rule: &Rule| {
        Field::ALL.iter().any(|field| rule.verbs(*field).is_some_and(|it| !it.immutable.is_empty()))
    };
    if !case.settings.rules.iter().any(pins) {
        return Vec::new();
    }
    let stored_role = case.request.stored_role();
    let retyped = (stored_role != plan.role).then(|| Plan::new(case, stored, plan.role));
    let still_applies =
        |index| retyped.as_ref().is_none_or(|retyped| retyped.has_rule(index) || plan.has_rule(index));
    let mut rules = Plan::new(case, stored, stored_role).rules;
    rules.retain(|by| pins(by.rule) && still_applies(by.index));
    rules
}
