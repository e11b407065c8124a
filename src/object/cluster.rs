//! What is known of the cluster. The engine reads nothing itself.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::rc::Rc;

use super::entries::Metadata;
use super::parts::Object;
use crate::budget::{Budget, TooCostly, Work};
use crate::keys::Field;
use crate::text::Text;

/// The Namespaces and Services that a request is judged among. The default has none.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Cluster<'a> {
    pub(crate) namespaces: BTreeMap<Text<'a>, Metadata<'a>>,
    /// By namespace and name.
    pub(crate) services: BTreeMap<(Text<'a>, Text<'a>), Metadata<'a>>,
    /// The Services have not been listed, as opposed to there being none.
    pub(crate) lacks_services: bool,
    pub(crate) namespace_failure: Option<ReadFailure>,
    pub(crate) services_failure: Option<ReadFailure>,
    /// For each key that was asked about, so that many requests cost one pass over the Services.
    holders: RefCell<BTreeMap<(Field, String), Holders>>,
}

/// For each item, its first two holders: one of them may be the Service that asks.
type Holders = BTreeMap<String, (Rc<str>, Option<Rc<str>>)>;

/// Why the host did not answer a read.
#[derive(Clone, Debug)]
pub enum ReadFailure {
    NotGranted,
    NotFound,
    NoCluster,
    TooLarge,
    Other(String),
}

impl<'a> Cluster<'a> {
    /// Keeps a Namespace or a Service, in place of an earlier one of its name. Other kinds are left out.
    pub fn add(&mut self, object: Object<'a>) {
        self.add_in(object, "");
    }

    /// Likewise, with the namespace of a Service that names none.
    pub fn add_in(&mut self, object: Object<'a>, namespace: &'a str) {
        let namespace = if object.namespace.is_empty() { namespace.into() } else { object.namespace };
        if *object.kind == *"Namespace" {
            self.namespaces
                .insert(object.name.clone(), with_name_label(object.document.metadata, object.name));
        } else if object.spec.is_some() {
            self.services.insert((namespace, object.name), object.document.metadata);
            self.holders.get_mut().clear();
        }
    }

    /// As it is before anything has been read.
    pub(crate) fn unread() -> Self {
        Self { lacks_services: true, ..Self::default() }
    }

    /// A Service other than `asking`, as `namespace/name`, that has the item under this key.
    pub(crate) fn rival(
        &self,
        field: Field,
        key: &str,
        item: &str,
        asking: &str,
        budget: &Budget,
    ) -> Result<Option<Rc<str>>, TooCostly> {
        budget.pay(Work::Visits(3))?;
        let (mut by_key, index) = (self.holders.borrow_mut(), (field, key.to_owned()));
        if !by_key.contains_key(&index) {
            by_key.insert(index.clone(), self.index(field, key, budget)?);
        }
        let holders = by_key.get(&index).and_then(|holders| holders.get(item));
        Ok(holders.and_then(
            |(first, second)| if **first == *asking { second.clone() } else { Some(first.clone()) },
        ))
    }

    fn index(&self, field: Field, key: &str, budget: &Budget) -> Result<Holders, TooCostly> {
        let mut holders = Holders::new();
        budget.pay(Work::Scanning(20 * self.services.len()))?;
        for ((namespace, name), metadata) in &self.services {
            let Some(value) = metadata[field].get(key) else { continue };
            let holder: Rc<str> = [namespace, "/", name].concat().into();
            for item in unique_items(value) {
                budget.pay(Work::Visits(4))?;
                let (first, second) = holders.entry(item).or_insert_with(|| (holder.clone(), None));
                if *first != holder {
                    second.get_or_insert_with(|| holder.clone());
                }
            }
        }
        Ok(holders)
    }
}

/// The API server gives every Namespace this label, which its manifest need not have.
fn with_name_label<'a>(mut metadata: Metadata<'a>, name: Text<'a>) -> Metadata<'a> {
    metadata.labels.insert("kubernetes.io/metadata.name".into(), name);
    metadata
}

/// The comma-separated items of a value, each in the one form that all ways of writing it share.
pub fn unique_items(value: &str) -> impl Iterator<Item = String> {
    let plain = |item: &str| {
        let item: String = item.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase).collect();
        let item = item.strip_suffix('.').unwrap_or(&item);
        item.parse::<IpAddr>().map_or_else(|_| item.to_owned(), |address| address.to_canonical().to_string())
    };
    value.split(',').map(plain).filter(|item| !item.is_empty())
}
