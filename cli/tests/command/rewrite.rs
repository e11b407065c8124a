//! Repairs in every layout: the result means what the policy decided, and keeps its comments.

use serde_json::{Value, json};
use service_annotations::{Input, Inputs, SourceFile};

/// Each has `junk`, and `ttl` at most once. A comment that says `kept` is on no line of `junk` alone.
const ANNOTATIONS: [&str; 22] = [
    "  annotations: # kept\n    # kept\n    junk: a # goes\n    # kept\n",
    "  annotations: &own # kept\n    junk: &value a\n    copy: *value # kept\n",
    "  annotations: !!map\n      junk: >-\n        a\n\n        b\n      # kept\n",
    "  annotations:\n    junk: a\n    ttl: !!binary NQ== # kept\n",
    "  annotations:\n    junk: a\n    ttl : # kept\n      'five'\n    z:\n",
    "  annotations:\n    junk: a\n    ttl:\n    z: |+\n      text\n\n",
    "  annotations:\n    junk: a\n    ttl: >- # kept\n      a\n      b\n    # kept\n",
    "  annotations:\n    junk: a\n    ttl: |\n    z: \"a\\x85\\tb\"\n",
    "  annotations:\n    junk: a\n    junk: a\n    z: a\n      b\n",
    "  annotations: *base # kept\n",
    "  annotations:\n    <<: *base # kept\n",
    "  annotations:\n    junk: own\n    <<: [*base, {junk: b}] # kept\n",
    "  annotations:\n    <<:\n      # kept\n      junk: b\n    junk: own\n",
    "  <<: {annotations: *base} # kept\n",
    "  annotations: {junk: a} # kept\n",
    "  annotations: { a: b, junk: a } # kept\n",
    "  annotations: {junk: a, ttl, z: 'a, b}',} # kept\n",
    "  annotations: { # kept\n    a: b, # kept\n    junk: a # goes\n    # kept\n  }\n",
    "  annotations: {\n    junk: a,\n    z: b # kept\n  }\n",
    "  annotations: {\n    # kept\n    junk: a,\n  }\n",
    "  annotations: { a: b # kept\n    , junk: a\n    , z: b }\n",
    "  annotations: {a: b, junk: a, # kept\n    z: b}\n",
];
const LABELS: [&str; 7] = [
    "",
    "  labels: # kept\n",
    "  labels: ~ # kept\n",
    "  labels: &labels {} # kept\n",
    "  labels: { # kept\n    }\n",
    "  labels: *base\n",
    "  labels: &labels\n    app: web # kept\n",
];

fn read(text: &str) -> (Inputs, Vec<Value>) {
    let mut inputs = Inputs::default();
    inputs.manifests.push(Input::new(SourceFile::new("m", text)));
    assert_eq!(inputs.manifests[0].errors(), [], "{text}");
    let objects = inputs.resources().map(|it| serde_json::from_str(it.json()).unwrap()).collect();
    (inputs, objects)
}

fn assert_repaired(text: &str, sets: bool) {
    let verbs = if sets { ", set: {ttl: '60'}}, labels: {set: {team: shop}" } else { "" };
    let settings = format!("rules: [{{name: a, annotations: {{strip: [junk]{verbs}}}}}]");
    let (inputs, mut objects) = read(text);
    for object in &mut objects {
        object["metadata"]["annotations"].as_object_mut().unwrap().remove("junk");
        if sets {
            object["metadata"]["annotations"]["ttl"] = json!("60");
            object["metadata"]["labels"]["team"] = json!("shop");
        }
    }
    let review = inputs.review(&SourceFile::new("s", &settings)).unwrap();
    let repaired = review.repaired().unwrap_or_else(|errors| panic!("{errors}\n{text}")).unwrap();
    assert_eq!(read(&repaired).1, objects, "{text}");
    assert_eq!(repaired.matches("# kept").count(), text.matches("# kept").count(), "{repaired}");
    assert_eq!(repaired.replace("\r\n", "").contains('\n'), !text.contains('\r'), "{repaired:?}");
}

#[test]
fn every_layout_of_yaml_is_repaired_and_keeps_its_comments() {
    const HEAD: &str =
        "x: &base {junk: a, ttl: old, z: b} # kept\napiVersion: v1\nkind: Service\nmetadata:\n  name: web\n";
    for (annotations, labels) in ANNOTATIONS.iter().flat_map(|it| LABELS.map(|labels| (it, labels))) {
        let selector = if labels.contains('&') { "*labels" } else { "*base" };
        let spec = format!("spec: # kept\n  selector:\n    app: other # kept\n    <<: {selector}\n");
        let object = [HEAD, annotations, labels, &spec].concat();
        let list =
            format!("apiVersion: v1\nkind: List\nitems:\n- {}\n", object.trim_end().replace('\n', "\n  "));
        let unended = [HEAD, labels, annotations].concat().trim_end().to_owned();
        for text in [object.replace('\n', "\r\n"), format!("{object}---\n{object}"), list, unended] {
            // Without any anchor, a block is edited apart from its document.
            let plain =
                text.replace("&base ", "").replace("<<: *base\n", "z: b\n").replace("<<: *base\r", "z: b\r");
            let plain = Some(plain).filter(|_| !annotations.contains('*') && !labels.contains('*'));
            for text in [text].into_iter().chain(plain) {
                assert_repaired(&text, true);
                assert_repaired(&text, false);
            }
        }
    }
}

#[test]
fn json_stays_json() {
    for annotations in [
        json!({"junk": "a"}),
        json!({"a": "b", "junk": "a"}),
        json!({"junk": "a", "ttl": null, "z": "\u{85}"}),
    ] {
        let object = json!({"apiVersion": "v1", "kind": "Service", "metadata": {"annotations": annotations}});
        let list = json!({"apiVersion": "v1", "kind": "List", "items": [object, object]});
        for text in [format!("{object}\n"), format!("{object:#}"), format!("{list}\n"), format!("{list:#}")] {
            let text = text.replace('\u{85}', "\\u0085");
            assert_repaired(&text, true);
            assert_repaired(&text, false);
            let settings = SourceFile::new("s", crate::SETTINGS);
            let repaired = read(&text).0.review(&settings).unwrap().repaired().unwrap().unwrap();
            assert!(serde_json::from_str::<Value>(&repaired).is_ok(), "{repaired}");
        }
    }
}
