//! `allow`, `scope` and `unlisted`: every key in scope is listed by some rule. With `unlisted: strip`, the fix removes it.

use service_annotations_catalog::Service;

use super::max_exposure;
use super::scene::Search;
use super::view::View;
use crate::budget::Work;
use crate::context::Result;
use crate::finding::{Findings, Problem};
use crate::keys::Wildcards::ReachControllers;
use crate::keys::{Field, is_protected};
use crate::object::{Entry, Marks};
use crate::roles::Applied;
use crate::settings::{Unlisted, Verbs};

/// Kubernetes takes no longer one.
const LONGEST_KEY: usize = 317;

pub fn find<'a>(search: &Search<'_, 'a>, found: &mut Findings<'_, 'a>) -> Result<()> {
    let Search { scene, field, entries, .. } = *search;
    let mut lists = search.verbs().filter(|(_, verbs)| verbs.allow.is_some()).peekable();
    if lists.peek().is_none() {
        return Ok(());
    }
    let mut listed_by_all = Marks::default();
    for (_, verbs) in scene.enforced(field) {
        mark_listed(search, verbs, &mut listed_by_all)?;
    }
    // Enforced allow-lists add up to one, so those that react alike would only repeat each other.
    let mut reactions = Vec::new();
    for (by, verbs) in lists {
        let unlisted = verbs.unlisted.unwrap_or_default();
        let reaction = (by.rule.action, by.rule.existing, unlisted);
        if reactions.contains(&reaction) {
            continue;
        }
        scene.cx.budget.pay(Work::Scanning(8 * entries.slots()))?;
        let mut listed = listed_by_all.clone();
        if !by.rule.is_enforced() {
            mark_listed(search, verbs, &mut listed)?;
        } else if verbs.scope.is_none() {
            reactions.push(reaction);
        }
        for entry in entries.iter().filter(|entry| !listed.has(entry) && !is_spared(search, by, entry)) {
            if !verbs.is_out_of_scope(entry.key, scene.cx.budget)?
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
fn mark_listed(search: &Search, verbs: &Verbs, listed: &mut Marks) -> Result<()> {
    for pattern in verbs.allow.iter().flatten() {
        for entry in search.entries.reached_by(pattern, ReachControllers, listed, search.scene.cx.budget)? {
            listed.add(&entry);
        }
    }
    verbs.wanted().filter_map(|key| search.entries.entry(key)).for_each(|entry| listed.add(&entry));
    Ok(())
}

/// The keys of tools, of controllers and of the policy need no listing. An id that the author gave does.
fn is_spared(search: &Search, by: Applied, entry: &Entry) -> bool {
    let (scene, known) = (search.scene, entry.known.filter(|_| search.field == Field::Annotations));
    match known {
        Some(known) if known.joins() && View::of(scene).is_authors_id(entry.key) => false,
        Some(_) if scene.is_private_key(entry.key) || max_exposure::would_add(scene, &[by], entry.key) => {
            true
        }
        _ => is_protected(entry.key, entry.known),
    }
}

/// Within a scope, an unlisted key is most likely a misspelt one.
fn nearest_listed<'a>(search: &Search<'_, 'a>, scoped: &'a Verbs<'a>, key: &str) -> Result<Option<&'a str>> {
    if scoped.scope.is_none() || key.len() > LONGEST_KEY {
        return Ok(None);
    }
    let (budget, mut nearest) = (search.scene.cx.budget, None);
    for verbs in [scoped].into_iter().chain(search.scene.enforced(search.field).map(|(_, verbs)| verbs)) {
        let allowed =
            verbs.allow.iter().flatten().filter(|pattern| pattern.is_exact()).map(|key| key.as_str());
        for listed in allowed.chain(verbs.wanted().map(|key| &**key)) {
            if !scoped.is_out_of_scope(listed, budget)? {
                budget.pay(Work::Scanning(5 * key.len() * listed.len()))?;
                let candidate = (strsim::osa_distance(key, listed), listed);
                nearest = nearest.filter(|best| *best <= candidate).or(Some(candidate));
            }
        }
    }
    Ok(nearest.map(|(_, listed)| listed))
}
