//! The parts of a Kubernetes object that the policy looks at.

mod document;
mod spec;

use std::fmt;

use serde::Deserialize;
use serde_json::value::RawValue;
use service_annotations_catalog::is_load_balancer_finalizer;

pub use document::{Document, Patched};
pub use spec::Spec;

use crate::entries::Metadata;
use crate::json::{any_item, parse, parse_text};
use crate::meter::Meter;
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
            spec,
            document,
        })
    }

    pub(crate) fn metadata(&self) -> &Metadata<'a> {
        &self.document.metadata
    }

    pub(crate) fn has_owner(&self, test: &dyn Fn(&str) -> bool, meter: &Meter) -> bool {
        let owners = paid_for(self.document.in_metadata.get("ownerReferences"), meter);
        any_item(owners, &mut |owner: Owner| owner.kind.is_some_and(|kind| test(&kind))).unwrap_or(false)
    }
}

#[derive(Deserialize)]
struct Owner<'a> {
    #[serde(borrow)]
    kind: Option<Text<'a>>,
}

fn same(a: Option<&RawValue>, b: Option<&RawValue>) -> bool {
    a.map(|raw| Text::from(raw.get())) == b.map(|raw| Text::from(raw.get()))
}

fn paid_for<'a>(raw: Option<&'a RawValue>, meter: &Meter) -> Option<&'a RawValue> {
    raw.filter(|raw| meter.pay(raw.get().len(), 80))
}

fn qualified_kind<'a>(api_version: &str, kind: Text<'a>) -> Result<Text<'a>, Unreadable> {
    match api_version.split_once('/') {
        _ if api_version.is_empty() => Err(Unreadable("apiVersion")),
        _ if kind.is_empty() => Err(Unreadable("kind")),
        Some((group, _)) if !group.is_empty() => Ok(Text::owned(&[group, "/", &kind].concat())),
        _ => Ok(kind),
    }
}
