//! The library's verdict, for what the reply gives only as prose.

use serde_json::Value;
use service_annotations_policy::{Object, Request, Settings, Verdict, judge};

use crate::step::Write;

/// Judges the write with all that its cluster has, and hands the verdict to `look`.
pub fn judged<T>(write: &Write, look: impl FnOnce(&Verdict) -> T) -> T {
    let (settings, submitted) = (write.settings.to_string(), write.submitted.to_string());
    let stored = write.stored.as_ref().map(Value::to_string);
    let read = |json| Object::from_json(json).unwrap();
    let request = match &stored {
        Some(stored) => Request::update(read(&submitted), read(stored)),
        None => Request::create(read(&submitted)),
    };
    look(&judge(&Settings::from_json(&settings).unwrap(), &request))
}
