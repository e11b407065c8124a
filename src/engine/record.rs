//! The `trackAs` record: what this deployment added, so that it can follow the settings later.
//! Its value is compact JSON with sorted keys: `{"annotations":{"key":"value"},"labels":{...}}`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::finding::{Finding, Problem, Source};
use super::guard::{Guard, Remark};
use super::plan::Verb;
use super::settle::{Settled, settle};
use crate::OWN_PREFIX;
use crate::entries::{Entries, Entry, Field, Metadata};
use crate::json::Members;
use crate::meter::Meter;
use crate::pattern::is_own;
use crate::settings::Action;
use crate::text::Text;

/// What comes between the policy's prefix and the `trackAs` name.
pub const RECORD_NAME: &str = "added.";

/// When the moves together would cause a denial, this many are tried alone. Each try judges the object again.
const MAX_SINGLE_MOVES: usize = 16;

fn record_key<'a>(guard: &Guard) -> Option<Text<'a>> {
    let name = guard.case.settings.track_as.as_ref().filter(|_| !guard.is_being_deleted())?;
    Some(Text::owned(&[OWN_PREFIX, RECORD_NAME, name].concat())).filter(|key| !guard.rules_govern(key))
}

/// An unreadable record is empty.
fn read<'a>(json: Option<&'a Text<'a>>, meter: &Meter) -> Metadata<'a> {
    #[derive(Default, Deserialize)]
    #[serde(default, bound(deserialize = "'de: 'a"))]
    struct Record<'a> {
        annotations: Members<'a, Option<Text<'a>>>,
        labels: Members<'a, Option<Text<'a>>>,
    }

    let json = json.filter(|json| json.starts_with('{') && meter.pay(json.len(), 2_000));
    let record: Record = json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
    Metadata { annotations: Entries::new(record.annotations), labels: Entries::new(record.labels) }
}

fn write<'a>(record: &Metadata) -> Option<Text<'a>> {
    #[derive(Serialize)]
    struct Record<'r> {
        #[serde(skip_serializing_if = "Entries::is_empty")]
        annotations: &'r Entries<'r>,
        #[serde(skip_serializing_if = "Entries::is_empty")]
        labels: &'r Entries<'r>,
    }

    let json = serde_json::to_string(&Record { annotations: &record.annotations, labels: &record.labels });
    json.ok().filter(|json| json != "{}").map(|json| Text::owned(&json))
}

/// The stored record, less the keys that someone has changed since.
fn stored_record<'a>(guard: &Guard<'_, 'a>, record_key: &str) -> Vec<(Field, Text<'a>, Text<'a>)> {
    let Some(stored) = &guard.case.request.stored else { return Vec::new() };
    let record = read(stored.metadata().annotations.get(record_key), &guard.case.meter);
    let entries =
        Field::ALL.into_iter().flat_map(|field| record[field].iter().map(move |entry| (field, entry)));
    entries
        .filter(|(field, Entry { key, value, .. })| stored.metadata()[*field].get(key) == Some(value))
        .map(|(field, entry)| (field, entry.key.clone(), entry.value.clone()))
        .collect()
}

/// A recorded key that the rules would now write differently, or not at all.
struct Move<'a> {
    field: Field,
    key: Text<'a>,
    from: Text<'a>,
    to: Option<Text<'a>>,
    /// The other spelling, which a `set` overwrites too.
    with: Option<&'static str>,
}

/// Changes or removes what the policy added, as far as that causes no denial.
pub(super) fn follow<'a>(guard: &Guard<'_, 'a>, mut settled: Settled<'a>) -> Settled<'a> {
    let moves = record_key(guard).map(|key| moves(guard, &key)).unwrap_or_default();
    // Each success leaves fewer moves pending, and may clear the way for one that failed.
    for _ in 0..=MAX_SINGLE_MOVES {
        let is_pending = |it: &&Move| {
            settled.metadata[it.field].get(&it.key) == Some(&it.from)
                && (it.to.is_some() || !guard.would_expose(it.field, &it.key, &settled.metadata))
        };
        let all: Vec<_> = moves.iter().filter(is_pending).collect();
        let singles = moves.iter().take(MAX_SINGLE_MOVES).filter(|it| all.len() > 1 && is_pending(it));
        let mut groups = singles.map(|it| vec![it]);
        let next = attempt(guard, &settled, &all)
            .or_else(|| groups.find_map(|group| attempt(guard, &settled, &group)));
        let Some(mut next) = next else { break };
        for field in Field::ALL {
            settled.reasons[field].extend(std::mem::take(&mut next.reasons[field]));
        }
        settled = Settled { reasons: settled.reasons, ..next };
    }
    settled
}

fn moves<'a>(guard: &Guard<'_, 'a>, record_key: &str) -> Vec<Move<'a>> {
    let (case, meter) = (guard.case, &guard.case.meter);
    let Some(stored) = &case.request.stored else { return Vec::new() };
    let is_others_record = |key: &str| {
        key != record_key && key.strip_prefix(OWN_PREFIX).is_some_and(|name| name.starts_with(RECORD_NAME))
    };
    let others = stored.metadata().annotations.iter().filter(|entry| is_others_record(entry.key));
    let others: Vec<_> = others.map(|entry| read(Some(entry.value), meter)).collect();

    let as_move = |(field, key, from): (Field, Text<'a>, Text<'a>)| {
        let other = field.other_spelling(&key);
        let has_other = other.is_some_and(|other| stored.metadata()[field].get(other).is_some());
        let (to, with) = match guard.plan.decision(field, &key, meter) {
            Some(decision) if decision.by.rule.action != Action::Mutate => return None,
            Some(decision) => match decision.verb {
                Verb::Set(value) => (Some(value), other),
                Verb::Default(value) => (Some(value).filter(|value| !has_other || from == **value), None),
                Verb::Strip => (None, None),
            },
            None => (None, None),
        };
        let to = to.map(|value| value.in_namespace(&case.request.namespace));
        let is_free = to.as_ref() != Some(&from)
            && !is_own(&key)
            && guard.lock(field, &key, to.is_none()).is_none()
            && [&*key].into_iter().chain(with).all(|key| !case.settings.selects_on(field, key, meter))
            && meter.pay(others.len(), 500)
            && others.iter().all(|record| record[field].get(&key).is_none());
        is_free.then_some(Move { field, key, from, to, with })
    };
    stored_record(guard, record_key)
        .into_iter()
        .take_while(|_| !meter.ran_out())
        .filter_map(as_move)
        .collect()
}

/// The object with these moves made, if it is admitted and they hold.
fn attempt<'a>(guard: &Guard<'_, 'a>, settled: &Settled<'a>, moves: &[&Move<'a>]) -> Option<Settled<'a>> {
    let meter = &guard.case.meter;
    if moves.is_empty()
        || !meter.pay(settled.metadata.annotations.slots() + settled.metadata.labels.slots(), 200)
    {
        return None;
    }
    let mut moved = Settled::of(settled.metadata.clone());
    for Move { field, key, from, to, with } in moves {
        // Two spellings may each be removable, but not both.
        if to.is_none() && guard.would_expose(*field, key, &moved.metadata) {
            continue;
        }
        let other = with.filter(|other| moved.metadata[*field].get(other) == Some(from));
        for key in [key.clone()].into_iter().chain(other.map(Text::from)) {
            let reason = Finding::new(Source::Record, *field, key, Some(from), Problem::Follow(to.clone()));
            moved.write(to.clone(), reason, Remark::None, meter);
        }
    }
    let mut result = settle(guard, Cow::Owned(moved.metadata.into_owned()));
    for field in Field::ALL {
        moved.reasons[field].extend(std::mem::take(&mut result.reasons[field]));
    }
    let has_moved = |it: &&Move| result.metadata[it.field].get(&it.key) != Some(&it.from);
    (result.is_admitted() && moves.iter().any(has_moved))
        .then_some(Settled { reasons: moved.reasons, ..result })
}

/// Brings the record of an admitted object up to date.
pub(super) fn update<'a>(guard: &Guard<'_, 'a>, settled: &mut Settled<'a>) {
    let Some(record_key) = record_key(guard) else { return };
    let (request, meter) = (guard.case.request, &guard.case.meter);
    let rules_would_write = |field, key: &Text<'a>, value: &Text| {
        guard.plan.decision(field, key, meter).is_some_and(|decision| match decision.verb {
            Verb::Set(wanted) | Verb::Default(wanted) => {
                decision.by.rule.action == Action::Mutate && wanted.in_namespace(&request.namespace) == *value
            }
            Verb::Strip => false,
        })
    };

    let mut record = Metadata::default();
    for (field, key, value) in stored_record(guard, &record_key) {
        if settled.metadata[field].get(&key) == Some(&value) {
            record[field].write(&key, Some(value), meter);
        }
    }
    let submitted = read(request.object.metadata().annotations.get(&record_key), meter);
    for field in Field::ALL {
        let result = &settled.metadata[field];
        let written = settled.reasons[field].iter().filter(|(key, (reason, _))| {
            !matches!(reason.problem, Problem::Restore(_))
                && result.get(key) != request.object.metadata()[field].get(key)
        });
        let claimed = submitted[field].iter().filter(|entry| result.get(entry.key) == Some(entry.value));
        for key in written.map(|(key, _)| key).chain(claimed.map(|entry| entry.key)) {
            if let Some(value) = result.get(key).filter(|value| rules_would_write(field, key, value)) {
                record[field].write(key, Some(value.clone()), meter);
            }
        }
    }
    let value = write(&record);
    if settled.metadata.annotations.get(&record_key) != value.as_ref() {
        settled.metadata.to_mut().annotations.write(&record_key, value, meter);
    }
}
