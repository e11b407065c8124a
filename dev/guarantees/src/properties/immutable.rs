use anyhow::{Result, ensure};

use crate::keys::RANGES;
use crate::manual::{Verb, other_spelling, reaches, values};
use crate::object::{changed_keys, is_gone, is_load_balancer, members, role, texts};
use crate::{Dice, History, Write};

/// No admitted update adds, changes or removes a key that `immutable` binds.
pub fn immutable_keys_stay(history: &History, dice: &mut Dice) -> Result<usize> {
    history.count(|step| {
        let Some(stored) = step.stored.as_ref().filter(|_| !is_gone(&step.submitted)) else {
            return Ok(false);
        };
        let result = step.admitted().unwrap_or(&step.submitted);
        let truth = Write { cluster: history.universe.completed(dice, &step.cluster), ..Write::clone(step) };
        let (mut binding, later) =
            (truth.reading(stored).enforced_rules(), truth.reading(result).enforced_rules());
        let applying = [&binding[..], &later].concat();
        if role(stored) != role(result) {
            binding.retain(|rule| later.contains(rule));
        }
        let is_bound_and_edited = |(field, key): &(&str, &str)| {
            let other = other_spelling(field, key);
            let mut patterns = binding.iter().flat_map(|rule| texts(&rule[field]["immutable"]));
            // Of two spellings that disagree one is unread, and the manual does not say what its edit is.
            let (before, after) = (values(stored, field, key), values(result, field, key));
            let is_edited = before != after && before.is_disjoint(&after);
            let leaves_with_the_type = *key == RANGES && !is_load_balancer(result) && after.is_empty();
            // The other verbs see only the new key.
            let mut sources = applying.iter().flat_map(|rule| members(&rule[field]["rename"]));
            let is_renamed = sources.any(|(from, _)| reaches(from, Verb::Editing, field, key));
            is_edited
                && !leaves_with_the_type
                && !is_renamed
                && patterns.any(|it| {
                    [*key].into_iter().chain(other).any(|key| reaches(it, Verb::Editing, field, key))
                })
        };
        let edited = changed_keys(stored, result).into_iter().find(is_bound_and_edited);
        ensure!(edited.is_none() || step.admitted().is_none(), "{edited:?} is immutable");
        Ok(edited.is_some())
    })
}
