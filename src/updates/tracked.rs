//! One deployment's `trackAs` record on one object: what it holds, and how it is brought up to date.

use super::{notes, record};
use crate::budget::Work;
use crate::context::{Context, Halt, Result};
use crate::draft::Draft;
use crate::finding::Problem;
use crate::keys::{Field, own};
use crate::object::{Entry, Metadata};
use crate::rules::{Decision, Scene, Verb, pairs};
use crate::settings::Action;
use crate::storable;
use crate::text::Text;

pub struct Tracked<'s, 'a> {
    /// The submitted object.
    pub scene: Scene<'s, 'a>,
    record_key: Text<'a>,
    /// The stored record, less the keys that someone has changed since.
    pub recorded: Vec<(Field, Text<'a>, Text<'a>)>,
    // Other deployments' records. One that ran earlier in this request has written only the submitted one.
    others_stored: Vec<Metadata<'a>>,
    others_submitted: Vec<Metadata<'a>>,
}

impl<'s, 'a> Tracked<'s, 'a> {
    /// None if no record is kept.
    pub fn new(scene: Scene<'s, 'a>) -> Result<Option<Self>> {
        let Context { settings, request, budget, .. } = scene.cx;
        let Some(name) = settings.track_as.as_ref().filter(|_| !request.is_being_deleted()) else {
            return Ok(None);
        };
        let record_key = Text::owned(&own::record_key(name));
        if notes::rules_govern(scene, &record_key)? {
            return Ok(None);
        }
        let others = |object: &'a Metadata<'a>| -> Result<Vec<_>> {
            let others =
                object.annotations.iter().filter(|it| own::is_record(it.key) && *it.key != record_key);
            others.map(|it| Ok(record::read(Some(it.value()), budget)?)).collect()
        };
        let (mut recorded, mut others_stored, mut others_submitted) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(stored) = request.stored.as_ref().map(|stored| stored.metadata()) {
            let record = record::read(stored.annotations.get(&record_key), budget)?;
            recorded.extend(
                still_true(&record, stored).map(|(field, it)| (field, it.key.clone(), it.value().clone())),
            );
            (others_stored, others_submitted) = (others(stored)?, others(request.object.metadata())?);
            budget.pay(Work::Visits(recorded.len() * (others_stored.len() + others_submitted.len())))?;
        }
        Ok(Some(Self { scene, record_key, recorded, others_stored, others_submitted }))
    }

    pub fn is_in_another_record(&self, field: Field, key: &str) -> bool {
        self.others_stored.iter().chain(&self.others_submitted).any(|record| record[field].get(key).is_some())
    }

    /// What a repairing rule would have the key be, before its variables are filled in.
    pub fn given_value(&self, field: Field, key: &str) -> Result<Option<&'a Text<'a>>> {
        Ok(match self.scene.decision(field, key)? {
            Some(Decision { by, verb: Verb::Set(value) | Verb::Default(value) })
                if by.rule.action == Action::Mutate && !pairs::is_edited(self.scene, field, key)? =>
            {
                Some(value)
            }
            _ => None,
        })
    }

    /// Brings the record of an admitted object up to date, as far as there is room for it.
    #[inline(never)]
    pub fn update_record(&self, draft: &mut Draft<'a>) -> Result<()> {
        let kept = self.kept(&draft.metadata)?;
        let whole = match self.with_new_entries(kept.clone(), draft) {
            Err(Halt::Lacks(need)) => {
                draft.needs.push(need);
                kept.clone()
            }
            whole => whole?,
        };
        for value in [&whole, &kept].into_iter().map(record::write).chain([None]) {
            if draft.metadata.annotations.get(&self.record_key) != value.as_ref() {
                draft.metadata.to_mut().annotations.write(&self.record_key, value, self.scene.cx.budget)?;
            }
            if !storable::has_outgrown(self.scene.with(&draft.metadata)) {
                break;
            }
        }
        Ok(())
    }

    /// The recorded keys that are still as recorded, but for those that another deployment has taken over.
    fn kept(&self, result: &Metadata<'a>) -> Result<Metadata<'a>> {
        let mut record = Metadata::default();
        for (field, key, value) in
            self.recorded.iter().filter(|(field, key, value)| result[*field].get(key) == Some(value))
        {
            let is_shared = self.others_submitted.iter().any(|other| other[*field].get(key) == Some(value));
            if !is_shared || self.given_value(*field, key)?.is_some() {
                record[*field].write(key, Some(value.clone()), self.scene.cx.budget)?;
            }
        }
        Ok(record)
    }

    fn with_new_entries(&self, mut record: Metadata<'a>, draft: &Draft<'a>) -> Result<Metadata<'a>> {
        let (cx, submitted, result) =
            (self.scene.cx, self.scene.cx.request.object.metadata(), &*draft.metadata);
        let written = draft.repairs.iter().filter(|((field, key), repair)| {
            !matches!(repair.finding.problem, Problem::NotAsStored | Problem::Renamed { .. })
                && result[*field].get(key) != submitted[*field].get(key)
        });
        // Anybody can submit a record, so an entry of that counts only if the rules would write it now.
        let submitted_record = record::read(submitted.annotations.get(&self.record_key), cx.budget)?;
        let claimed = still_true(&submitted_record, result).map(|(field, entry)| (field, entry.key));
        for (field, key) in written.map(|((field, key), _)| (*field, key)).chain(claimed) {
            if let Some(value) = result[field].get(key).filter(|value| record[field].get(key) != Some(value))
                && let Some(given) = self.given_value(field, key)?
                && cx.expand(given)?.as_ref() == Ok(value)
            {
                record[field].write(key, Some(value.clone()), cx.budget)?;
            }
        }
        // A rule that has moved here from another deployment brings its keys along.
        for (field, entry) in self.others_stored.iter().flat_map(|other| still_true(other, result)) {
            if self.given_value(field, entry.key)?.is_some() {
                record[field].write(entry.key, Some(entry.value().clone()), cx.budget)?;
            }
        }
        Ok(record)
    }
}

/// The entries of a record whose keys have the recorded values in this object.
fn still_true<'r, 'a>(
    record: &'r Metadata<'a>,
    object: &Metadata<'a>,
) -> impl Iterator<Item = (Field, Entry<'r, 'a>)> {
    let entries =
        Field::ALL.into_iter().flat_map(move |field| record[field].iter().map(move |entry| (field, entry)));
    entries.filter(|(field, entry)| object[*field].get(entry.key) == Some(entry.value()))
}
