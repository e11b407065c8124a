//! Reads from the cluster, through the host.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::json::{self, Members};
use crate::keys::{ByField, Field, spellings};
use crate::object::{Cluster, Entries, Metadata, ReadFailure};
use crate::settings::{Read, Settings};
use crate::text::Text;

/// It bounds memory and time. About 45,000 ordinary Services fit.
const MAX_ANSWER_BYTES: usize = 16 << 20;

/// Makes one of the host's `kubernetes` calls, given its operation and its JSON.
pub type HostCall<'h> = &'h dyn Fn(&str, &[u8]) -> Result<Vec<u8>, String>;

/// The host's answers, which the cluster borrows from. Each kind is read at most once.
pub struct Reader<'h> {
    host_call: HostCall<'h>,
    namespace: OnceCell<Result<Vec<u8>, String>>,
    services: OnceCell<Result<Vec<u8>, String>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Item<'a> {
    metadata: ItemMetadata<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct ItemMetadata<'a> {
    name: Option<Text<'a>>,
    namespace: Option<Text<'a>>,
    annotations: Option<&'a RawValue>,
    labels: Option<&'a RawValue>,
}

impl<'h> Reader<'h> {
    pub fn new(host_call: HostCall<'h>) -> Self {
        Self { host_call, namespace: OnceCell::new(), services: OnceCell::new() }
    }

    pub fn has_tried(&self, read: Read) -> bool {
        if read == Read::Namespace { &self.namespace } else { &self.services }.get().is_some()
    }

    #[inline(never)]
    pub fn read_namespace<'a>(&'a self, name: &Text<'a>, cluster: &mut Cluster<'a>) {
        #[derive(Serialize)]
        struct Query<'q> {
            api_version: &'q str,
            disable_cache: bool,
            kind: &'q str,
            name: &'q str,
        }

        let query = Query { api_version: "v1", disable_cache: false, kind: "Namespace", name };
        let answer = self.namespace.get_or_init(|| {
            (self.host_call)("get_resource", &serde_json::to_vec(&query).map_err(|error| error.to_string())?)
        });
        match parse::<Item>(answer).and_then(|item| item.metadata.keys(None)) {
            Ok(keys) => drop(cluster.namespaces.insert(name.clone(), keys)),
            Err(failure) => cluster.namespace_failure = Some(failure),
        }
    }

    #[inline(never)]
    pub fn read_services<'a>(&'a self, settings: &Settings, cluster: &mut Cluster<'a>) {
        #[derive(Deserialize)]
        struct List<'a> {
            #[serde(borrow)]
            items: Vec<Item<'a>>,
        }

        // Each distinct query is a permanent watch in the host, so nothing of the request goes into it.
        let query = br#"{"api_version":"v1","kind":"Service","field_masks":["metadata"]}"#;
        let answer = self.services.get_or_init(|| (self.host_call)("list_resources_all", query));
        let wanted = unique_keys(settings);
        let kept = parse::<List>(answer).and_then(|list| {
            for Item { metadata } in list.items {
                let keys = metadata.keys(Some(&wanted))?;
                if keys.slots() > 0 {
                    cluster.services.insert(
                        (metadata.namespace.unwrap_or_default(), metadata.name.unwrap_or_default()),
                        keys,
                    );
                }
            }
            Ok(())
        });
        (cluster.lacks_services, cluster.services_failure) = (kept.is_err(), kept.err());
    }
}

impl<'a> ItemMetadata<'a> {
    /// Only the wanted ones, or else all.
    fn keys(&self, wanted: Option<&ByField<BTreeSet<&str>>>) -> Result<Metadata<'a>, ReadFailure> {
        let entries = |field: Field, raw: Option<&'a RawValue>| {
            let wanted = wanted.map(|wanted| &wanted[field]);
            let Members(mut members) =
                json::parse(raw.filter(|_| wanted.is_none_or(|keys| !keys.is_empty())))
                    .map_err(unreadable)?;
            members.retain(|(key, _)| wanted.is_none_or(|keys| keys.contains(&**key)));
            members.shrink_to_fit();
            Ok(Entries::new(Members(members)))
        };
        Ok(Metadata {
            annotations: entries(Field::Annotations, self.annotations)?,
            labels: entries(Field::Labels, self.labels)?,
        })
    }
}

fn unique_keys<'s>(settings: &'s Settings) -> ByField<BTreeSet<&'s str>> {
    let mut keys = ByField::<BTreeSet<_>>::default();
    for (field, verbs) in settings.rules.iter().flat_map(|rule| rule.all_verbs()) {
        keys[field].extend(verbs.unique.iter().flat_map(|key| spellings::both(field, key)));
    }

    keys
}

/// The host's errors have no codes, only these texts.
fn parse<'a, T: Deserialize<'a>>(answer: &'a Result<Vec<u8>, String>) -> Result<T, ReadFailure> {
    match answer {
        Ok(json) if json.len() > MAX_ANSWER_BYTES => Err(ReadFailure::TooLarge),
        Ok(json) => {
            serde_json::from_str(simdutf8::basic::from_utf8(json).map_err(unreadable)?).map_err(unreadable)
        }
        Err(error) if error.contains("not been granted") || error.contains("host capability") => {
            Err(ReadFailure::NotGranted)
        }
        Err(error) if error.contains("Cannot find v1/Namespace") => Err(ReadFailure::NotFound),
        Err(error) if error.contains("not initialized") => Err(ReadFailure::NoCluster),
        Err(error) => Err(ReadFailure::Other(error.clone())),
    }
}

/// The cause is left out, since it could quote another tenant's object.
fn unreadable<E>(_: E) -> ReadFailure {
    ReadFailure::Other("its answer is unreadable".to_owned())
}
