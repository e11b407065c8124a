//! The policy among existing Services, other webhooks and the audit scanner.

use anyhow::Result;
use serde_json::{Value, json};

use crate::world::{MARKER, SCHEME, World, annotations, service};

pub fn existing_load_balancers_keep_their_keys(world: &World) -> Result<()> {
    let kubectl = world.kubectl("existing")?;
    let mut cleaning_up = service("cleaning-up", "ClusterIP", json!({SCHEME: "internal"}));
    cleaning_up["metadata"]["finalizers"] = json!(["service.k8s.aws/resources"]);
    let live = [
        service("bare", "LoadBalancer", Value::Null),
        service("public", "LoadBalancer", json!({SCHEME: "internet-facing"})),
        cleaning_up,
    ];
    for manifest in live.iter().chain([&service("plain", "ClusterIP", json!({SCHEME: "internal"}))]) {
        kubectl.send("create", manifest)?;
    }
    let _policy = world.install("enforcing")?;

    // As docs/operating.md sends Services through admission.
    kubectl
        .run("patch -f - --type=merge -p {}", &kubectl.run("get services -o yaml", "")?.succeeded()?.stdout)?
        .succeeded()
        .map(drop)?;
    for manifest in &live {
        let stored = kubectl.get(manifest["metadata"]["name"].as_str().unwrap())?;
        assert_eq!(
            (annotations(&stored), &stored["metadata"]["labels"]),
            (annotations(manifest), &json!({"team": "existing"}))
        );
    }
    assert_eq!(annotations(&kubectl.get("plain")?), json!({MARKER: SCHEME}));
    assert_eq!(
        annotations(&kubectl.send("replace", &service("public", "LoadBalancer", Value::Null))?),
        annotations(&live[1])
    );
    Ok(())
}

pub fn the_twin_catches_a_later_webhook(world: &World) -> Result<()> {
    let (kubectl, main) = (world.kubectl("undone")?, &world.pairs["main"]);
    let _mutating =
        world.server.install(&world.cluster, &[&main.mutating, &world.pairs["undoing"].mutating])?;
    let submitted = |name| service(name, "ClusterIP", json!({SCHEME: "internet-facing"}));
    assert_eq!(annotations(&kubectl.send("create", &submitted("slips-through"))?)[SCHEME], "internet-facing");

    let _twin = world.server.install(&world.cluster, &[&main.twin])?;
    let refusal = kubectl.refusal("create", &submitted("caught"))?;
    assert!(refusal.contains("service-annotations-twin") && refusal.contains(SCHEME), "{refusal}");
    Ok(())
}

pub fn the_audit_fails_on_drift(world: &World) -> Result<()> {
    let kubectl = world.kubectl("audit")?;
    let drifted = kubectl.send("create", &service("drifted", "LoadBalancer", Value::Null))?;
    let _policy = world.install("main")?;
    let repaired = kubectl.send("create", &service("repaired", "LoadBalancer", Value::Null))?;

    let audit = |deployment, stored| world.audit(deployment, stored);
    let main = &world.pairs["main"];
    assert_eq!(audit(&main.twin, &repaired)?["allowed"], true);
    let failure = audit(&main.twin, &drifted)?;
    assert!(
        failure["allowed"] == false && failure["status"]["message"].as_str().unwrap().contains(SCHEME),
        "{failure}"
    );
    assert_eq!(
        audit(&main.mutating, &drifted)?["allowed"],
        true,
        "a repair counts as a pass, which is why the twin audits"
    );
    Ok(())
}

pub fn system_namespaces_are_left_out(world: &World) -> Result<()> {
    let _policy = world.install("main")?;
    for namespace in ["kube-system", "kubewarden"] {
        let stored = world
            .kubectl(namespace)?
            .send("create", &service("web", "LoadBalancer", json!({"debug.example.com/a": "1"})))?;
        assert_eq!(annotations(&stored), json!({"debug.example.com/a": "1"}));
    }
    Ok(())
}
