//! Stored objects that no manifest updates. A slip in a name or a namespace would else pass for a new object.

use std::collections::HashSet;

use service_annotations::{Input, Inputs, Judgement, Note, NoteKind, Operation, Review, SourceFile};

use crate::prose::some_of;
use crate::work::Work;

/// These are stored to tell of the cluster, not to be updated.
const CONTEXT: [&str; 3] = ["Namespace", "IngressClass", "CustomResourceDefinition"];

/// One note for all of them, at the first. A manifest with an error may be any one's match.
pub fn note(work: &Work, review: &Review) -> Option<Note> {
    let updates = review.judgements().filter(|it| it.operation == Operation::Update);
    let updated: HashSet<_> = updates.map(identity).collect();
    let stored = work.inputs.stored.first()?;
    if review.errors().next().is_some() || updated.len() >= stored.resources().len() {
        return None;
    }
    // Only a verdict tells an object's line, and the namespace that it is taken to be in.
    let manifests = vec![Input::new(SourceFile::new("stored", &work.stored))];
    let alone = Inputs { manifests, namespace: work.inputs.namespace.clone(), ..Inputs::default() };
    let of_stored = alone.review(&SourceFile::new("settings", "")).ok()?;
    let is_unmatched = |it: &&Judgement| !CONTEXT.contains(&&*it.kind) && !updated.contains(&identity(it));
    let unmatched: Vec<_> = of_stored.judgements().filter(is_unmatched).collect();
    let titles: Vec<_> = unmatched.iter().map(|it| it.title()).collect();
    let message = format!(
        "No manifest matches the stored {}. A manifest is judged as an update only if its kind, namespace and name are the same.",
        some_of(&titles)?
    );
    Some(Note {
        kind: NoteKind::Cluster,
        file: "stored".to_owned(),
        line: Some(unmatched.first()?.line),
        message,
    })
}

fn identity(object: &Judgement) -> [&str; 4] {
    let group = object.api_version.split_once('/').map_or("", |(group, _)| group);
    [group, &object.kind, &object.namespace, &object.name]
}
