//! Carries the repairs of built objects back to the files that they come from.
//!
//! An edit is kept only if a copy of every build that uses the file then gives exactly the repaired objects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value as Json, json};

use super::repair::{Repair, with_repairs};
use super::result::{Change, Judgement};
use super::review::Reviewed;
use crate::error::Error;
use crate::input::{Build, Position, Resource, in_parallel};

/// An object in a source file: its canonical path, and where in that it starts.
type Key<'r> = (&'r Path, usize, &'r [usize]);
type Edits<'r> = BTreeMap<Key<'r>, Repair<'r>>;

/// What is to be done to one of the files.
#[derive(Debug, Default)]
pub struct Plan {
    pub repairs: Vec<(Position, Vec<Change>)>,
    /// A build has a denial or an error for one of its objects, so it is left alone.
    pub is_held: bool,
    /// Its repairs that no edit can make.
    pub refusals: Vec<Error>,
}

/// A plan for each of the files, in their order.
pub fn plans(files: &[Reviewed]) -> Vec<Plan> {
    let given: BTreeMap<_, _> = files.iter().filter_map(|it| Some((it.input.real.as_deref()?, it))).collect();
    let builds: Vec<_> = files.iter().filter_map(|it| Some((it.input.build.as_ref()?, it))).collect();
    let uses = || builds.iter().flat_map(|(_, it)| &it.objects);
    let denied = uses().filter(|(_, it)| !it.admitted).map(|(_, it)| &it.file);
    let held: BTreeSet<_> =
        denied.chain(builds.iter().flat_map(|(_, it)| &it.errors).map(|it| &it.file)).collect();

    let (mut edits, mut refused) = (Edits::new(), BTreeMap::new());
    for (resource, judgement) in uses().filter(|(_, it)| !it.changes.is_empty() && !held.contains(&it.file)) {
        let Some((key, position)) = source_of(resource) else { continue };
        let mut users = builds.iter().map(|(build, _)| build).filter(|it| it.recipe.files.contains(key.0));
        let obstacle = match (given.get(key.0), users.find(|it| it.objects.is_none())) {
            (None, _) => Some("this file is not among the given paths".to_owned()),
            (_, Some(unbuilt)) => {
                Some(format!("{} uses this file too, and cannot be built", unbuilt.overlay))
            }
            (Some(file), _) => (file.objects.iter())
                .any(|(own, it)| own.position == *position && it.changes != judgement.changes)
                .then(|| "this file is also applied by itself".to_owned()),
        };
        refused.extend(obstacle.map(|reason| (key, reason)));
        edits.entry(key).or_insert(Repair { position, changes: &judgement.changes });
    }
    for (resource, judgement) in uses().filter(|(_, it)| it.depends_on_namespace || !it.stored_in.is_empty())
    {
        let overlay = judgement.overlay.as_deref().unwrap_or_default();
        let reason = format!("its namespace in {overlay} is only assumed, and matters; --namespace gives it");
        refused.extend(source_of(resource).map(|(key, _)| (key, reason)));
    }
    loop {
        edits.retain(|key, _| !refused.contains_key(key));
        let wrong = wrong_edits(&edits, &given, &builds);
        if wrong.is_empty() {
            break;
        }
        refused.extend(wrong);
    }

    let refusal = |(resource, judgement): &(&Resource, Judgement)| {
        let key = source_of(resource).map(|(key, _)| key);
        if judgement.changes.is_empty()
            || held.contains(&judgement.file)
            || key.is_some_and(|it| edits.contains_key(&it))
        {
            return None;
        }
        let reason =
            key.and_then(|key| refused.get(&key)).map_or("no file here spells it out", String::as_str);
        let (title, overlay) = (judgement.title(), judgement.overlay.as_deref()?);
        Some(resource.error(judgement.namespace_doubt().unwrap_or_else(|| {
            format!("{title} is not repaired here, since {reason}. The overlay {overlay} needs a patch with its changes")
        })))
    };
    // Such a file is judged as it is, but nothing shows what an edit would do to that build.
    let of_unbuilt = |file: &Reviewed, (resource, _): &(&Resource, Judgement)| {
        let uses = |it: &&Build| file.input.real.as_ref().is_some_and(|real| it.recipe.files.contains(real));
        let unbuilt = builds.iter().map(|(build, _)| *build).filter(|it| it.objects.is_none()).find(uses)?;
        Some(
            resource
                .error(format!("not repaired, since {} uses this file and cannot be built", unbuilt.overlay)),
        )
    };
    let plan = |file: &Reviewed| Plan {
        repairs: (repairs_of(file.input.real.as_deref(), &edits))
            .map(|repair| (repair.position.clone(), repair.changes.to_vec()))
            .collect(),
        is_held: held.contains(&file.input.source.name),
        refusals: (file.objects.iter().filter(|(_, it)| !it.changes.is_empty()))
            .filter_map(|object| refusal(object).or_else(|| of_unbuilt(file, object)))
            .collect(),
    };
    files.iter().map(plan).collect()
}

fn source_of(resource: &Resource) -> Option<(Key<'_>, &Position)> {
    let origin = resource.origin.as_ref()?;
    let position = origin.position.as_ref()?;
    Some(((&origin.file, position.document.start, &position.items), position))
}

fn repairs_of<'e, 'r>(file: Option<&'e Path>, edits: &'e Edits<'r>) -> impl Iterator<Item = Repair<'r>> + 'e {
    edits.iter().filter(move |(key, _)| Some(key.0) == file).map(|(_, repair)| *repair)
}

/// Builds again with the edits made, and gives those that some build cannot take, with the reason.
fn wrong_edits<'r>(
    edits: &Edits<'r>,
    given: &BTreeMap<&'r Path, &Reviewed>,
    builds: &[(&Build, &'r Reviewed)],
) -> Vec<(Key<'r>, String)> {
    let mut texts = BTreeMap::new();
    for (path, file) in given.iter().filter(|(path, _)| edits.keys().any(|key| key.0 == **path)) {
        match with_repairs(&file.input.source, repairs_of(Some(path), edits)) {
            Ok(text) => texts.insert(*path, file.input.source.encode(&text)),
            Err(_) => {
                let keys = edits.keys().filter(|key| key.0 == *path);
                return keys
                    .map(|key| (*key, "the edit would change something else in this file".to_owned()))
                    .collect();
            }
        };
    }
    let is_affected = |build: &Build| texts.keys().any(|path| build.recipe.files.contains(*path));
    let affected: Vec<_> = builds.iter().filter(|(build, _)| is_affected(build)).collect();
    let Some((Build { builder, .. }, _)) = affected.first() else { return Vec::new() };
    let recipes: Vec<_> = affected.iter().map(|(build, _)| *build).collect();
    let results = in_parallel(&recipes, builder.progress, |build| build.run_with(&texts));

    let mut wrong = Vec::new();
    for ((build, reviewed), result) in affected.into_iter().zip(results) {
        let (overlay, mut keys) = (&build.overlay, Vec::new());
        let (is_right, reason) = match result {
            Ok(after) => {
                let misfits = misfits(build, reviewed, edits, &after);
                keys.extend(misfits.iter().flatten().copied());
                (misfits.is_empty(), format!("the edit would not be right for {overlay}"))
            }
            Err(_) => (false, format!("{overlay} could not be built with the edit")),
        };
        if !is_right && keys.is_empty() {
            // Nothing tells which edit did it.
            keys.extend(edits.keys().filter(|key| build.recipe.files.contains(key.0)));
        }
        wrong.extend(keys.into_iter().map(|key| (key, reason.clone())));
    }
    wrong
}

/// For each object that does not come out as it should, its own edit if it has one. An edited object
/// must have exactly its own repairs, and every other must stay as it was.
fn misfits<'r>(
    build: &Build,
    reviewed: &'r Reviewed,
    edits: &Edits<'r>,
    after: &[String],
) -> Vec<Option<Key<'r>>> {
    let before = build.objects.as_deref().unwrap_or_default();
    if before.len() != after.len() {
        return vec![None];
    }
    let mut edited: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (resource, judgement) in &reviewed.objects {
        let key = source_of(resource).map(|(key, _)| key).filter(|key| edits.contains_key(key));
        if let (Some(key), Some((_, index))) = (key, &resource.built) {
            edited.entry(*index).or_default().push((key, &judgement.changes));
        }
    }
    let mut misfits = Vec::new();
    for (index, (before, after)) in before.iter().zip(after).enumerate() {
        let Some(uses) = edited.get(&index) else {
            misfits.extend((before != after).then_some(None));
            continue;
        };
        let is_wrong =
            |changes: &[Change]| changed(before, changes).is_none_or(|it| Some(it) != changed(after, &[]));
        misfits.extend(uses.iter().filter(|(_, changes)| is_wrong(changes)).map(|(key, _)| Some(*key)));
    }
    misfits
}

/// The object with these changes, and with both of its maps even if they are empty.
fn changed(object: &str, changes: &[Change]) -> Option<Json> {
    let mut object: Json = serde_json::from_str(object).ok()?;
    let metadata = object.get_mut("metadata")?.as_object_mut()?;
    for field in ["annotations", "labels"] {
        let mut keys = metadata.get(field).and_then(Json::as_object).cloned().unwrap_or_default();
        for change in changes.iter().filter(|change| change.field.name() == field) {
            match &change.after {
                Some(value) => keys.insert(change.key.clone(), json!(value)),
                None => keys.remove(&change.key),
            };
        }
        metadata.insert(field.to_owned(), keys.into());
    }
    Some(object)
}
