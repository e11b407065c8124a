//! The pair that the playground exports, taken from the function that its page calls.

use std::fs;

use anyhow::{Context, Result};
use e2e::{Controller, repository};
use serde_json::Value;

use crate::world::{Kubectl, MODULE, SCHEME, World, annotations, assert_denial};

pub fn the_playgrounds_first_example_is_enforced(world: &World) -> Result<()> {
    let read = |file| fs::read_to_string(repository("playground/first-example").join(file));
    let exported = playground::export::manifest(&read("settings.yaml")?, MODULE, Vec::new());
    let exported: Value = serde_json::from_str(&exported)?;
    let pair = exported["text"].as_str().with_context(|| format!("nothing is exported: {exported}"))?;

    let cluster = world.empty_cluster()?;
    let (kubectl, mut controller) = (Kubectl::new(&cluster, "shop")?, Controller::start(&cluster)?);
    kubectl.run("apply --validate=strict -f -", pair)?.succeeded().map(drop)?;
    controller.reconcile()?;

    let refusal = kubectl.run("apply -f -", &read("manifests.yaml")?)?.failed()?;
    assert_denial(&refusal, &["Ingress shop/admin", "nginx-internal"]);
    assert!(kubectl.run("get ingress admin", "")?.failed()?.contains("NotFound"));
    kubectl.run("get ingress www", "")?.succeeded().map(drop)?;
    assert_eq!(annotations(&kubectl.get("database")?)[SCHEME], "internal");
    Ok(())
}
