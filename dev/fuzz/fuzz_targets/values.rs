//! The text is an annotation's value. The `invalid` check agrees with the parsers, `pairs` converges,
//! and each message stays one short line.
#![no_main]

use guarantees::{Cluster, Dice, History, Library, Write, properties};
use serde_json::{Value, json};
use service_annotations_catalog::{glob, keys};

libfuzzer_sys::fuzz_target!(|input: (u16, &str)| {
    let (index, value) = input;
    let parsed = || {
        keys().filter(|key| key.entries.iter().any(|entry| entry.value.is_some()) && !key.name.contains('*'))
    };
    let key = parsed().nth(usize::from(index) % parsed().count()).unwrap();
    let name = key.name.replace(['{', '}'], "");
    let create = |settings: Value| {
        let metadata = json!({"name": "web", "namespace": "shop", "annotations": {&name: value}});
        let history = History::of_one(Write {
            policy: &Library,
            settings,
            cluster: Cluster {
                namespace: Some(json!({"annotations": {"note": value}})),
                services: Some(vec![
                    json!({"metadata": {"name": "rival", "namespace": "a", "annotations": {&name: value}}}),
                ]),
            },
            stored: None,
            submitted: json!({"apiVersion": "v1", "kind": "Service", "metadata": metadata}),
        });
        let step = &history.steps[0];
        assert!(
            step.denial().split('\n').all(|line| line.len() < 1500 && !line.contains(char::is_control)),
            "{step}"
        );
        properties::convergent(&history, &mut Dice::new(&[])).unwrap();
        step.admitted().is_some()
    };

    let is_accepted = key.entries.iter().filter_map(|entry| entry.value).any(|it| it.accepts(value));
    assert!(is_accepted || !create(json!({"checks": {"invalid": "deny"}})), "{name} takes {value:?}");

    let note = "$(namespace.annotations.note)";
    for verbs in [
        json!({"values": {"*/*": {"within": ["10.0.0.0/8", "fd00::/8", note]}, "*.*": {"min": -1.5, "max": 100, "each": true}}}),
        json!({"values": {"*/*": {"integer": true}, "*.*": {"json": true}, &name: {"regex": note}}}),
        json!({"pairs": {&name: {"set": {"team": note}, "default": {"env": "a"}, "strip": ["t*"]}}}),
        json!({"unique": [&name]}),
    ] {
        create(json!({"rules": [{"name": "a", "annotations": verbs}]}));
    }
    assert!(glob::matches(value, &value.replace('*', "x*")) && glob::overlap(value, value));
});
