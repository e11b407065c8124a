//! The Kubernetes objects in a document.

mod cluster_scoped;
mod origin;
mod placeholders;
mod position;
mod strict;
mod well_typed;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

use service_annotations_catalog::entrance_kinds;
use service_annotations_policy::{Field, Object};

pub use origin::Origin;
use position::Lines;
pub use position::{Position, Section};
pub use strict::contradictions;
use well_typed::well_typed;

use super::sniff::{has_percent_mark, helm_template};
use crate::error::Error;
use crate::source_file::SourceFile;
use crate::yaml::{Document, Fault, Form, Member, Node, Value, documents_with};

/// One object, and where it was written.
#[derive(Clone, Debug)]
pub struct Resource {
    pub(crate) json: String,
    /// Only if `json` has a value that the engine could not read.
    pruned_json: Option<String>,
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) position: Position,
    pub(crate) api_version: String,
    pub(crate) kind: String,
    pub(crate) name: Option<String>,
    pub(crate) generate_name: Option<String>,
    pub(crate) namespace: Option<String>,
    /// As far as its kind alone tells.
    pub(crate) is_cluster_scoped: bool,
    /// It came from a cluster, so nothing in it is still to be substituted.
    pub(crate) has_uid: bool,
    pub(crate) is_patch: bool,
    /// The fields left out of `json` because a placeholder stands for all of them, with their lines.
    pub(crate) unsettled: Vec<(String, usize)>,
    /// The keys and fields with a placeholder in their value.
    pub(crate) placeholders: Vec<(Section, String)>,
    /// The values that were written as `$NAME`, and are `${NAME}` in `json`.
    bare_placeholders: Vec<String>,
    /// The template that Helm's `# Source:` line names.
    pub(crate) template: Option<String>,
    /// The overlay that builds it, and its place in that build.
    pub(crate) built: Option<(String, usize)>,
    /// Where that build took it from.
    pub(crate) origin: Option<Origin>,
    /// The Flux Kustomization or Argo CD Application that gives it its namespace.
    pub(crate) namespace_from: Option<String>,
    /// Says that one of those may change it in another way too.
    pub(crate) caveat: Option<String>,
    lines: Lines,
}

/// What the documents of a source turned out to hold.
#[derive(Default)]
pub struct Contents {
    pub resources: Vec<Resource>,
    pub errors: Vec<Error>,
    /// Where each value is that is no object, and how like one it is.
    pub strays: Vec<(usize, Likeness)>,
    /// Where each document is that SOPS has encrypted.
    pub encrypted: Vec<usize>,
    /// A name or a type has `{{` or `%NAME%`, which none can have in a cluster.
    pub is_templated: bool,
    /// In kustomize's output: by each object's first line, the file that it came from.
    pub origins: BTreeMap<usize, Option<PathBuf>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    None,
    /// It could be the rest of an object, after a `---` too many, or a snippet without `apiVersion`.
    Fragment,
    /// It was meant as one.
    Broken,
}

/// How the documents of a source are to be taken.
#[derive(Clone, Copy, Default)]
pub struct Provenance {
    /// It was found in a folder, so it need not be a manifest.
    pub is_found: bool,
    /// A kustomization lists it as a patch.
    pub is_patch: bool,
    /// A kustomization lists it at all.
    pub is_kustomized: bool,
    /// kustomize printed it, with the origins that we asked for.
    pub is_built: bool,
    /// The items of a List are read one at a time. Of where an object is written, only its first line is kept.
    pub is_streamed: bool,
}

impl Resource {
    /// The object, as kubectl would send it.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The object as the engine and the module are given it: without values of the wrong type.
    pub(crate) fn well_typed_json(&self) -> &str {
        self.pruned_json.as_deref().unwrap_or(&self.json)
    }

    pub(crate) fn group(&self) -> &str {
        group(&self.api_version)
    }

    pub(crate) fn is_core(&self, kind: &str) -> bool {
        self.group().is_empty() && self.kind == kind
    }

    /// Whether it can make something reachable: a Service, an Ingress, a Gateway, a route or the like.
    pub(crate) fn is_entrance(&self) -> bool {
        is_entrance(self.group(), &self.kind)
    }

    /// Whether too little of it is known to tell what it lacks.
    pub(crate) fn is_partial(&self) -> bool {
        self.is_patch || !self.unsettled.is_empty()
    }

    /// The line of a key, or else of the map that lacks it, or else of the object.
    pub(crate) fn line_of(&self, section: Section, key: &str) -> usize {
        self.lines.get(section, key).or_else(|| self.lines.get(section, "")).unwrap_or(self.line)
    }

    /// The same object in another namespace.
    pub(crate) fn in_namespace(&self, namespace: &str) -> Self {
        let moved = |json: &String| {
            let mut object: serde_json::Value = serde_json::from_str(json).ok()?;
            let metadata = object.as_object_mut()?.entry("metadata").or_insert(serde_json::json!({}));
            metadata.as_object_mut()?.insert("namespace".to_owned(), namespace.into());
            Some(object.to_string())
        };
        let pruned_json = self.pruned_json.as_ref().and_then(moved);
        let json = moved(&self.json).or(pruned_json.clone()).unwrap_or_else(|| self.json.clone());
        Self { json, pruned_json, namespace: Some(namespace.to_owned()), ..self.clone() }
    }

    /// Gives a built object the place of the one that it was made from, or else the top of a file.
    pub(crate) fn move_to(&mut self, file: String, source: Option<&Self>) {
        self.file = file;
        (self.line, self.lines) =
            source.map_or_else(|| (1, Lines::default()), |it| (it.line, it.lines.clone()));
        let line = self.line;
        self.unsettled.iter_mut().for_each(|(_, own)| *own = line);
    }

    /// A value as its author wrote it, so that a repair which copies `$NAME` adds no braces.
    pub(crate) fn as_written(&self, value: &str) -> String {
        let written =
            self.bare_placeholders.iter().find(|it| placeholders::braced(it).as_deref() == Some(value));
        written.map_or(value, String::as_str).to_owned()
    }

    pub(crate) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error { line: Some(self.line), ..Error::of_file(&self.file, message) }
    }
}

fn group(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

fn is_entrance(group: &str, kind: &str) -> bool {
    (group, kind) == ("", "Service") || entrance_kinds().iter().any(|it| (it.group, it.kind) == (group, kind))
}

impl Contents {
    /// Also gives the documents that cannot be parsed. Only one document is in memory at a time.
    pub fn of(source: &SourceFile, provenance: Provenance) -> (Self, Vec<Fault>) {
        let (mut contents, mut faults, streamed) =
            (Self::default(), Vec::new(), RefCell::new(Self::default()));
        let take_object = |item: &mut Node| {
            if provenance.is_streamed && likeness(item, provenance).is_none() && !is_list(item) {
                let object =
                    Node { value: std::mem::take(&mut item.value), range: item.range.clone(), ..*item };
                let position = Position { document: item.range.clone(), ..Position::default() };
                streamed.borrow_mut().add_object(source, object, position, None, provenance);
            }
        };
        for document in documents_with(source, &take_object) {
            // A List's own kind comes after its items, and a fault may come after both.
            let items = streamed.take();
            match document {
                Ok(document) => contents.add(source, document, items, provenance),
                Err(fault) => faults.push(fault),
            }
        }
        (contents, faults)
    }

    fn add(&mut self, source: &SourceFile, document: Document, streamed: Self, provenance: Provenance) {
        if document.root.get("sops").is_some_and(|sops| sops.get("mac").is_some()) {
            return self.encrypted.push(document.root.range.start);
        }
        let Document { mut root, range, is_plain, .. } = document;
        if provenance.is_built {
            self.origins.insert(source.line(root.range.start), origin::take(&mut root));
        }
        if is_list(&root) {
            match self.resources.is_empty() {
                true => self.resources = streamed.resources,
                false => self.resources.extend(streamed.resources),
            }
            self.errors.extend(streamed.errors);
            self.is_templated |= streamed.is_templated;
        }
        let template = helm_template(source.slice(range.start..root.range.start));
        let mut pending = vec![(root, Position { document: range, ..Position::default() })];
        while let Some((mut node, position)) = pending.pop() {
            if is_list(&node) {
                self.errors.extend(contradictions(source, &node));
                self.errors.extend(strict::items_in_service(source, &node));
                let items = take_items(&mut node).into_iter().enumerate().rev();
                let items = items.filter(|(_, item)| item.value != Value::Null);
                pending.extend(items.map(|(index, item)| {
                    (item, Position { items: [&*position.items, &[index]].concat(), ..position.clone() })
                }));
            } else if node.value != Value::Null {
                match likeness(&node, provenance) {
                    Some(likeness) => self.strays.push((node.range.start, likeness)),
                    None => {
                        let blocks = if is_plain { position::blocks(&node) } else { Vec::new() };
                        self.add_object(
                            source,
                            node,
                            Position { blocks, ..position },
                            template.clone(),
                            provenance,
                        );
                    }
                }
            }
        }
    }

    fn add_object(
        &mut self,
        source: &SourceFile,
        mut node: Node,
        position: Position,
        template: Option<String>,
        provenance: Provenance,
    ) {
        let text = |node: Option<&Node>, key| node?.text(key).map(str::to_owned);
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|key| text(Some(&node), key).unwrap_or_default());
        let [name, generate_name, namespace, uid] =
            ["name", "generateName", "namespace", "uid"].map(|key| text(node.get("metadata"), key));
        let is_service = (&*api_version, &*kind) == ("v1", "Service");
        let service_type = text(node.get("spec").filter(|_| is_service), "type");
        self.is_templated |= [&name, &namespace, &service_type]
            .into_iter()
            .flatten()
            .any(|it| it.contains("{{") || has_percent_mark(it));

        as_deployed(source, &mut node, provenance);
        let is_patch = remove_directives(&mut node) || provenance.is_patch;
        let (bare_placeholders, unsettled) = match uid {
            Some(_) => Default::default(),
            None => (
                placeholders::add_braces(&mut node, is_service),
                strict::remove_unsettled(&mut node, is_service),
            ),
        };
        let errors = strict::errors(source, &node, &api_version, &kind);
        if !errors.is_empty() {
            return self.errors.extend(errors);
        }
        let is_cluster_scoped = cluster_scoped::is_cluster_scoped(group(&api_version), &kind);
        let (mut lines, mut placeholders) = (Lines::default(), Vec::new());
        let metadata = Field::ALL
            .map(|field| (field.into(), node.get("metadata").and_then(|it| it.member(field.name()))));
        let spec = node.member("spec").filter(|_| is_entrance(group(&api_version), &kind));
        for (section, map) in metadata.into_iter().chain([(Section::Spec, spec)]) {
            let Some(map) = map else { continue };
            if !provenance.is_streamed {
                lines.add(source, section, map);
            }
            let waits = |it: &&Member| uid.is_none() && placeholders::holds_one(&it.node);
            placeholders
                .extend(map.node.members().iter().filter(waits).map(|it| (section, it.key.to_string())));
        }
        lines.shrink_to_fit();

        let json = node.to_json().as_str().to_owned();
        let resource = Resource {
            pruned_json: Some(well_typed(serde_json::json!(node), is_service).to_string())
                .filter(|it| *it != json),
            json,
            file: source.name.clone(),
            line: source.line(node.range.start),
            template,
            position,
            api_version,
            kind,
            name,
            generate_name,
            namespace,
            is_cluster_scoped,
            has_uid: uid.is_some(),
            is_patch,
            unsettled: unsettled.into_iter().map(|(path, offset)| (path, source.line(offset))).collect(),
            placeholders,
            bare_placeholders,
            built: None,
            origin: None,
            namespace_from: None,
            caveat: None,
            lines,
        };
        match Object::from_json(resource.well_typed_json()) {
            Ok(_) => self.resources.push(resource),
            Err(unreadable) => self.errors.push(resource.error(unreadable)),
        }
    }
}

/// kubectl takes an object of any kind for a list if it has `items`.
fn is_list(node: &Node) -> bool {
    match (node.text("kind"), node.get("items").map(|items| &items.value)) {
        (Some(_), Some(Value::List(_))) => true,
        (Some(kind), Some(Value::Null)) => kind.ends_with("List"),
        _ => false,
    }
}

/// The API leaves `apiVersion` and `kind` out of the items of a ServiceList.
fn take_items<'t>(list: &mut Node<'t>) -> Vec<Node<'t>> {
    let Some(Value::List(items)) = list.get_mut("items").map(|items| &mut items.value) else {
        return Vec::new();
    };
    let mut items = std::mem::take(items);
    let kind = list
        .text("kind")
        .map(|kind| kind.strip_suffix("List").unwrap_or(kind))
        .filter(|kind| !kind.is_empty());
    for (key, text) in [("apiVersion", kind.and(list.text("apiVersion"))), ("kind", kind)] {
        for item in items.iter_mut().filter(|item| item.get(key).is_none()) {
            if let (Value::Map(members), Some(text)) = (&mut item.value, text) {
                members.push(Member::new(key, Value::Text(text.to_owned().into())));
            }
        }
    }
    items
}

/// None for an object.
fn likeness(node: &Node, provenance: Provenance) -> Option<Likeness> {
    let has = |key| node.get(key).is_some();
    let (has_body, is_service) = (has("metadata") || has("spec"), node.text("kind") == Some("Service"));
    match (node.text("apiVersion"), node.text("kind")) {
        // Many tools' own configuration has these two fields.
        (Some(api_version), Some(_)) => {
            let is_configuration = !is_service && (!has_body || configures_kustomize(node, api_version));
            (provenance.is_found && is_configuration).then_some(Likeness::None)
        }
        (None, Some("Kustomization" | "Component")) if !has("spec") => Some(Likeness::None),
        // A skeleton, to be filled in.
        (None, None) if has("apiVersion") && has("kind") => Some(Likeness::None),
        (Some(_), None) if has("metadata") => Some(Likeness::Broken),
        _ if has_body => Some(Likeness::Fragment),
        _ => Some(Likeness::None),
    }
}

/// A kustomization, or the settings of one of its built-in or other plugins.
fn configures_kustomize(node: &Node, api_version: &str) -> bool {
    let annotations = node.get("metadata").and_then(|metadata| metadata.get("annotations"));
    api_version == "builtin"
        || group(api_version) == "kustomize.config.k8s.io"
        || annotations.is_some_and(|it| it.get("config.kubernetes.io/function").is_some())
}

/// Does to the annotations what Helm or kustomize will do before the cluster sees them.
fn as_deployed(source: &SourceFile, object: &mut Node, provenance: Provenance) {
    let annotations = object.get_mut("metadata").and_then(|metadata| metadata.get_mut("annotations"));
    let Some(Value::Map(members)) = annotations.map(|it| &mut it.value) else { return };
    // Helm 4 adds this for the trip through a post-renderer.
    members.retain(|member| member.key != "postrenderer.helm.sh/postrender-filename");
    if !provenance.is_kustomized {
        return;
    }
    // kustomize makes text of an annotation's number or boolean, though not of a label's.
    for Member { node, .. } in
        members.iter_mut().filter(|it| matches!(it.node.value, Value::Bool(_) | Value::Number(_)))
    {
        let text = if node.form == Form::Alias {
            node.to_json()
        } else {
            source.slice(node.range.clone()).to_owned()
        };
        node.value = Value::Text(text.into());
    }
}

/// Takes out a strategic merge patch's instructions, such as `$patch`, and says whether there were any.
fn remove_directives(object: &mut Node) -> bool {
    fn remove(node: &mut Node, depth: usize) -> bool {
        let Value::Map(members) = &mut node.value else { return false };
        let (count, directives) =
            (members.len(), ["$patch", "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/"]);
        members.retain(|member| !directives.iter().any(|directive| member.key.starts_with(directive)));
        let has_own = members.len() < count;
        let ours = members
            .iter_mut()
            .filter(|it| depth < 2 && ["metadata", "spec", "annotations", "labels"].contains(&&*it.key));
        ours.fold(has_own, |found, member| remove(&mut member.node, depth + 1) || found)
    }
    remove(object, 0)
}
