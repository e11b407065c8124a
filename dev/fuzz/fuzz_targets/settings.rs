//! The bytes are settings. If they are valid, the guarantees hold for them on random requests.
#![no_main]

use guarantees::{Dice, History, Step, properties};
use serde_json::Value;
use service_annotations_policy::Settings;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    properties::answers(bytes);
    let Ok(settings @ Value::Object(_)) = serde_json::from_slice(bytes) else { return };
    if Settings::from_json(&settings.to_string()).is_ok() {
        let mut dice = Dice::new(bytes);
        let History(steps) = History::draw(&mut dice);
        let history =
            History(steps.iter().map(|it| Step::run(&settings, &it.submitted, it.stored.as_ref())).collect());
        assert!(
            history.0.iter().all(|step| step.reply["code"].is_null()),
            "valid settings cannot be applied"
        );
        for property in [
            properties::minimal,
            properties::convergent,
            properties::self_consistent,
            properties::never_stuck,
        ] {
            property(&history, &mut dice);
        }
    }
});
