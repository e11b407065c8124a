//! What is known of the cluster. The engine reads nothing itself.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::IpAddr;

use smol_str::{SmolStr, format_smolstr};

use super::Object;
use super::metadata::Metadata;
use crate::budget::{Budget, TooCostly, Work};
use crate::date::Date;
use crate::keys::Field;

/// The Namespaces and Services that a request is judged among, and the date. The default has none.
#[derive(Debug, Default)]
pub struct Cluster {
    pub(crate) today: Option<Date>,
    pub(crate) namespaces: BTreeMap<SmolStr, Metadata>,
    /// By namespace and name.
    pub(crate) services: BTreeMap<(SmolStr, SmolStr), Metadata>,
    /// The Services have not been listed, as opposed to there being none.
    pub(crate) lacks_services: bool,
    pub(crate) namespace_failure: Option<ReadFailure>,
    pub(crate) services_failure: Option<ReadFailure>,
    /// For each key that was asked about, so that many requests cost one pass over the Services.
    holders: RefCell<BTreeMap<(Field, String), Holders>>,
}

/// For each item, its first two holders: one of them may be the Service that asks.
type Holders = BTreeMap<String, (SmolStr, Option<SmolStr>)>;

/// Why the host did not answer a read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ReadFailure {
    NotGranted,
    NotFound,
    NoCluster,
    TooLarge,
    /// The cause is logged, and kept from the object's author.
    Other,
}

impl Cluster {
    /// Gives the date in UTC. Without it, an approval that has an end counts as expired.
    pub fn on(self, today: Option<Date>) -> Self {
        Self { today, ..self }
    }

    /// Keeps a Namespace or a Service, in place of an earlier one of its name. Other kinds are left out.
    pub fn add(&mut self, object: Object) {
        self.add_in(object, "");
    }

    /// Likewise, with the namespace of a Service that names none.
    pub fn add_in(&mut self, object: Object, namespace: &str) {
        let namespace =
            SmolStr::new(if object.namespace().is_empty() { namespace } else { object.namespace() });
        let name = SmolStr::new(object.name());
        if object.kind == "Namespace" {
            self.namespaces.insert(name.clone(), with_name_label(object.metadata, name));
        } else if object.service.is_some() {
            self.services.insert((namespace, name), object.metadata);
            self.holders.get_mut().clear();
        }
    }

    /// One of which nothing is known, not even that it has no Services.
    pub fn unread() -> Self {
        Self { lacks_services: true, ..Self::default() }
    }

    /// A Service other than `asking`, as `namespace/name`, that has the item under this key.
    pub(crate) fn other_holder(
        &self,
        field: Field,
        key: &str,
        item: &str,
        asking: &str,
        budget: &Budget,
    ) -> Result<Option<SmolStr>, TooCostly> {
        let (mut by_key, index) = (self.holders.borrow_mut(), (field, key.to_owned()));
        if !by_key.contains_key(&index) {
            by_key.insert(index.clone(), self.index(field, key, budget)?);
        }
        let holders = by_key.get(&index).and_then(|holders| holders.get(item));
        Ok(holders
            .and_then(|(first, second)| if first == asking { second.clone() } else { Some(first.clone()) }))
    }

    fn index(&self, field: Field, key: &str, budget: &Budget) -> Result<Holders, TooCostly> {
        let mut holders = Holders::new();
        for ((namespace, name), metadata) in &self.services {
            for item in unique_items(metadata[field].get(key).map_or("", |value| value), 1, budget)? {
                let holder = format_smolstr!("{namespace}/{name}");
                let (first, second) = holders.entry(item).or_insert_with(|| (holder.clone(), None));
                if *first != holder {
                    second.get_or_insert(holder);
                }
            }
        }
        Ok(holders)
    }
}

/// The API server gives every Namespace this label, which its manifest need not have.
fn with_name_label(mut metadata: Metadata, name: SmolStr) -> Metadata {
    metadata.labels.insert("kubernetes.io/metadata.name".into(), name);
    metadata
}

/// The comma-separated items of a value, each in the one form that all ways of writing it share.
pub fn unique_items<'v>(
    value: &'v str,
    lookups_each: usize,
    budget: &Budget,
) -> Result<impl Iterator<Item = String> + use<'v>, TooCostly> {
    let lookups = value.split_terminator(',').count() as u64 * lookups_each as u64;
    budget.pay(Work::UniqueItems { bytes: value.len(), lookups })?;
    let plain = |item: &str| {
        let item: String = item.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect();
        let item = item.strip_suffix('.').unwrap_or(&item);
        item.parse::<IpAddr>().map_or_else(|_| item.to_owned(), |address| address.to_canonical().to_string())
    };
    Ok(value.split(',').map(plain).filter(|item| !item.is_empty()))
}
