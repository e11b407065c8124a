//! The bytes are a payload. It gets a usable reply; if it is a real request, the guarantees hold.
#![no_main]

use guarantees::{Dice, History, Step, properties};
use serde_json::Value;
use service_annotations_policy::Settings;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    properties::answers(bytes);
    let Ok(payload) = serde_json::from_slice::<Value>(bytes) else { return };
    let (settings, object) = (&payload["settings"], &payload["request"]["object"]);
    if settings.is_object()
        && object["metadata"].is_object()
        && Settings::from_json(&settings.to_string()).is_ok()
    {
        let history = History(vec![Step::run(settings, object, payload["request"].get("oldObject"))]);
        for property in [properties::minimal, properties::convergent, properties::self_consistent] {
            property(&history, &mut Dice::new(bytes));
        }
    }
});
