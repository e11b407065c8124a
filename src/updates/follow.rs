//! Updates 5: with `trackAs`, what the policy added follows the settings. This never causes a denial.

use super::{never_expose, notes, record, which_wins};
use crate::budget::Work;
use crate::context::{Context, Result};
use crate::draft::Draft;
use crate::fallible::FallibleSearch;
use crate::finding::{Edit, Finding, Origin, Problem};
use crate::keys::{Field, own, spellings};
use crate::object::{Entry, Metadata};
use crate::roles::any_selects_on;
use crate::rules::{Decision, Scene, Verb};
use crate::settings::Action;
use crate::text::Text;

/// When the moves together would cause a denial, this many are tried alone. Each try judges the object again.
const MAX_SINGLE_MOVES: usize = 16;

/// Repairs a draft and rules on what is left.
pub type Settle<'s, 'a> = &'s dyn Fn(Draft<'a>) -> Result<Draft<'a>>;

/// One deployment's record on one object.
pub struct Tracked<'s, 'a> {
    scene: Scene<'s, 'a>,
    record_key: Text<'a>,
    /// The stored record, less the keys that someone has changed since.
    recorded: Vec<(Field, Text<'a>, Text<'a>)>,
}

/// A recorded key that the rules would now write differently, or not at all.
struct Move<'a> {
    edit: Edit<'a>,
    from: Text<'a>,
    /// The other spelling, which a `set` overwrites too.
    with: Option<&'static str>,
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
        let mut recorded = Vec::new();
        if let Some(stored) = request.stored.as_ref().map(|stored| stored.metadata()) {
            let record = record::read(stored.annotations.get(&record_key), budget)?;
            recorded.extend(
                still_true(&record, stored).map(|(field, it)| (field, it.key.clone(), it.value.clone())),
            );
        }
        Ok(Some(Self { scene, record_key, recorded }))
    }

    /// Changes or removes what the policy added, as far as that causes no denial.
    pub fn follow(&self, mut draft: Draft<'a>, settle: Settle<'_, 'a>) -> Result<Draft<'a>> {
        let moves = self.moves()?;
        // Each success leaves fewer moves pending, and may clear the way for one that failed.
        'progress: for _ in 0..=MAX_SINGLE_MOVES {
            let is_pending = |it: &&Move<'a>| it.is_pending(self.scene.with(&draft.metadata));
            let all: Vec<_> = moves.iter().filter(is_pending).collect();
            let singles = moves.iter().take(MAX_SINGLE_MOVES).filter(|it| all.len() > 1 && is_pending(it));
            let groups: Vec<_> = [all.clone()].into_iter().chain(singles.map(|it| vec![it])).collect();
            for group in groups.iter().filter(|group| !group.is_empty()) {
                if let Some(next) = self.attempt(&draft, group, settle)? {
                    draft = next;
                    continue 'progress;
                }
            }
            break;
        }
        Ok(draft)
    }

    fn moves(&self) -> Result<Vec<Move<'a>>> {
        let (scene, mut moves) = (self.scene, Vec::new());
        let Some(stored) = scene.cx.request.stored.as_ref().map(|stored| stored.metadata()) else {
            return Ok(moves);
        };
        let others = self.others_records(stored)?;
        for (field, key, from) in self.recorded.iter().cloned() {
            let other = spellings::other(field, &key);
            let has_other = other.is_some_and(|other| stored[field].get(other).is_some());
            let (to, with) = match scene.decision(field, &key)? {
                Some(decision) if decision.by.rule.action != Action::Mutate => continue,
                Some(Decision { verb: Verb::Set(value), .. }) => (Some(value), other),
                Some(Decision { verb: Verb::Default(value), .. }) if !has_other || from == *value => {
                    (Some(value), None)
                }
                _ => (None, None),
            };
            let edit = Edit { field, key, value: to.map(|value| scene.cx.variables().expand(value)) };
            scene.cx.budget.pay(Work::Visits(others.len()))?;
            if edit.value.as_ref() != Some(&from)
                && !own::is_own(&edit.key)
                && others.iter().all(|record| record[field].get(&edit.key).is_none())
                && which_wins::lock(scene, std::slice::from_ref(&edit))?.is_none()
                && ![&*edit.key]
                    .into_iter()
                    .chain(with)
                    .try_any(|key| any_selects_on(scene.cx, field, key))?
            {
                moves.push(Move { edit, from, with });
            }
        }
        Ok(moves)
    }

    fn others_records(&self, object: &'a Metadata<'a>) -> Result<Vec<Metadata<'a>>> {
        let others =
            object.annotations.iter().filter(|it| own::is_record(it.key) && *it.key != self.record_key);
        others.map(|it| Ok(record::read(Some(it.value), self.scene.cx.budget)?)).collect()
    }

    /// The draft with these moves made, if it is admitted and they hold.
    fn attempt(
        &self,
        draft: &Draft<'a>,
        moves: &[&Move<'a>],
        settle: Settle<'_, 'a>,
    ) -> Result<Option<Draft<'a>>> {
        let budget = self.scene.cx.budget;
        budget.pay(Work::Visits(draft.repairs.len() + draft.unrepaired.len()))?;
        let mut moved = draft.clone();
        for pending @ Move { edit: Edit { field, key, value }, from, with } in moves {
            // Two spellings may each be removable, but not both.
            if value.is_some() || pending.is_pending(self.scene.with(&moved.metadata)) {
                let other = with.filter(|other| moved.metadata[*field].get(other) == Some(from));
                for key in [key.clone()].into_iter().chain(other.map(Text::from)) {
                    let finding =
                        Finding::at_key(Origin::Record, *field, &key, Some(from), Problem::Outdated);
                    moved.repair(&finding.fixed_by(value.clone()), None, budget)?;
                }
            }
        }
        let result = settle(moved)?;
        let has_moved = |it: &&Move| result.metadata[it.edit.field].get(&it.edit.key) != Some(&it.from);
        Ok((result.is_admitted() && moves.iter().any(has_moved)).then_some(result))
    }

    /// Brings the record of an admitted object up to date.
    pub fn update_record(&self, draft: &mut Draft<'a>) -> Result<()> {
        let Context { request, budget, .. } = self.scene.cx;
        let (submitted, result) = (request.object.metadata(), &*draft.metadata);
        let mut record = Metadata::default();
        for (field, key, value) in
            self.recorded.iter().filter(|(field, key, value)| result[*field].get(key) == Some(value))
        {
            record[*field].write(key, Some(value.clone()), budget)?;
        }
        let written = draft.repairs.iter().filter(|((field, key), repair)| {
            !matches!(repair.finding.problem, Problem::NotAsStored)
                && result[*field].get(key) != submitted[*field].get(key)
        });
        let submitted_record = record::read(submitted.annotations.get(&self.record_key), budget)?;
        let claimed = still_true(&submitted_record, result).map(|(field, entry)| (field, entry.key));
        for (field, key) in written.map(|((field, key), _)| (*field, key)).chain(claimed) {
            if let Some(value) = result[field].get(key)
                && self.rules_would_write(field, key)?.as_ref() == Some(value)
            {
                record[field].write(key, Some(value.clone()), budget)?;
            }
        }
        let value = record::write(&record);
        if result.annotations.get(&self.record_key) != value.as_ref() {
            draft.metadata.to_mut().annotations.write(&self.record_key, value, budget)?;
        }
        Ok(())
    }

    fn rules_would_write(&self, field: Field, key: &str) -> Result<Option<Text<'a>>> {
        Ok(match self.scene.decision(field, key)? {
            Some(Decision { by, verb: Verb::Set(value) | Verb::Default(value) })
                if by.rule.action == Action::Mutate =>
            {
                Some(self.scene.cx.variables().expand(value))
            }
            _ => None,
        })
    }
}

impl<'a> Move<'a> {
    fn is_pending(&self, scene: Scene<'_, 'a>) -> bool {
        scene.metadata[self.edit.field].get(&self.edit.key) == Some(&self.from)
            && !never_expose::would_expose(scene, std::slice::from_ref(&self.edit))
    }
}

/// The entries of a record whose keys have the recorded values in this object.
fn still_true<'r, 'a>(
    record: &'r Metadata<'a>,
    object: &Metadata<'a>,
) -> impl Iterator<Item = (Field, Entry<'r, 'a>)> {
    let entries =
        Field::ALL.into_iter().flat_map(move |field| record[field].iter().map(move |entry| (field, entry)));
    entries.filter(|(field, entry)| object[*field].get(entry.key) == Some(entry.value))
}
