//! The text is an annotation's value. The `invalid` check agrees with the parsers, and its message
//! and that of each constraint stay one short line.
#![no_main]

use guarantees::{Step, properties};
use serde_json::json;
use service_annotations_catalog::{glob, keys};

libfuzzer_sys::fuzz_target!(|input: (u16, &str)| {
    let (index, value) = input;
    let parsed = || {
        keys().filter(|key| key.entries.iter().any(|entry| entry.value.is_some()) && !key.name.contains('*'))
    };
    let key = parsed().nth(usize::from(index) % parsed().count()).unwrap();
    let name = key.name.replace(['{', '}'], "");
    let service = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": {name: value}}});

    let checked = Step::run(&json!({"checks": {"invalid": "deny"}}), &service, None);
    let is_accepted = key.entries.iter().filter_map(|entry| entry.value).any(|it| it.accepts(value));
    assert_eq!(checked.admitted().is_some(), is_accepted, "{checked:?}");

    let constraints = json!({"*/*": {"within": ["10.0.0.0/8", "fd00::/8"]}, "*.*": {"min": -1.5, "max": 100, "each": true}});
    let constrained =
        Step::run(&json!({"rules": [{"name": "a", "annotations": {"values": constraints}}]}), &service, None);
    for step in [checked, constrained] {
        let reply = properties::answers(step.payload().to_string().as_bytes());
        let mut lines = reply["message"].as_str().unwrap_or_default().split('\n');
        assert!(
            lines.all(|line| line.len() < 800 && line.bytes().all(|byte| matches!(byte, b' '..=b'~'))),
            "{reply}"
        );
    }
    assert!(glob::matches(value, &value.replace('*', "x*")) && glob::overlap(value, value));
});
