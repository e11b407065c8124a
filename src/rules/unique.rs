//! `unique`: no other Service holds an item that this object newly has. There is no fix.

use std::collections::BTreeSet;

use super::rename;
use super::scene::Scene;
use crate::budget::Work;
use crate::context::{Halt, Need, Result};
use crate::finding::{Finding, Findings, Origin, Problem};
use crate::keys::{Field, spellings};
use crate::object::unique_items;
use crate::roles::Applied;
use crate::shown::enough_to_show;
use crate::text::Text;

pub fn find_in_update<'a>(
    scene: Scene<'_, 'a>,
    rules: &[Applied<'a>],
    found: &mut Findings<'_, 'a>,
) -> Result<()> {
    for &by in rules {
        for (field, verbs) in by.rule.all_verbs().filter(|(_, verbs)| !verbs.unique.is_empty()) {
            scene.cx.budget.pay(Work::Visits(3 * verbs.unique.len()))?;
            // The keys of one list share their items.
            let keys: Vec<_> = verbs.unique.iter().flat_map(|key| spellings::both(field, key)).collect();
            let present: Vec<_> = keys.iter().filter_map(|key| scene.metadata[field].entry(key)).collect();
            let held =
                if present.is_empty() { BTreeSet::new() } else { held_before(scene, by, field, &keys)? };
            for entry in present {
                if let Some(problem) = taken(
                    scene,
                    field,
                    &keys,
                    items(scene, entry.value())?.filter(|item| !held.contains(item)),
                )? {
                    found.add(Finding::at_entry(Origin::Rule(by), field, &entry, problem))?;
                }
            }
        }
    }
    Ok(())
}

fn items<'v>(scene: Scene, value: &'v str) -> Result<impl Iterator<Item = String> + use<'v>> {
    scene.cx.budget.pay(Work::Parsing(2 * value.len()))?;
    Ok(unique_items(value))
}

/// The items that the stored object held under this rule.
fn held_before<'a>(
    scene: Scene<'_, 'a>,
    by: Applied<'a>,
    field: Field,
    keys: &[&str],
) -> Result<BTreeSet<String>> {
    let mut held = BTreeSet::new();
    if let Some(stored) = scene.stored()?
        && stored.rules.roles.apply(scene.cx, by.rule)?.is_some()
    {
        let renamed = rename::applied(stored)?;
        for value in keys
            .iter()
            .flat_map(|key| [stored.metadata, &renamed].map(|state| state[field].get(key)))
            .flatten()
        {
            held.extend(items(scene, value)?);
        }
    }
    Ok(held)
}

fn taken<'a>(
    scene: Scene,
    field: Field,
    keys: &[&str],
    items: impl Iterator<Item = String>,
) -> Result<Option<Problem<'a>>> {
    let (cx, object) = (scene.cx, &scene.cx.request.object);
    let itself = if object.spec.is_some() {
        [&cx.request.namespace, "/", &object.name].concat()
    } else {
        String::new()
    };
    for item in items {
        let cluster =
            cx.cluster.filter(|cluster| !cluster.lacks_services).ok_or(Halt::Lacks(Need::Services))?;
        for key in keys {
            if let Some(holder) = cluster.rival(field, key, &item, &itself, cx.budget)? {
                return Ok(Some(Problem::Taken {
                    item: Text::owned(enough_to_show(&item)),
                    holder: Text::Shared(holder),
                }));
            }
        }
    }
    Ok(None)
}
