//! The object, its stored form, the request and the cluster.

mod cluster;
mod entrance;
mod metadata;
mod placeholders;
mod request;
mod service;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde_json::{Map, Value};
use service_annotations_catalog::{Entrance, EntranceKind, ip, is_load_balancer_finalizer};
use smol_str::{SmolStr, format_smolstr};

use crate::keys::Field;
pub use cluster::{Cluster, ReadFailure, unique_items};
pub use metadata::{Difference, Metadata, MetadataEntry, MetadataMap};

pub use placeholders::{has_placeholder, substituted};
pub use request::{Request, Writer};
pub use service::Service;

/// The most annotations, and the most labels. It bounds memory; Kubernetes has no use for more.
const MAX_KEYS: usize = 65_536;

/// A Kubernetes object of any kind.
#[derive(Debug)]
pub struct Object {
    /// `Kind` for the core group, else `group/Kind`.
    pub(crate) kind: SmolStr,
    /// Its annotations and labels.
    pub(crate) metadata: Metadata,
    /// Only a core Service has one.
    pub(crate) service: Option<Service>,
    /// Only an Ingress, a Gateway, a route or the like has one.
    pub(crate) entrance: Option<Arc<Entrance>>,
    /// The rest of its metadata.
    meta: ObjectMeta,
    /// The keys whose value is null. Kubernetes reads that as empty, and in a patch as a removal.
    nulls: BTreeSet<(Field, SmolStr)>,
    /// As it was given, less the annotations and labels. The types above drop the fields that they do not know.
    json: Map<String, Value>,
}

/// Names the part of an object or request that is not as Kubernetes would send it. It quotes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unreadable(pub(crate) &'static str);

impl fmt::Display for Unreadable {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} is missing, malformed or too large", self.0)
    }
}

impl std::error::Error for Unreadable {}

impl Object {
    /// Reads an object from text.
    pub fn from_json(json: &str) -> Result<Self, Unreadable> {
        Self::from_value(serde_json::from_str(json).or(Err(Unreadable("the object")))?)
    }

    /// Reads an object.
    pub fn from_value(json: Value) -> Result<Self, Unreadable> {
        let Value::Object(mut json) = json else { return Err(Unreadable("the object")) };
        let kind = qualified_kind(&json)?;
        let service = (kind == "Service").then(|| Service::read(&json)).transpose()?;
        let (mut metadata, mut meta, mut nulls) =
            (Metadata::default(), ObjectMeta::default(), BTreeSet::new());
        if let Some(members) = json.get_mut("metadata").filter(|it| !it.is_null()) {
            let members = members.as_object_mut().ok_or(Unreadable("metadata"))?;
            for field in Field::ALL {
                metadata[field] = take_entries(members, field, &mut nulls)?;
            }
            // `managedFields` is often most of an object, and says nothing that a rule could ask about.
            let read = members.iter().map(|(name, value)| (name.as_str(), value));
            let read = MapDeserializer::new(read.filter(|(name, _)| *name != "managedFields"));
            meta = ObjectMeta::deserialize(read).or(Err(Unreadable("metadata")))?;
        }
        let entrance =
            EntranceKind::named(&kind).map(|it| Arc::new(entrance::read(it, &json, &metadata.annotations)));
        Ok(Self { kind, metadata, service, entrance, meta, nulls, json })
    }

    /// The object as it was given, but with these annotations and labels.
    pub(crate) fn into_json_with(self, metadata: &Metadata) -> Value {
        let mut json = self.json;
        let mut members = match json.remove("metadata") {
            Some(Value::Object(members)) => members,
            _ => Map::new(),
        };
        for field in Field::ALL.into_iter().filter(|field| !metadata[*field].is_empty()) {
            members.insert(field.name().to_owned(), metadata[field].to_json());
        }
        json.insert("metadata".to_owned(), members.into());
        json.into()
    }

    /// Or else its `generateName`.
    pub(crate) fn name(&self) -> &str {
        self.given_name().or(self.meta.generate_name.as_deref()).unwrap_or_default()
    }

    pub(crate) fn given_name(&self) -> Option<&str> {
        self.meta.name.as_deref().filter(|name| !name.is_empty())
    }

    /// What an Ingress, a Gateway or a route has beside its metadata.
    pub fn entrance(&self) -> Option<&Entrance> {
        self.entrance.as_deref()
    }

    /// Whether it can make something reachable.
    pub(crate) fn is_entrance(&self) -> bool {
        self.service.is_some() || self.entrance.is_some()
    }

    pub(crate) fn namespace(&self) -> &str {
        self.meta.namespace.as_deref().unwrap_or_default()
    }

    pub(crate) fn finalizers(&self) -> &[String] {
        self.meta.finalizers.as_deref().unwrap_or_default()
    }

    pub(crate) fn has_load_balancer_finalizer(&self) -> bool {
        self.finalizers().iter().any(|name| is_load_balancer_finalizer(name))
    }

    pub(crate) fn is_being_deleted(&self) -> bool {
        self.meta.deletion_timestamp.is_some()
    }

    /// Whether something other than `metadata.finalizers` keeps it once it is deleted.
    pub(crate) fn outlasts_its_finalizers(&self) -> bool {
        let own_finalizers = self.json.get("spec").and_then(|spec| spec["finalizers"].as_array());
        self.meta.deletion_grace_period_seconds.is_some_and(|seconds| seconds != 0)
            || (self.kind == "Namespace" && own_finalizers.is_some_and(|it| !it.is_empty()))
    }

    /// The IPs in its status: those of a load balancer, or a Gateway's own.
    pub(crate) fn status_ips(&self) -> Vec<String> {
        let of_gateway = self.in_status("/addresses", "value").filter(|it| ip::parse(it).is_some());
        self.in_status("/loadBalancer/ingress", "ip").chain(of_gateway).collect()
    }

    pub(crate) fn status_hostnames(&self) -> Vec<String> {
        self.in_status("/loadBalancer/ingress", "hostname").collect()
    }

    fn in_status(&self, list: &str, member: &str) -> impl Iterator<Item = String> {
        let entries = self.json.get("status").and_then(|status| status.pointer(list)?.as_array());
        let texts = entries.into_iter().flatten().filter_map(move |entry| entry[member].as_str());
        texts.filter(|text| !text.is_empty()).map(str::to_owned)
    }

    /// The annotations that hold the id of a load balancer. An empty one holds none.
    pub(crate) fn load_balancer_ids(&self) -> impl Iterator<Item = (&SmolStr, &SmolStr)> {
        let ids = self.metadata.annotations.iter().filter(|entry| entry.known.is_some_and(|key| key.joins()));
        ids.map(|entry| (entry.key, entry.value)).filter(|(_, id)| !id.is_empty())
    }

    pub(crate) fn has_resource_version(&self) -> bool {
        self.meta.resource_version.as_ref().is_some_and(|version| !version.is_empty())
    }

    pub(crate) fn owner_kinds(&self) -> impl Iterator<Item = &str> {
        self.meta.owner_references.iter().flatten().map(|owner| owner.kind.as_str())
    }

    /// Whether the spec and the owners are the same in both.
    pub(crate) fn has_spec_and_owners_of(&self, other: &Self) -> bool {
        self.json.get("spec") == other.json.get("spec")
            && self.entrance == other.entrance
            && self.meta.owner_references == other.meta.owner_references
    }

    /// Has an entrance judged by the spec of another object, and by its own annotations.
    fn take_spec_of(&mut self, other: &Self) {
        let kind = self.entrance.as_ref().map(|it| it.kind);
        self.entrance = kind.map(|it| Arc::new(entrance::read(it, &other.json, &self.metadata.annotations)));
    }

    /// Reads each null as a patch means it.
    fn remove_null_keys(&mut self) {
        self.nulls.iter().for_each(|(field, key)| self.metadata[*field].remove(key));
    }

    /// Whether a patch gives the key a value, or removes it.
    pub(crate) fn states(&self, field: Field, key: &str) -> bool {
        self.metadata[field].get(key).is_some() || self.nulls.contains(&(field, key.into()))
    }
}

fn qualified_kind(json: &Map<String, Value>) -> Result<SmolStr, Unreadable> {
    let text =
        |name| json.get(name).and_then(Value::as_str).filter(|it| !it.is_empty()).ok_or(Unreadable(name));
    let (api_version, kind) = (text("apiVersion")?, text("kind")?);
    Ok(match api_version.split_once('/') {
        Some((group, _)) if !group.is_empty() => format_smolstr!("{group}/{kind}"),
        _ => kind.into(),
    })
}

/// Moves the annotations or labels out of the JSON. A null or an empty map stays, so that a repair keeps it.
fn take_entries(
    members: &mut Map<String, Value>,
    field: Field,
    nulls: &mut BTreeSet<(Field, SmolStr)>,
) -> Result<MetadataMap, Unreadable> {
    let unreadable = Unreadable(match field {
        Field::Annotations => "metadata.annotations",
        Field::Labels => "metadata.labels",
    });
    let stated = match members.get_mut(field.name()) {
        None | Some(Value::Null) => Map::new(),
        Some(Value::Object(stated)) if stated.len() <= MAX_KEYS => std::mem::take(stated),
        Some(_) => return Err(unreadable),
    };
    if !stated.is_empty() {
        members.remove(field.name());
    }
    let entry = |(key, value): (String, Value)| match value {
        Value::String(value) => Ok((key, value)),
        Value::Null => {
            nulls.insert((field, key.as_str().into()));
            Ok((key, String::new()))
        }
        _ => Err(unreadable),
    };
    stated.into_iter().map(entry).collect()
}
