//! The library's verdict, for what the reply gives only as prose.

use serde_json::Value;
use service_annotations_policy::{Cluster, Object, Request, Settings, Verdict, judge};

use crate::step::Write;

/// Judges the write with all that its cluster has, and hands the verdict to `look`. Services that
/// cannot be read count as none.
pub fn judged<T>(write: &Write, look: impl FnOnce(&Verdict) -> T) -> T {
    let (settings, submitted) = (write.settings.to_string(), write.submitted.to_string());
    let stored = write.stored.as_ref().map(Value::to_string);
    let namespace = write.cluster.namespace_named(&write.submitted["metadata"]["namespace"]);
    let known: Vec<_> =
        namespace.iter().chain(write.cluster.services.iter().flatten()).map(Value::to_string).collect();
    let read = |json| Object::from_json(json).unwrap();
    let request = match &stored {
        Some(stored) => Request::update(read(&submitted), read(stored)),
        None => Request::create(read(&submitted)),
    };
    let mut cluster = Cluster::default().on(service_annotations_policy::today());
    known.iter().for_each(|json| cluster.add(read(json)));
    look(&judge(&Settings::from_json(&settings).unwrap(), &request.by("alice"), &cluster))
}
