//! Repairs an object until nothing more changes, and decides on the findings that are left.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::edits;
use super::finding::{Finding, Problem, Source};
use super::guard::{Guard, Remark, findings};
use crate::entries::{Both, Difference, Field, Metadata};
use crate::meter::Meter;
use crate::settings::Action;
use crate::text::Text;
use crate::verdict::Mood;

/// One repair can call for another, as when stripping one spelling leaves the other to be defaulted.
/// Such chains are short. A finding that outlasted these rounds would be a denial.
const MAX_ROUNDS: usize = 8;

pub struct Settled<'a> {
    pub metadata: Cow<'a, Metadata<'a>>,
    /// The last reason for which each key was written.
    pub reasons: Both<BTreeMap<Text<'a>, (Finding<'a>, Remark<'a>)>>,
    pub left: Vec<(Finding<'a>, Mood, Remark<'a>)>,
}

impl<'a> Settled<'a> {
    pub fn of(metadata: Cow<'a, Metadata<'a>>) -> Self {
        Self { metadata, reasons: Both::default(), left: Vec::new() }
    }

    pub fn is_admitted(&self) -> bool {
        self.left.iter().all(|(_, mood, _)| *mood != Mood::Denies)
    }

    /// Writes the key of `reason`, and says whether that changed anything.
    pub fn write(
        &mut self,
        value: Option<Text<'a>>,
        reason: Finding<'a>,
        remark: Remark<'a>,
        meter: &Meter,
    ) -> bool {
        let changes = self.metadata[reason.field].get(&reason.key) != value.as_ref()
            && meter.pay(1, 6_000)
            && self.metadata.to_mut()[reason.field].write(&reason.key, value, meter);
        if changes {
            self.reasons[reason.field].insert(reason.key.clone(), (reason, remark));
        }
        changes
    }

    /// The reasons for the keys that in the end differ from those submitted.
    pub fn take_repairs(&mut self, submitted: &Metadata<'a>) -> Vec<(Finding<'a>, Remark<'a>)> {
        let mut repairs = Vec::new();
        for field in Field::ALL {
            for (key, (mut finding, remark)) in std::mem::take(&mut self.reasons[field]) {
                finding.value = submitted[field].get(&key).cloned();
                if finding.value.as_ref() != self.metadata[field].get(&key) {
                    repairs.push((finding, remark));
                }
            }
        }
        repairs
    }
}

pub(super) fn settle<'a>(guard: &Guard<'_, 'a>, metadata: Cow<'a, Metadata<'a>>) -> Settled<'a> {
    let mut settled = Settled::of(metadata);
    for _ in 0..MAX_ROUNDS {
        let found = findings(guard.case, guard.plan, &settled.metadata).finish();
        if !repair(guard, &found, &mut settled) {
            return decide(guard, found, settled);
        }
    }
    let found = findings(guard.case, guard.plan, &settled.metadata).finish();
    decide(guard, found, settled)
}

fn repair<'a>(guard: &Guard<'_, 'a>, found: &[Finding<'a>], settled: &mut Settled<'a>) -> bool {
    let is_due = |it: &&Finding<'a>| {
        it.source.action() == Action::Mutate
            && it.problem.repair().is_some()
            && guard.tolerance(it, &settled.metadata).is_none()
    };
    let (defaults, others): (Vec<_>, Vec<_>) =
        found.iter().filter(is_due).partition(|it| matches!(it.problem, Problem::Default(_)));
    let mut changed = false;
    // Defaults go last, and the last rule's first, since either spelling of a key meets one.
    for finding in others.into_iter().chain(defaults.into_iter().rev()) {
        let Finding { field, key, value, problem, .. } = finding;
        let entries = &settled.metadata[*field];
        let present = if matches!(problem, Problem::Default(_)) {
            entries.effective(*field, key)
        } else {
            entries.get(key)
        };
        if present != value.as_ref() || guard.case.meter.ran_out() {
            continue;
        }
        changed |= match guard.obstacle(finding, &settled.metadata) {
            None => settled.write(
                problem.repair().flatten().cloned(),
                finding.clone(),
                Remark::None,
                &guard.case.meter,
            ),
            Some(lock @ Remark::Locked(_)) => put_back(guard, finding, lock, settled),
            Some(_) => false,
        };
    }
    changed
}

/// Gives a locked key its stored value, under both spellings.
fn put_back<'a>(
    guard: &Guard<'_, 'a>,
    finding: &Finding<'a>,
    lock: Remark<'a>,
    settled: &mut Settled<'a>,
) -> bool {
    let Some(stored) = &guard.case.request.stored else { return false };
    let mut changed = false;
    for key in
        [finding.key.clone()].into_iter().chain(finding.field.other_spelling(&finding.key).map(Text::from))
    {
        let value = stored.metadata()[finding.field].get(&key).cloned();
        let reason = Finding::new(finding.source, finding.field, key, None, Problem::Restore(value.clone()));
        changed |= settled.write(value, reason, lock, &guard.case.meter);
    }
    changed
}

fn decide<'a>(guard: &Guard<'_, 'a>, found: Vec<Finding<'a>>, mut settled: Settled<'a>) -> Settled<'a> {
    let mut of_edits = super::finding::Findings::new(&guard.case.meter);
    edits::find(guard, &settled.metadata, &mut of_edits);
    let decided = found.into_iter().chain(of_edits.finish()).map(|finding| {
        let (mood, remark) = weigh(guard, &finding, &settled.metadata);
        (finding, mood, remark)
    });
    settled.left = decided.take_while(|_| !guard.case.meter.ran_out()).collect();
    settled
}

fn weigh<'a>(guard: &Guard<'_, 'a>, finding: &Finding<'a>, metadata: &Metadata<'a>) -> (Mood, Remark<'a>) {
    if matches!(finding.source, Source::Check(_, Action::Warn)) {
        return (Mood::Warns, Remark::None);
    }
    if let Some(reason) = guard.tolerance(finding, metadata) {
        // Whoever acts on the warning should know that the edit is not a safe one.
        let lock = guard.obstacle(finding, metadata).filter(|it| matches!(it, Remark::Locked(_)));
        return (Mood::Warns, lock.unwrap_or(reason));
    }
    let obstacle = if guard.has_forfeited(finding) {
        Some(Remark::CleanupEdited)
    } else {
        guard.obstacle(finding, metadata)
    };
    let mood = match finding.source.action() {
        Action::Warn if obstacle.is_none() && finding.problem.repair().is_some() => Mood::WouldRepair,
        Action::Warn => Mood::WouldDeny,
        Action::Deny | Action::Mutate => Mood::Denies,
    };
    (mood, obstacle.unwrap_or(Remark::None))
}

/// The annotations that the policy removed from those submitted.
pub fn removed<'s, 'a>(
    submitted: &'s Metadata<'a>,
    settled: &'s Settled<'a>,
) -> impl Iterator<Item = Difference<'s, 'a>> {
    let is_touched = !settled.reasons.annotations.is_empty();
    let differences = is_touched.then(|| submitted.annotations.differences(&settled.metadata.annotations));
    differences.into_iter().flatten().filter(|it| it.after.is_none())
}
