//! Every folder of `examples/`, through the command and through the module.

use std::fs;
use std::path::PathBuf;

use policy_host::{Policy, request};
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

        for (object, judgement) in objects.iter().zip(output["objects"].as_array().unwrap()) {
            let old = stored.iter().find(|old| old["metadata"]["name"] == object["metadata"]["name"]);
            let reply = Policy::built().unwrap().validate(&settings, &request(object, old)).unwrap();
            assert_eq!(judgement["admitted"], reply.accepted);
            let findings = judgement["findings"].as_array().unwrap();
            let (denials, warnings): (Vec<_>, Vec<_>) =
                findings.iter().partition(|it| it["outcome"] == "denied");
            assert_eq!(
                json!(warnings.iter().map(|it| &it["message"]).collect::<Vec<_>>()),
                json!(reply.warnings)
            );
            assert!(
                denials.iter().all(|it| reply
                    .message
                    .as_ref()
                    .unwrap()
                    .contains(it["message"].as_str().unwrap()))
            );
            if reply.accepted {
                let files: [(_, &dyn AsRef<[u8]>); 3] = [
                    ("s.yaml", &text("settings.yaml")),
                    ("old.yaml", &text("stored.yaml")),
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
