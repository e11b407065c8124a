//! `allow` and `unlisted`: every key is listed by some rule. With `unlisted: strip`, the fix removes it.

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
        if by.rule.is_enforced() {
            reactions.push(reaction);
        } else {
            mark_listed(search, verbs, &mut listed)?;
        }
        for entry in entries.iter().filter(|entry| !listed.has(entry) && !is_spared(search, by, entry)) {
            if !search.would_be_mended(by, verbs, &entry)? {
                let finding = search.finding_at(by, &entry, Problem::Unlisted);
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
