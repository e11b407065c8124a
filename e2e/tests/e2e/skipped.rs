//! The writes that the pair from `manifest` is not called for. A policy server that is down shows which they are.

use anyhow::Result;
use e2e::{Deployment, Output, PolicyServer, read_yaml};
use serde_json::{Value, json};

use crate::world::{
    Kubectl, SCHEME, World, assert_denial, assert_unanswered, deploy, ingress, manifest, service,
};

const FINALIZERS: [&str; 2] = ["service.k8s.aws/resources", "example.com/hold"];

fn settings() -> Value {
    json!({
        "roles": {"guarded": {"kinds": ["Service", "ServiceAccount"], "namespaces": ["shop"]}},
        "rules": [{"name": "no-debug", "roles": ["guarded"], "annotations": {"deny": ["debug.example.com/*"]}}],
    })
}

fn held(mut object: Value) -> Value {
    object["metadata"]["finalizers"] = json!(FINALIZERS);
    object
}

fn patch(kubectl: &Kubectl, object: &str, patch: &Value) -> Result<Output> {
    kubectl.run(&format!("patch {object} --type=merge --patch-file=/dev/stdin"), &patch.to_string())
}

fn assert_metadata_needs_the_server(kubectl: &Kubectl, object: &str) -> Result<()> {
    let owner = json!({"apiVersion": "v1", "kind": "Secret", "name": "owner", "uid": "1"});
    for metadata in [
        json!({"annotations": {"team": "b"}}),
        json!({"annotations": null}),
        json!({"labels": {"team": "b"}}),
        json!({"ownerReferences": [owner]}),
    ] {
        assert_unanswered(&patch(kubectl, object, &json!({"metadata": metadata}))?.failed()?);
    }
    Ok(())
}

/// Some controllers send the whole object back, and others a patch.
fn delete_as_its_controllers_would(kubectl: &Kubectl, object: &str) -> Result<()> {
    kubectl.run(&format!("delete {object} --wait=false"), "")?.succeeded().map(drop)?;
    let mut stored = kubectl.json(&format!("get {object}"), "")?;
    stored["metadata"]["finalizers"] = json!([FINALIZERS[1]]);
    assert_eq!(kubectl.send("replace", &stored)?["metadata"]["finalizers"], json!([FINALIZERS[1]]));
    patch(kubectl, object, &json!({"metadata": {"finalizers": null}}))?.succeeded().map(drop)?;
    assert!(kubectl.run(&format!("get {object}"), "")?.failed()?.contains("NotFound"));
    Ok(())
}

pub fn a_finalizer_goes_while_the_server_is_down(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let (kubectl, mut controller) = (Kubectl::new(&cluster, "shop")?, deploy(&cluster, &settings())?);
    kubectl.send("create", &held(service("web", "LoadBalancer", json!({"team": "a"}))))?;
    assert_denial(&kubectl.run("annotate service web debug.example.com/a=1", "")?.failed()?, &["no-debug"]);

    controller.stop_policy_server();
    assert_unanswered(&kubectl.refusal("create", &service("new", "LoadBalancer", Value::Null))?);
    assert_unanswered(&kubectl.refused_patch("web", json!({"spec": {"externalIPs": ["203.0.113.1"]}}))?);
    assert_metadata_needs_the_server(&kubectl, "service/web")?;
    delete_as_its_controllers_would(&kubectl, "service/web")
}

pub fn a_kind_with_no_spec_is_skipped_alike(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let (kubectl, mut controller) = (Kubectl::new(&cluster, "shop")?, deploy(&cluster, &settings())?);
    let metadata = json!({"name": "web", "annotations": {"team": "a"}});
    kubectl
        .send("create", &held(json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata})))?;
    assert_denial(&kubectl.run("annotate sa web debug.example.com/a=1", "")?.failed()?, &["no-debug"]);

    controller.stop_policy_server();
    assert_unanswered(&kubectl.run("create sa new", "")?.failed()?);
    Kubectl::new(&cluster, "in-no-role")?.run("create sa new", "")?.succeeded().map(drop)?;
    assert_metadata_needs_the_server(&kubectl, "sa/web")?;
    patch(&kubectl, "sa/web", &json!({"automountServiceAccountToken": false}))?.succeeded().map(drop)?;
    delete_as_its_controllers_would(&kubectl, "sa/web")
}

pub fn nothing_is_skipped_where_the_policy_acts_on_unchanged_objects(world: &World) -> Result<()> {
    for (key, value) in [("existing", "enforce"), ("trackAs", "platform")] {
        let (cluster, mut settings) = (world.empty_cluster()?, settings());
        settings[key] = value.into();
        let (kubectl, mut controller) = (Kubectl::new(&cluster, "shop")?, deploy(&cluster, &settings)?);
        kubectl.send("create", &held(service("web", "LoadBalancer", Value::Null)))?;

        controller.stop_policy_server();
        assert_unanswered(&kubectl.refused_patch("web", json!({"metadata": {"finalizers": null}}))?);
    }
    Ok(())
}

pub fn a_plain_service_needs_no_policy_server(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let mut settings = read_yaml("e2e/fixtures/private.yaml")?;
    settings["exempt"] = json!({"namespaces": ["lab"]});
    let (kubectl, mut controller) = (Kubectl::new(&cluster, "shop")?, deploy(&cluster, &settings)?);
    controller.stop_policy_server();

    let of_tools = json!({"meta.helm.sh/release-name": "shop", "argocd.argoproj.io/tracking-id": "shop"});
    let mut plain = service("cart", "ClusterIP", of_tools);
    plain["metadata"]["labels"] = json!({"app.kubernetes.io/name": "cart", "example.com/team": "shop"});
    kubectl.send("apply", &plain)?;
    kubectl.patch("cart", json!({"spec": {"ports": [{"port": 8443}]}}))?;
    kubectl
        .run("create service externalname mail --external-name=mail.example.com", "")?
        .succeeded()
        .map(drop)?;
    Kubectl::new(&cluster, "lab")?.send("apply", &service("web", "LoadBalancer", Value::Null))?;
    for edit in [
        json!({"spec": {"type": "LoadBalancer"}}),
        json!({"spec": {"externalIPs": ["203.0.113.1"]}}),
        json!({"metadata": {"annotations": {"example.com/a": "b"}}}),
        json!({"metadata": {"labels": {SCHEME: "internal"}}}),
    ] {
        assert_unanswered(&kubectl.refused_patch("cart", edit)?);
    }
    Ok(())
}

pub fn the_twin_is_not_called_for_what_only_warns(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let kubectl = Kubectl::new(&cluster, "shop")?;
    let enforced = read_yaml("e2e/fixtures/private.yaml")?;
    let (mut on_trial, mut of_a_warning_rule) = (enforced.clone(), enforced.clone());
    on_trial["maxAction"] = "warn".into();
    of_a_warning_rule["rules"][0]["action"] = "warn".into();
    for (settings, is_called) in [(enforced, true), (on_trial, false), (of_a_warning_rule, false)] {
        let [_, twin] = Deployment::read_pair(&manifest(&cluster, &settings)?)?;
        let _unanswered = PolicyServer::start(&cluster, &[&twin])?.install(&cluster, &[&twin])?;
        for object in
            [service("web", "LoadBalancer", json!({SCHEME: "internet-facing"})), ingress("web", "alb", "/")]
        {
            match is_called {
                true => assert_unanswered(&kubectl.refusal("create --dry-run=server", &object)?),
                false => drop(kubectl.send("create --dry-run=server", &object)?),
            }
        }
    }
    Ok(())
}
