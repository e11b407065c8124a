//! Which kinds of entrance a report has seen. It can vouch for no other.

use std::collections::{BTreeMap, BTreeSet};

use service_annotations_catalog::{EntranceKind, entrance_kinds};

use crate::survey::{ClusterReading, Survey};

/// No cluster of today serves these.
const RETIRED_GROUPS: [&str; 2] = ["extensions", "networking.x-k8s.io"];

/// `Service`, or else `group/Kind`. Files cannot show that a cluster has none of a kind, and an API server can.
pub fn unseen_kinds(survey: &Survey, reading: Option<&ClusterReading>) -> Vec<String> {
    let given: BTreeSet<_> =
        survey.entrances.iter().map(|it| it.kind.map(|kind| (kind.group, kind.kind))).collect();
    let others = entrance_kinds().iter().filter(|kind| !RETIRED_GROUPS.contains(&kind.group)).map(Some);
    let unseen = [None].into_iter().chain(others).filter_map(|kind: Option<&EntranceKind>| {
        let name = kind.map_or_else(|| "Service".to_owned(), EntranceKind::qualified);
        let is_given = || given.contains(&kind.map(|kind| (kind.group, kind.kind)));
        reading.map_or_else(|| !is_given(), |it| it.lacks(&name)).then_some(name)
    });
    unseen.collect()
}

/// The ways in which an approval can name one of the `unseen` kinds, and none of the `seen`.
pub fn names(unseen: &[String], seen: &BTreeMap<String, usize>) -> Vec<String> {
    let short =
        unseen.iter().filter_map(|kind| kind.rsplit('/').next()).filter(|kind| !seen.contains_key(*kind));
    short.map(str::to_owned).chain(unseen.iter().cloned()).collect()
}
