//! `allow`, `scope` and `unlisted`: every key in scope is listed by some rule. With `unlisted: strip`, the fix removes it.

use std::borrow::Cow;

use service_annotations_catalog::are_opposites;

use super::max_exposure;
use super::shared::search::Search;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{Findings, Problem};
use crate::keys::Wildcards::ReachControllers;
use crate::keys::{Field, is_protected};
use crate::object::{MetadataEntry, MetadataMap};
use crate::roles::Applied;
use crate::settings::{Unlisted, Verbs};

/// Kubernetes takes no longer one.
const LONGEST_KEY: usize = 317;

pub fn find<'a>(search: &Search<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    let Search { state, field, entries, .. } = *search;
    let mut lists = search.verbs().filter(|(_, verbs)| verbs.allow.is_some()).peekable();
    if lists.peek().is_none() {
        return Ok(());
    }
    let mut unlisted_by_all = entries.clone();
    for (_, verbs) in state.enforced(field)? {
        remove_listed(search, verbs, &mut unlisted_by_all)?;
    }
    // Enforced allow-lists add up to one, so those that react alike would only repeat each other.
    let mut reactions = Vec::new();
    for (by, verbs) in lists {
        let unlisted = verbs.unlisted.unwrap_or_default();
        let reaction = (by.rule.action, by.rule.existing, unlisted);
        if reactions.contains(&reaction) {
            continue;
        }
        let mut suspects = Cow::Borrowed(&unlisted_by_all);
        if !by.rule.is_enforced() {
            remove_listed(search, verbs, suspects.to_mut())?;
        } else if verbs.scope.is_none() {
            reactions.push(reaction);
        }
        for entry in suspects.iter() {
            if !verbs.is_out_of_scope(entry.key, state.cx.budget)?
                && !is_spared(search, by, &entry)?
                && !search.would_be_mended(by, verbs, &entry)?
            {
                let finding = search.finding_at(
                    by,
                    &entry,
                    Problem::Unlisted { nearest: nearest_listed(search, verbs, entry.key)? },
                );
                found.add(if unlisted == Unlisted::Strip { finding.fixed_by(None) } else { finding })?;
            }
        }
    }
    Ok(())
}

/// A rule lists the keys that it allows, sets, defaults or requires.
fn remove_listed(search: &Search, verbs: &Verbs, entries: &mut MetadataMap) -> Result<()> {
    for pattern in verbs.allow.iter().flatten() {
        entries.remove_reached_by(pattern, ReachControllers, search.state.cx.budget)?;
    }
    verbs.wanted().for_each(|key| entries.remove(key));
    Ok(())
}

/// The keys of tools, of controllers and of the policy need no listing. An id that the author gave does.
fn is_spared(search: &Search, by: Applied, entry: &MetadataEntry) -> Result<bool> {
    let (state, known) = (search.state, entry.known.filter(|_| search.field == Field::Annotations));
    let is_authors_id = || !state.is_stored() && state.cx.request.is_authors_id(entry.key, entry.value);
    Ok(match known {
        Some(known) if known.joins() && is_authors_id() => false,
        Some(_)
            if max_exposure::is_private_key(state, entry.key)?
                || max_exposure::would_add(state, by.rule, entry.key)? =>
        {
            true
        }
        _ => is_protected(entry.key, entry.known),
    })
}

/// Within a scope, an unlisted key is most likely a misspelt one.
fn nearest_listed<'a>(search: &Search<'_, 'a>, scoped: &'a Verbs, key: &str) -> Result<Option<&'a str>> {
    if scoped.scope.is_none() || key.len() > LONGEST_KEY {
        return Ok(None);
    }
    let (budget, mut nearest) = (search.state.cx.budget, None);
    for verbs in [scoped].into_iter().chain(search.state.enforced(search.field)?.map(|(_, verbs)| verbs)) {
        let allowed =
            verbs.allow.iter().flatten().filter(|pattern| pattern.is_exact()).map(|key| key.as_str());
        for listed in allowed.chain(verbs.wanted().map(|key| &**key)) {
            if !scoped.is_out_of_scope(listed, budget)? {
                budget.pay(Work::EditDistance { cells: key.len() * listed.len() })?;
                let candidate = (strsim::osa_distance(key, listed), listed);
                if nearest.is_none_or(|best| candidate < best) && !are_opposites(key, listed) {
                    nearest = Some(candidate);
                }
            }
        }
    }
    Ok(nearest.map(|(_, listed)| listed))
}
