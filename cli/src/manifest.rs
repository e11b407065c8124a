//! The Kubernetes objects in a document.

use serde_json::Value as Json;
use service_annotations_policy::Field;

use crate::node::{Node, Value};
use crate::source::{Error, Errors, Source};
use crate::yaml::{Document, documents};

const SERVICE_TYPES: [&str; 4] = ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"];

/// One object, and where it was written.
#[derive(Debug)]
pub struct Manifest {
    /// The object, as kubectl would send it.
    pub object: Json,
    /// Its own namespace, or else the default one.
    pub namespace: String,
    pub(crate) file: String,
    pub(crate) line: usize,
    pub(crate) place: Place,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub document: std::ops::Range<usize>,
    /// The indices into `items`, for an object in a list.
    pub items: Vec<usize>,
}

impl Manifest {
    pub(crate) fn text(&self, pointer: &str) -> &str {
        self.object.pointer(pointer).and_then(Json::as_str).unwrap_or_default()
    }

    pub(crate) fn error(&self, message: impl std::fmt::Display) -> Error {
        Error { line: Some(self.line), ..Error::of_file(&self.file, message) }
    }
}

/// Passes each object of a source to `each`, so that only one document is in memory at a time.
pub fn manifests<T>(
    source: &Source,
    namespace: &str,
    mut each: impl FnMut(Manifest) -> Result<T, Error>,
) -> Result<Vec<T>, Errors> {
    let documents = documents(source).map(|it| manifests_in(source, &it?, namespace, &mut each));
    Ok(Errors::gather(documents)?.into_iter().flatten().collect())
}

pub fn manifests_in<T>(
    source: &Source,
    document: &Document,
    namespace: &str,
    mut each: impl FnMut(Manifest) -> Result<T, Error>,
) -> Result<Vec<T>, Errors> {
    let (mut results, mut errors) = (Vec::with_capacity(1), Vec::new());
    let mut pending =
        vec![(&document.root, None, Place { document: document.range.clone(), items: Vec::new() })];
    while let Some((node, list, place)) = pending.pop() {
        if let Some(items) = list_items(node) {
            errors.extend(contradictions(source, node));
            let items = items.iter().enumerate().rev();
            pending.extend(items.map(|(index, item)| {
                (item, Some(node), Place { items: [&*place.items, &[index]].concat(), ..place.clone() })
            }));
        } else if node.value != Value::Null {
            match read(source, node, list, namespace, place) {
                Ok(manifest) => results.extend(each(manifest).map_err(|error| errors.push(error))),
                Err(more) => errors.extend(more.0),
            }
        }
    }
    Errors(errors).or(results)
}

fn list_items<'n, 't>(node: &'n Node<'t>) -> Option<&'n [Node<'t>]> {
    let items = node.get("items").filter(|items| matches!(items.value, Value::List(_) | Value::Null))?;
    node.text("kind")?.ends_with("List").then(|| items.items())
}

fn read(
    source: &Source,
    node: &Node,
    list: Option<&Node>,
    namespace: &str,
    place: Place,
) -> Result<Manifest, Errors> {
    // The API leaves these two out of the items of a ServiceList.
    let item_kind =
        list.and_then(|list| list.text("kind")?.strip_suffix("List")).filter(|kind| !kind.is_empty());
    let api_version =
        node.text("apiVersion").or(item_kind.and(list.and_then(|list| list.text("apiVersion"))));
    let (Some(api_version), Some(kind), Value::Map(_)) =
        (api_version, node.text("kind").or(item_kind), &node.value)
    else {
        return Err(source
            .error(node.range.start, "not a Kubernetes object: it needs apiVersion and kind")
            .into());
    };

    let metadata = node.get("metadata");
    let mut errors = contradictions(source, node);
    errors.extend(misspelling(source, node, api_version, kind));
    errors.extend(metadata.into_iter().flat_map(|metadata| contradictions(source, metadata)));
    for name in ["name", "generateName", "namespace"] {
        errors.extend(metadata.and_then(|it| unquoted(source, it.get(name)?, &format!("metadata.{name}"))));
    }
    for field in Field::ALL.map(Field::name) {
        let Some(entries) = metadata.and_then(|metadata| metadata.member(field)) else { continue };
        if !matches!(entries.node.value, Value::Map(_) | Value::Null) {
            errors.push(
                source.error(entries.start, format!("metadata.{field} must be a map of `key: value` lines")),
            );
        }
        errors.extend(contradictions(source, &entries.node));
        let values = entries.node.members().iter().filter(|it| !matches!(it.node.value, Value::Text(_)));
        errors.extend(
            values.filter_map(|it| unquoted(source, &it.node, &format!("metadata.{field}[{:?}]", it.key))),
        );
    }
    errors.sort_by_key(|error| error.line);

    let mut object = node.to_json();
    if let Some(members) = object.as_object_mut() {
        members.extend([("apiVersion".to_owned(), api_version.into()), ("kind".to_owned(), kind.into())]);
    }
    let namespace = metadata.and_then(|metadata| metadata.text("namespace")).unwrap_or(namespace).to_owned();
    Errors(errors).or(Manifest {
        object,
        namespace,
        file: source.name.clone(),
        line: source.line(node.range.start),
        place,
    })
}

/// The API server would refuse these. Passing them as some other kind or type would hide their findings.
fn misspelling(source: &Source, node: &Node, api_version: &str, kind: &str) -> Option<Error> {
    let error = |node: &Node, key, message: String| {
        Some(source.error(node.member(key).map_or(node.range.start, |it| it.start), message))
    };
    let is_core = !api_version.contains('/') || api_version.starts_with("core/");
    if !kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
        return error(
            node,
            "kind",
            format!("{kind:?} is not a kind: it may have only ASCII letters and digits"),
        );
    }
    if !is_core || !["service", "services", "svc"].contains(&&*kind.to_ascii_lowercase()) {
        return None;
    }
    if (api_version, kind) != ("v1", "Service") {
        return error(
            node,
            "kind",
            "a Service is written with `apiVersion: v1` and `kind: Service`".to_owned(),
        );
    }
    let spec = node.get("spec")?;
    let unknown = spec.text("type").filter(|it| !SERVICE_TYPES.contains(it))?;
    error(
        spec,
        "type",
        format!("{unknown:?} is not a type of Service; use one of {}", SERVICE_TYPES.join(", ")),
    )
}

pub fn contradictions(source: &Source, node: &Node) -> Vec<Error> {
    let error = |member: &crate::node::Member| {
        let cause = if ["apiVersion", "kind", "metadata"].contains(&&*member.key) {
            "is a --- missing?"
        } else {
            "keep one"
        };
        source.error(member.start, format!("{:?} appears twice with different values; {cause}", member.key))
    };
    node.contradictions().into_iter().map(error).collect()
}

fn unquoted(source: &Source, node: &Node, path: &str) -> Option<Error> {
    let found = match node.value {
        Value::Null | Value::Text(_) => return None,
        Value::Bool(_) => "bool",
        Value::Number(_) => "number",
        Value::List(_) => "array",
        Value::Map(_) => "object",
    };
    Some(
        source.error(
            node.range.start,
            format!("cannot unmarshal {found} into {path} of type string; quote it"),
        ),
    )
}
