//! A cluster's findings, by rule and by what it takes to be rid of them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use service_annotations_policy::Outcome;

use crate::check::{Finding, Review};
use crate::survey::ObjectRef;

const LEAK: &str =
    "it has a public address, though the policy takes it for private; look at its load balancer";
const RENEW: &str = "renew its approval, or make it private before that ends";
const APPROVE_OR_EDIT: &str = "approve it, or make it private; `check` says how";
const APPROVE_OR_RECREATE: &str = "approve it, or recreate it as private";

/// The findings of one rule or check.
#[derive(Debug, Serialize)]
pub struct Tally {
    /// Such as `rule NAME` or `check NAME`.
    pub source: String,
    /// How many it has.
    pub findings: usize,
    /// On how many objects.
    pub objects: usize,
}

/// An object is on each list that one of its findings belongs to.
#[derive(Debug, Default, Serialize)]
pub struct Worklists {
    /// The policy repairs these, under `existing: enforce`.
    pub repaired: Vec<Task>,
    /// Somebody must edit these.
    pub person: Vec<Task>,
    /// Their running load balancers cannot take the edit.
    pub recreate: Vec<Task>,
}

/// One object on a worklist.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    /// The object.
    #[serde(flatten)]
    pub object: ObjectRef,
    /// Its findings that belong on this list.
    pub messages: Vec<String>,
    /// The same, less what another finding or the report's list of entrances already says.
    #[serde(skip)]
    pub to_do: Vec<String>,
    /// Its next write is changed, for a repair, or else denied, with `existing` as it is set now.
    pub acted_on: bool,
    /// Under `existing: enforce`, these findings deny every write of it.
    pub blocks_if_enforced: bool,
}

/// What is kept of the reviews, each of which is large.
#[derive(Default)]
pub struct Found {
    items: BTreeMap<ObjectRef, Vec<Item>>,
    changed: BTreeSet<ObjectRef>,
    denied: BTreeSet<ObjectRef>,
}

struct Item {
    finding: Finding,
    is_of_update: bool,
}

impl Item {
    fn comes_to(&self, outcome: Outcome) -> bool {
        self.is_of_update && self.finding.outcome == outcome
    }
}

fn identity(finding: &Finding) -> [&str; 3] {
    [&finding.source, finding.field, &finding.key]
}

impl Found {
    /// Only an enforced update shows whether a repair can be made, since a running load balancer holds some back.
    pub fn add_enforced(&mut self, review: &Review) {
        for judgement in review.judgements().filter(|it| !it.findings.is_empty()) {
            let items = judgement.findings.iter().map(|it| Item { finding: it.clone(), is_of_update: true });
            self.items.entry(ObjectRef::of(judgement)).or_default().extend(items);
        }
    }

    /// Only a creation shows what an update does not look for again, such as a value that is not unique.
    pub fn add_as_new(&mut self, review: &Review) {
        for judgement in review.judgements().filter(|it| !it.findings.is_empty()) {
            let items = self.items.entry(ObjectRef::of(judgement)).or_default();
            let known: BTreeSet<_> = items.iter().map(|it| identity(&it.finding)).collect();
            let new = judgement.findings.iter().filter(|it| !(it.has_fix || known.contains(&identity(it))));
            let new: Vec<_> = new.map(|it| Item { finding: it.clone(), is_of_update: false }).collect();
            items.extend(new);
        }
    }

    pub fn add_next_write(&mut self, review: &Review) {
        self.changed.extend(review.judgements().filter(|it| !it.changes.is_empty()).map(ObjectRef::of));
        self.denied.extend(review.judgements().filter(|it| !it.admitted).map(ObjectRef::of));
    }

    pub fn tallies(&self) -> Vec<Tally> {
        let mut counts: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
        for items in self.items.values() {
            let mut seen = BTreeSet::new();
            for Item { finding, .. } in items {
                let (findings, objects) = counts.entry(&finding.source).or_default();
                *findings += 1;
                *objects += usize::from(seen.insert(&finding.source));
            }
        }
        let tally =
            |(source, (findings, objects)): (&str, _)| Tally { source: source.to_owned(), findings, objects };
        let mut tallies: Vec<_> = counts.into_iter().map(tally).collect();
        tallies.sort_by_key(|it| Reverse(it.objects));
        tallies
    }

    /// The report says elsewhere why the `listed` are not private. `leaks` are public though the policy takes them for
    /// private, so that no rule finds them.
    pub fn into_worklists(self, listed: &BTreeSet<&ObjectRef>, mut leaks: BTreeSet<&ObjectRef>) -> Worklists {
        let mut lists = Worklists::default();
        for (object, items) in self.items {
            let (repairs, left): (Vec<_>, Vec<_>) =
                items.into_iter().partition(|it| it.comes_to(Outcome::Repaired));
            let (locked, others): (Vec<_>, Vec<_>) =
                left.into_iter().partition(|it| it.finding.needs_recreation);
            for (list, items, acted_on, if_too_exposed) in [
                (&mut lists.repaired, repairs, &self.changed, None),
                (&mut lists.person, others, &self.denied, Some(APPROVE_OR_EDIT)),
                (&mut lists.recreate, locked, &self.denied, Some(APPROVE_OR_RECREATE)),
            ] {
                let if_too_exposed = if_too_exposed.filter(|_| listed.contains(&object));
                list.extend(task(&object, items, acted_on.contains(&object), if_too_exposed));
            }
        }
        for task in lists.person.iter_mut().filter(|task| leaks.remove(&task.object)) {
            task.messages.push(LEAK.to_owned());
            task.to_do.push(LEAK.to_owned());
        }
        lists.person.extend(leaks.into_iter().map(|object| Task {
            object: object.clone(),
            messages: vec![LEAK.to_owned()],
            to_do: vec![LEAK.to_owned()],
            acted_on: false,
            blocks_if_enforced: false,
        }));
        for list in [&mut lists.repaired, &mut lists.person, &mut lists.recreate] {
            list.sort_by_key(|it| (!it.acted_on, !it.blocks_if_enforced));
        }
        lists
    }
}

fn task(
    object: &ObjectRef,
    mut items: Vec<Item>,
    is_acted_on: bool,
    if_too_exposed: Option<&str>,
) -> Option<Task> {
    items.sort_by_key(|it| !it.comes_to(Outcome::Denied));
    let first = items.first()?;
    let blocks_if_enforced = first.comes_to(Outcome::Denied);
    // A repair that a denial holds up is redundant too, and may be all that is on this list.
    let is_news = |it: &&Item| !it.finding.redundant || items.iter().all(|it| it.finding.redundant);
    let advice = items.iter().filter(is_news).map(|Item { finding, .. }| match if_too_exposed {
        Some(advice) if finding.is_above_limit => advice,
        _ if finding.is_approval_ending => RENEW,
        _ => finding.message.as_str(),
    });
    let mut seen = BTreeSet::new();
    Some(Task {
        object: object.clone(),
        acted_on: is_acted_on && (blocks_if_enforced || first.comes_to(Outcome::Repaired)),
        blocks_if_enforced,
        to_do: advice.filter(|it| seen.insert(*it)).map(str::to_owned).collect(),
        messages: items.iter().map(|it| it.finding.message.clone()).collect(),
    })
}
