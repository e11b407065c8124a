//! Every folder of `examples/`, through the command and through the module.

use std::fs;
use std::path::PathBuf;

use policy_host::{FakeCluster, Policy, request};
use serde_json::{Value, json};

use crate::{repository, run, run_in};

fn examples() -> Vec<(PathBuf, &'static str)> {
    let folders = fs::read_dir(repository("examples"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|it| it.is_dir());
    let options = |folder: &PathBuf| match folder.join("stored.yaml").exists() {
        true => "--settings settings.yaml --old stored.yaml manifests.yaml",
        false => "--settings settings.yaml manifests.yaml",
    };
    let examples: Vec<_> = folders.map(|folder| (folder.clone(), options(&folder))).collect();
    assert!(examples.len() >= 8);
    examples
}

fn documents(text: &str) -> Vec<Value> {
    serde_saphyr::from_multiple(text).unwrap()
}

#[test]
fn each_example_gives_its_expected_result() {
    let update = if std::env::var_os("UPDATE_EXPECT").is_some() { " --update" } else { "" };
    let ran = run_in(&repository("examples"), &format!("test .{update}"));
    assert!(ran.code == 0, "if this is intended, run `make generate`:\n{}{}", ran.stdout, ran.stderr);
    assert!(ran.stdout.contains(&format!("\n{} passed", examples().len())), "{}", ran.stdout);
}

#[test]
fn the_command_agrees_with_the_module_on_every_example() {
    for (folder, options) in examples() {
        let text = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
        let (settings, stored) =
            (documents(&text("settings.yaml")).remove(0), documents(&text("stored.yaml")));
        let output: Value =
            serde_json::from_str(&run_in(&folder, &format!("check --format json {options}")).stdout).unwrap();
        let objects = documents(&text("manifests.yaml"));
        assert_eq!(output["objects"].as_array().unwrap().len(), objects.len());

        let cluster = FakeCluster::of(stored.iter().chain(&objects).cloned());
        let policy = Policy::built().unwrap().in_cluster(&cluster);
        for (object, judgement) in objects.iter().zip(output["objects"].as_array().unwrap()) {
            let old = stored.iter().find(|old| old["metadata"]["name"] == object["metadata"]["name"]);
            let reply = policy.validate(&settings, &request(object, old)).unwrap();
            assert_eq!(judgement["admitted"], reply.accepted);
            // A reply groups its findings, and leaves out the repairs that a denial kept from happening.
            let (denial, warnings) = (reply.message.clone().unwrap_or_default(), reply.warnings.concat());
            let findings = judgement["findings"].as_array().unwrap();
            assert_eq!(findings.is_empty(), denial.is_empty() && warnings.is_empty());
            for finding in findings.iter().filter(|it| reply.accepted || it["outcome"] == "denied") {
                let told = if reply.accepted { &warnings } else { &denial };
                let source = finding["rule"].as_str().or(finding["check"].as_str()).unwrap_or_default();
                assert!(
                    told.contains(source) && told.contains(finding["key"].as_str().unwrap()),
                    "{finding}"
                );
            }
            if reply.accepted {
                let namespaces = objects.iter().filter(|it| it["kind"] == "Namespace");
                let known = json!({"apiVersion": "v1", "kind": "List", "items": stored.iter().chain(namespaces).collect::<Vec<_>>()}).to_string();
                let files: [(_, &dyn AsRef<[u8]>); 3] = [
                    ("s.yaml", &text("settings.yaml")),
                    ("old.yaml", &known),
                    ("m.json", &object.to_string()),
                ];
                let mut fixed: Value =
                    serde_json::from_str(&run("fix --settings s.yaml --old old.yaml m.json", &files).stdout)
                        .unwrap();
                fixed["metadata"].as_object_mut().unwrap().retain(|_, value| *value != json!({}));
                assert_eq!(&fixed, reply.mutated_object.as_ref().unwrap_or(object));
            }
        }
    }
}
