//! What the catalog finds in one state of an object.

use service_annotations_catalog::{self as catalog, Key, Providers, ServiceRole, SpecField, Subject, glob};

use super::Case;
use super::finding::{Findings, Problem, Source};
use super::plan::Plan;
use crate::entries::{Entries, Entry, Field, Metadata};
use crate::meter::Meter;
use crate::object::Object;
use crate::settings::Check;

/// Kinds on which a Service's key is surely a mistake. Others, such as Gateways and custom
/// resources, often pass their annotations on to a Service.
pub const WORKLOADS: [&str; 7] = [
    "Pod",
    "apps/Deployment",
    "apps/StatefulSet",
    "apps/DaemonSet",
    "apps/ReplicaSet",
    "batch/Job",
    "batch/CronJob",
];

/// Kubernetes refuses an object whose annotations are longer in all.
const LONGEST_VALUE: usize = 256 << 10;

/// An object, for the catalog's conditions.
pub struct View<'v> {
    pub object: &'v Object<'v>,
    pub annotations: &'v Entries<'v>,
    pub meter: &'v Meter,
}

impl Subject for View<'_> {
    fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.get(key).map(|value| &**value).filter(|value| self.meter.pay(value.len(), 300))
    }

    fn has(&self, field: SpecField, test: &dyn Fn(&str) -> bool) -> bool {
        self.object.spec.as_ref().is_some_and(|spec| spec.has(field, test, self.meter))
    }
}

pub(super) fn find<'a>(
    case: &Case<'a>,
    plan: &Plan<'a>,
    metadata: &Metadata<'a>,
    found: &mut Findings<'_, 'a>,
) {
    let (listed, meter) = (case.settings.providers(), &case.meter);
    let source = |check| plan.action(check, case.settings).map(|action| Source::Check(check, action));
    let [misplaced, invalid, unknown, conflict, deprecated] =
        [Check::Misplaced, Check::Invalid, Check::Unknown, Check::Conflict, Check::Deprecated].map(source);
    let view = View { object: plan.object, annotations: &metadata.annotations, meter };

    for Entry { key, value, known, .. } in metadata.annotations.iter().take_while(|_| meter.pay(1, 2_500)) {
        let mut add = |source, problem| found.add(source, Field::Annotations, key, Some(value), problem);
        let Some(known) = known else {
            if let Some(source) = unknown
                && let Some(problem) = misspelling(key, listed, meter)
            {
                add(source, problem);
            }
            continue;
        };
        if let Some(source) = misplaced
            && let Some(entry) = misplacing_entry(known, plan.role, &plan.object.kind, listed)
            && !is_wanted(plan, key, meter)
        {
            add(source, Problem::Misplaced(entry));
        }
        if let Some(source) = invalid
            && let Some(entry) = refusing_entry(known, value, listed, meter)
        {
            add(source, Problem::Invalid(entry));
        }
        if let Some(source) = conflict {
            let acts = |entry: &&catalog::Entry| {
                !entry.conflicts.is_empty()
                    && fits(entry, plan.role, &plan.object.kind) == Some(true)
                    && !entry.provider().skips.iter().any(|test| test.holds(&view))
            };
            let conflicts = known.entries_of(listed).filter(acts).flat_map(|entry| entry.conflicts);
            conflicts.filter(|it| it.holds(&view)).for_each(|it| add(source, Problem::Conflict(it)));
        }
        if let Some(source) = deprecated
            && let Some(successor) = successor(known, listed)
        {
            add(source, Problem::Deprecated(successor));
        }
    }

    let Some(source) = unknown else { return };
    for Entry { key, value, known, .. } in metadata.labels.iter() {
        let annotation = known.filter(|known| !known.of_tool && !known.of_controller);
        if let Some(entry) =
            annotation.and_then(|known| unanimous(known, listed, &|entry| Some(!entry.label)))
        {
            found.add(source, Field::Labels, key, Some(value), Problem::AnnotationAsLabel(entry));
        }
    }
}

/// The first entry that objects, if no listed provider that has an opinion disagrees.
fn unanimous(
    known: &Key,
    listed: Providers,
    objects: &dyn Fn(&catalog::Entry) -> Option<bool>,
) -> Option<&'static catalog::Entry> {
    let mut first = None;
    for entry in known.entries_of(listed) {
        match objects(entry) {
            Some(true) => first = first.or(Some(entry)),
            Some(false) => return None,
            None => {}
        }
    }
    first
}

/// None where the catalog cannot tell.
fn fits(entry: &catalog::Entry, role: Option<ServiceRole>, kind: &str) -> Option<bool> {
    match role {
        _ if entry.anywhere => Some(true),
        Some(role) => Some(entry.roles.contains(&role)),
        None if !entry.kinds.is_empty() => {
            Some(entry.kinds.iter().any(|pattern| glob::matches(pattern, kind)))
        }
        None => (entry.belongs.is_none() && WORKLOADS.contains(&kind)).then_some(false),
    }
}

pub fn misplacing_entry(
    known: &Key,
    role: Option<ServiceRole>,
    kind: &str,
    listed: Providers,
) -> Option<&'static catalog::Entry> {
    // A controller would write its key again, and a denial would wedge it.
    let is_the_authors = !known.of_controller && !known.of_tool;
    is_the_authors.then(|| unanimous(known, listed, &|entry| fits(entry, role, kind).map(|fits| !fits)))?
}

pub fn refusing_entry(
    known: &Key,
    value: &str,
    listed: Providers,
    meter: &Meter,
) -> Option<&'static catalog::Entry> {
    let refuses =
        |entry: &catalog::Entry| entry.value.map(|it| meter.pay(value.len(), 400) && !it.accepts(value));
    (value.len() <= LONGEST_VALUE).then(|| unanimous(known, listed, &refuses))?
}

fn successor(known: &Key, listed: Providers) -> Option<&'static str> {
    unanimous(known, listed, &|entry| Some(entry.successor.is_some() && !known.of_controller))?.successor
}

fn is_wanted(plan: &Plan, key: &str, meter: &Meter) -> bool {
    let other = Field::Annotations.other_spelling(key);
    let mut enforced = plan.enforced(Field::Annotations).take_while(|_| !meter.ran_out());
    enforced.any(|(_, verbs)| verbs.wants(key, meter) || other.is_some_and(|other| verbs.wants(other, meter)))
}

fn misspelling<'a>(key: &str, listed: Providers, meter: &Meter) -> Option<Problem<'a>> {
    catalog::owner(key, listed).map(Problem::NotOwnersKey).or_else(|| {
        meter.pay(key.len().min(100), 200).then(|| catalog::near_miss(key, listed))?.map(Problem::NearMiss)
    })
}
