//! The parts of a Kubernetes object that the policy looks at.

use std::fmt;

use serde::Deserialize;
use serde_json::value::RawValue;
use service_annotations_catalog::is_load_balancer_finalizer;

use super::document::Document;
use super::entries::Metadata;
use super::spec::Spec;
use crate::json::{any_item, items, parse, parse_text};
use crate::keys::Field;
use crate::text::Text;

/// A Kubernetes object of any kind, borrowed from its JSON.
#[derive(Debug)]
pub struct Object<'a> {
    pub(crate) document: Document<'a>,
    /// `Kind` for the core group, else `group/Kind`.
    pub(crate) kind: Text<'a>,
    /// Or else its `generateName`.
    pub(crate) name: Text<'a>,
    pub(crate) namespace: Text<'a>,
    pub(crate) finalizers: Finalizers,
    pub(crate) is_being_deleted: bool,
    pub(crate) has_resource_version: bool,
    /// Only a core Service has one.
    pub(crate) spec: Option<Spec<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finalizers {
    None,
    Others,
    OfLoadBalancer,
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

impl<'a> Object<'a> {
    /// Reads an object.
    pub fn from_json(json: &'a str) -> Result<Self, Unreadable> {
        Self::read(serde_json::from_str(json).or(Err(Unreadable("the object")))?, None)
    }

    /// Most updates leave the spec alone, so one that is the same in `like` is not read again.
    pub(crate) fn read(document: Document<'a>, like: Option<&Self>) -> Result<Self, Unreadable> {
        let text = |raw, part| parse_text(raw).or(Err(Unreadable(part)));
        let in_metadata = |name| document.in_metadata.get(name);
        let kind = qualified_kind(
            &text(document.members.get("apiVersion"), "apiVersion")?,
            text(document.members.get("kind"), "kind")?,
        )?;
        let raw_spec = document.members.get("spec");
        let spec = match like {
            Some(like) if like.kind == kind && same(like.document.members.get("spec"), raw_spec) => {
                like.spec.clone()
            }
            _ if *kind == *"Service" => Some(parse(raw_spec).or(Err(Unreadable("spec")))?),
            _ => None,
        };
        let mut name = text(in_metadata("name"), "metadata.name")?;
        if name.is_empty() {
            name = text(in_metadata("generateName"), "metadata.generateName")?;
        }
        let mut finalizers = Finalizers::None;
        any_item(in_metadata("finalizers"), &mut |name: Text| {
            let of_load_balancer = is_load_balancer_finalizer(&name);
            finalizers = if of_load_balancer { Finalizers::OfLoadBalancer } else { Finalizers::Others };
            of_load_balancer
        })
        .or(Err(Unreadable("metadata.finalizers")))?;
        any_item(in_metadata("ownerReferences"), &mut |_: Owner| false)
            .or(Err(Unreadable("metadata.ownerReferences")))?;

        Ok(Self {
            kind,
            name,
            namespace: text(in_metadata("namespace"), "metadata.namespace")?,
            finalizers,
            is_being_deleted: !text(in_metadata("deletionTimestamp"), "metadata.deletionTimestamp")?
                .is_empty(),
            has_resource_version: parse_text(in_metadata("resourceVersion")).is_ok_and(|it| !it.is_empty()),
            spec,
            document,
        })
    }

    pub(crate) fn metadata(&self) -> &Metadata<'a> {
        &self.document.metadata
    }

    /// Whether a patch gives the key a value, or removes it.
    pub(crate) fn states(&self, field: Field, key: &str) -> bool {
        self.metadata()[field].has_slot(key)
    }

    pub(crate) fn owner_kinds(&self) -> Vec<Text<'a>> {
        items(self.document.in_metadata.get("ownerReferences"), |owner: Owner| owner.kind)
    }

    /// Whether the spec and the owners are the same bytes in both.
    pub(crate) fn has_details_of(&self, other: &Self) -> bool {
        let [mine, theirs] = [&self.document, &other.document];
        same(mine.members.get("spec"), theirs.members.get("spec"))
            && same(mine.in_metadata.get("ownerReferences"), theirs.in_metadata.get("ownerReferences"))
    }
}

#[derive(Deserialize)]
struct Owner<'a> {
    #[serde(borrow)]
    kind: Option<Text<'a>>,
}

fn same(a: Option<&RawValue>, b: Option<&RawValue>) -> bool {
    a.map(RawValue::get) == b.map(RawValue::get)
}

fn qualified_kind<'a>(api_version: &str, kind: Text<'a>) -> Result<Text<'a>, Unreadable> {
    match api_version.split_once('/') {
        _ if api_version.is_empty() => Err(Unreadable("apiVersion")),
        _ if kind.is_empty() => Err(Unreadable("kind")),
        Some((group, _)) if !group.is_empty() => Ok(Text::owned(&[group, "/", &kind].concat())),
        _ => Ok(kind),
    }
}
