//! What the rules find in one state of an object.

use std::cell::LazyCell;

use super::Case;
use super::finding::{Findings, Problem, Source};
use super::plan::{Applied, Plan, Verb};
use crate::entries::{Entries, Entry, Field};
use crate::pattern::Wildcards::{ReachControllers, SpareControllers};
use crate::pattern::is_protected;
use crate::settings::{Unlisted, Verbs};
use crate::text::Text;

pub(super) fn find<'a>(
    case: &Case<'a>,
    plan: &Plan<'a>,
    field: Field,
    entries: &Entries<'a>,
    found: &mut Findings<'_, 'a>,
) {
    let mut search = Search { case, plan, field, entries, found };
    let respelt = LazyCell::new(|| {
        let has_two_spellings = |entry: &Entry| entry.known.is_some_and(|known| known.spellings.is_some());
        entries
            .iter()
            .filter(|entry| field == Field::Annotations && has_two_spellings(entry))
            .collect::<Vec<_>>()
    });
    search.strips();
    search.unlisted();
    for (by, verbs) in plan.verbs(field) {
        search.sets(by, verbs);
        search.absences(by, verbs);
        search.denials(by, verbs);
        if !verbs.values.is_empty() {
            search.values(by, verbs, &respelt);
        }
    }
}

struct Search<'s, 'm, 'a> {
    case: &'s Case<'a>,
    plan: &'s Plan<'a>,
    field: Field,
    entries: &'s Entries<'a>,
    found: &'s mut Findings<'m, 'a>,
}

/// One flag for each of a map's entries.
#[derive(Clone, Default)]
struct Marks(Vec<bool>);

impl Marks {
    fn has(&self, entry: &Entry) -> bool {
        self.0.get(entry.position) == Some(&true)
    }

    fn add(&mut self, entry: &Entry) {
        self.0.resize(self.0.len().max(entry.position + 1), false);
        if let Some(mark) = self.0.get_mut(entry.position) {
            *mark = true;
        }
    }
}

impl<'a> Search<'_, '_, 'a> {
    fn add(&mut self, by: Applied<'a>, key: &Text<'a>, value: Option<&Text<'a>>, problem: Problem<'a>) {
        self.found.add(Source::Rule(by), self.field, key, value, problem);
    }

    /// A `warn` rule repairs nothing, but its other verbs should still speak of the repaired object.
    fn add_unless_mended(
        &mut self,
        by: Applied<'a>,
        verbs: &Verbs,
        entry: &Entry<'_, 'a>,
        problem: Problem<'a>,
    ) {
        let mends =
            || verbs.set.get(entry.key).is_some() || verbs.strips(entry.key, entry.known, &self.case.meter);
        if by.rule.is_enforced() || !mends() {
            self.add(by, entry.key, Some(entry.value), problem);
        }
    }

    fn is_displaced(&self, by: Applied, key: &Text<'a>) -> bool {
        self.plan.decision(self.field, key, &self.case.meter).is_some_and(|last| last.by.index > by.index)
    }

    fn strips(&mut self) {
        let (entries, meter) = (self.entries, &self.case.meter);
        let mut stripped_later = Marks::default();
        for (by, verbs) in self.plan.verbs(self.field).rev() {
            for pattern in &verbs.strip {
                let mut reached = entries.reached_by(pattern, SpareControllers, meter);
                while let Some(entry) = reached.next_unless(&stripped_later.0) {
                    meter.pay(1, 4_000);
                    let write = self.plan.last_write(self.field, entry.key);
                    if write.is_none_or(|it| it.by.index < by.index) && !verbs.writes(entry.key) {
                        self.add(by, entry.key, Some(entry.value), Problem::Strip);
                    }
                    if by.rule.is_enforced() {
                        stripped_later.add(&entry);
                    }
                }
            }
        }
    }

    fn sets(&mut self, by: Applied<'a>, verbs: &'a Verbs<'a>) {
        let Case { request, meter, .. } = self.case;
        for (key, value) in verbs.set.iter().take_while(|(_, value)| meter.pay(1, 4_000 + value.len() * 30)) {
            let wanted = value.in_namespace(&request.namespace);
            let other = self.field.other_spelling(key).map(Text::from);
            let other_decision =
                other.as_ref().and_then(|other| self.plan.decision(self.field, other, meter));
            if other_decision.is_some_and(|it| matches!(it.verb, Verb::Set(_)) && it.by.index > by.index) {
                continue;
            }
            let is_stripped = other_decision.is_some_and(|it| matches!(it.verb, Verb::Strip));
            let other = other.filter(|other| !is_stripped && self.entries.get(other).is_some());
            for spelling in [key].into_iter().chain(&other) {
                let present = self.entries.get(spelling);
                if present != Some(&wanted) && !self.is_displaced(by, key) {
                    self.add(by, spelling, present, Problem::Set(wanted.clone()));
                }
            }
        }
    }

    fn absences(&mut self, by: Applied<'a>, verbs: &'a Verbs<'a>) {
        let (entries, field, Case { request, meter, .. }) = (self.entries, self.field, self.case);
        let is_absent = |key: &str| {
            meter.pay(1, 4_000) && entries.get(key).is_none() && entries.effective(field, key).is_none()
        };
        for (key, value) in verbs.default.iter() {
            if is_absent(key) && !self.is_displaced(by, key) && meter.pay(value.len(), 30) {
                self.add(by, key, None, Problem::Default(value.in_namespace(&request.namespace)));
            }
        }
        for key in &verbs.require {
            if is_absent(key) && (by.rule.is_enforced() || !verbs.writes(key)) {
                self.add(by, key, None, Problem::Missing);
            }
        }
    }

    fn denials(&mut self, by: Applied<'a>, verbs: &'a Verbs<'a>) {
        let (entries, meter) = (self.entries, &self.case.meter);
        for entry in
            verbs.deny.iter().flat_map(|pattern| entries.reached_by(pattern, ReachControllers, meter))
        {
            self.add_unless_mended(by, verbs, &entry, Problem::Denied);
        }
    }

    fn values(&mut self, by: Applied<'a>, verbs: &'a Verbs<'a>, respelt: &[Entry<'_, 'a>]) {
        let (entries, Case { request, meter, regexes, .. }) = (self.entries, self.case);
        for (pattern, constraint) in verbs.values.iter() {
            let only_by_other_spelling = respelt.iter().copied().filter(|entry| {
                let reaches = |key| pattern.reaches(key, entry.known, ReachControllers, meter);
                let other = entry.known.and_then(|known| known.spellings).map(|both| both.other(entry.key));
                other.is_some_and(reaches) && !reaches(entry.key)
            });
            for entry in entries.reached_by(pattern, ReachControllers, meter).chain(only_by_other_spelling) {
                if let Some((breach, item)) =
                    constraint.breach(entry.value, &request.namespace, regexes, meter)
                {
                    let item = Text::owned(crate::message::enough_to_show(item));
                    self.add_unless_mended(by, verbs, &entry, Problem::Value(constraint, breach, item));
                }
            }
        }
    }

    fn unlisted(&mut self) {
        let (entries, meter) = (self.entries, &self.case.meter);
        let mark_listed = |marks: &mut Marks, verbs: &Verbs| {
            for pattern in verbs.allow.iter().flatten() {
                let mut reached = entries.reached_by(pattern, ReachControllers, meter);
                while let Some(entry) = reached.next_unless(&marks.0) {
                    marks.add(&entry);
                }
            }
            let wanted = verbs.wanted().take_while(|_| meter.pay(1, 3_000));
            wanted.filter_map(|key| entries.entry(key)).for_each(|entry| marks.add(&entry));
        };
        let (plan, field) = (self.plan, self.field);
        let listed_by_all = LazyCell::new(|| {
            let mut marks = Marks::default();
            plan.enforced(field).for_each(|(_, verbs)| mark_listed(&mut marks, verbs));
            marks
        });
        // Enforced allow-lists add up to one, so those that react alike would only repeat each other.
        let mut reactions = Vec::new();
        for (by, verbs) in plan.verbs(field).filter(|(_, verbs)| verbs.allow.is_some()) {
            let unlisted: Unlisted = verbs.unlisted.unwrap_or_default();
            let reaction = (by.rule.action, by.rule.existing, unlisted);
            if reactions.contains(&reaction) || !meter.pay(entries.slots(), 80) {
                continue;
            }
            let mut listed = listed_by_all.clone();
            if by.rule.is_enforced() {
                reactions.push(reaction);
            } else {
                mark_listed(&mut listed, verbs);
            }
            for entry in
                entries.iter().filter(|entry| !listed.has(entry) && !is_protected(entry.key, entry.known))
            {
                self.add_unless_mended(by, verbs, &entry, Problem::Unlisted(unlisted));
            }
        }
    }
}
