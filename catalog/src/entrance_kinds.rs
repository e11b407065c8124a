//! The kinds besides Service that can make something reachable, and the classes whose names are fixed.

use crate::tables::{ENTRANCE_KINDS, FIXED_CLASSES};
use crate::{Address, GoesBy};

/// A kind of entrance.
#[derive(Debug, PartialEq, Eq)]
pub struct EntranceKind {
    /// Its API group.
    pub group: &'static str,
    /// Its name.
    pub kind: &'static str,
    /// The name of its resource.
    pub plural: &'static str,
    /// What decides who can reach it.
    pub goes_by: GoesBy,
    /// The annotations and `spec.` fields that hold its class. With none of them, it has no class.
    pub class_places: &'static [&'static str],
    /// Those that only some controllers read, so that others take it for classless all the same.
    pub further_class_places: &'static [&'static str],
    /// Where it lists what it makes reachable.
    pub publishes: &'static [Publishes],
    /// Where this is written down.
    pub source: &'static str,
}

/// Where a kind lists hosts, paths, listeners or backends.
#[derive(Debug, PartialEq, Eq)]
pub struct Publishes {
    /// What a message calls one.
    pub what: &'static str,
    /// A pattern of the annotations that hold them as JSON, which is read in lower case. None for the object itself.
    pub annotation: Option<&'static str>,
    /// The path to each, in which `[]` goes through a list.
    pub each: &'static str,
    /// The paths to the members that tell one from another, each perhaps with `=DEFAULT`. If empty, the whole does.
    pub by: &'static [&'static str],
    /// An empty list stands for any.
    pub empty_is_any: bool,
    /// The item that an object has without the annotation: the first that names no other annotation, or one that is filled.
    pub by_default: &'static [(Option<&'static str>, &'static str)],
}

/// Classes of Gateway whose names their controller fixes.
#[derive(Debug, PartialEq, Eq)]
pub struct FixedClasses {
    /// Their names.
    pub names: &'static [&'static str],
    /// What address they give.
    pub address: Address,
    /// No parameter, named address or annotation changes that.
    pub is_final: bool,
    /// Ingresses can have them too.
    pub of_ingresses_too: bool,
    /// Where this is written down.
    pub source: &'static str,
}

impl EntranceKind {
    /// The one that is written `group/Kind`.
    pub fn named(qualified: &str) -> Option<&'static Self> {
        let name = qualified.split_once('/')?;
        ENTRANCE_KINDS.iter().find(|it| (it.group, it.kind) == name)
    }

    /// `group/Kind`.
    pub fn qualified(&self) -> String {
        format!("{}/{}", self.group, self.kind)
    }
}

/// Every kind of entrance but Service.
pub fn entrance_kinds() -> &'static [EntranceKind] {
    ENTRANCE_KINDS
}

/// Every class whose name is fixed.
pub fn fixed_classes() -> &'static [FixedClasses] {
    FIXED_CLASSES
}
