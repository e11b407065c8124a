//! Every way in which people write a Service.

use anyhow::Result;
use e2e::{Program, repository, run};
use serde_json::{Value, json};

use crate::world::{MARKER, SCHEME, World, annotations, assert_denial, service, settles};

const NAME: &str = "service.beta.kubernetes.io/aws-load-balancer-name";

pub fn every_way_to_write_is_repaired(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("ways")?, world.install("main")?);
    let dirty = json!({NAME: "a", "kept": "a"});
    let mut results = vec![kubectl.send("create", &service("create", "ClusterIP", dirty.clone()))?];
    for (name, verb) in [("client", "apply"), ("server", "apply --server-side"), ("replace", "replace")] {
        kubectl.send("create --save-config", &service(name, "ClusterIP", Value::Null))?;
        kubectl.send(verb, &service(name, "ClusterIP", dirty.clone()))?;
        results.push(settles(|| kubectl.send(verb, &service(name, "ClusterIP", dirty.clone())))?);
    }
    for (name, patch) in [
        ("json", json!([{"op": "add", "path": "/metadata/annotations", "value": dirty}])),
        ("merge", json!({"metadata": {"annotations": dirty, "labels": null}})),
    ] {
        kubectl.send("create", &service(name, "ClusterIP", Value::Null))?;
        results.push(settles(|| kubectl.patch(name, patch.clone()))?);
    }
    for stored in results {
        assert_eq!(
            (annotations(&stored), &stored["metadata"]["labels"]),
            (json!({"kept": "a"}), &json!({"team": "ways"})),
            "{stored}"
        );
    }
    Ok(())
}

pub fn dry_runs_store_nothing(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("dry")?, world.install("main")?);
    let shown = kubectl.send("create --dry-run=server", &service("web", "LoadBalancer", Value::Null))?;
    assert_eq!(annotations(&shown), json!({SCHEME: "internal"}));
    assert!(kubectl.run("get service web", "")?.failed()?.contains("NotFound"));
    Ok(())
}

pub fn kubectl_prints_warnings_and_denials(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("print")?, world.install("main")?);
    let created = kubectl
        .run("create -f -", &service("web", "NodePort", json!({NAME: "a"})).to_string())?
        .succeeded()?;
    for (rule, key) in [("aws-keys-only-on-load-balancers", NAME), ("team-label", "\"print\"")] {
        let tells = |line: &str| line.starts_with("Warning: ") && line.contains(rule) && line.contains(key);
        assert!(created.stderr.lines().any(tells), "{rule}: {}", created.stderr);
    }
    assert_denial(
        &kubectl.run("annotate service web debug.example.com/a=1 debug.example.com/b=1", "")?.failed()?,
        &["no-debug", "debug.example.com/a", "debug.example.com/b", "debugging belongs in staging"],
    );
    Ok(())
}

pub fn type_changes_both_ways(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("types")?, world.install("enforcing")?);
    let to = |kind, annotations| json!({"spec": {"type": kind}, "metadata": {"annotations": annotations}});
    let keys = json!({SCHEME: "internal", NAME: "a"});
    assert_eq!(
        annotations(&kubectl.send("create", &service("web", "ClusterIP", keys.clone()))?),
        json!({MARKER: format!("{NAME},{SCHEME}")})
    );

    let refusal = kubectl.patch("web", to("LoadBalancer", json!({}))).unwrap_err().to_string();
    assert_denial(&refusal, &[NAME, "stripped"]);
    assert_eq!(annotations(&kubectl.patch("web", to("LoadBalancer", keys.clone()))?), keys);

    // As its controller would, hold a finalizer until the load balancer is gone.
    kubectl.patch("web", json!({"metadata": {"finalizers": ["service.k8s.aws/resources"]}}))?;
    assert_eq!(annotations(&kubectl.patch("web", to("ClusterIP", json!({})))?), keys);
    assert_eq!(annotations(&kubectl.patch("web", json!({"metadata": {"finalizers": null}}))?), keys);
    assert_eq!(
        annotations(&kubectl.send("replace", &kubectl.get("web")?)?),
        json!({MARKER: format!("{NAME},{SCHEME}")})
    );
    Ok(())
}

/// The API server refuses the annotation on any other type, so it has to go in the same write.
pub fn source_ranges_do_not_hold_a_load_balancer(world: &World) -> Result<()> {
    const RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
    let (kubectl, _policy) = (world.kubectl("ranges")?, world.install("ranges")?);
    for (name, submitted, removal) in [
        ("by-author", json!({RANGES: "192.0.2.0/24"}), json!({RANGES: null})),
        ("by-policy", Value::Null, json!({})),
    ] {
        let mut manifest = service(name, "LoadBalancer", submitted);
        manifest["metadata"]["finalizers"] = json!(["service.k8s.aws/resources"]);
        assert!(annotations(&kubectl.send("create", &manifest)?)[RANGES].is_string());
        let patch = json!({"spec": {"type": "ClusterIP"}, "metadata": {"annotations": removal}});
        let stored = kubectl.patch(name, patch)?;
        assert_eq!((&stored["spec"]["type"], annotations(&stored)), (&json!("ClusterIP"), json!({})));
    }
    Ok(())
}

pub fn a_finalizer_can_be_removed(world: &World) -> Result<()> {
    let kubectl = world.kubectl("finalizers")?;
    let mut offender = service("web", "LoadBalancer", json!({"debug.example.com/a": "1"}));
    offender["metadata"]["finalizers"] = json!(["service.k8s.aws/resources", "example.com/hold"]);
    kubectl.send("create", &offender)?;
    let _policy = world.install("enforcing")?;

    assert_denial(&kubectl.run("label service web a=b", "")?.failed()?, &["no-debug", "debug.example.com/a"]);
    kubectl.run("delete service web --wait=false", "")?.succeeded().map(drop)?;
    for _ in 0..2 {
        let released = kubectl.patch("web", json!([{"op": "remove", "path": "/metadata/finalizers/0"}]))?;
        assert_eq!(
            (annotations(&released), &released["metadata"]["labels"]),
            (annotations(&offender), &Value::Null)
        );
    }
    assert!(kubectl.run("get service web", "")?.failed()?.contains("NotFound"));
    Ok(())
}

pub fn helm_installs_upgrades_and_rolls_back(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("helm")?, world.install("main")?);
    let helm = |arguments: &[&str]| {
        run(world.cluster.command(Program::HELM)?.args(["-n", "helm"]).args(arguments), "")
    };
    let chart = repository("e2e/fixtures/chart").display().to_string();
    let release =
        |verb, values: Value| helm(&[verb, "shop", &chart, "--set-json", &format!("annotations={values}")]);
    let stored = || anyhow::Ok([annotations(&kubectl.get("public")?), annotations(&kubectl.get("private")?)]);

    release("install", json!({NAME: "a"}))?.succeeded().map(drop)?;
    let first = [json!({NAME: "a", SCHEME: "internal"}), json!({})];
    assert_eq!(stored()?, first);

    release("upgrade", json!({NAME: "a", "tier": "web"}))?.succeeded().map(drop)?;
    assert_eq!(stored()?, [json!({NAME: "a", SCHEME: "internal", "tier": "web"}), json!({"tier": "web"})]);

    assert_denial(&release("upgrade", json!({NAME: "b", "tier": "web"}))?.failed()?, &["createOnly", NAME]);
    helm(&["rollback", "shop", "1"])?.succeeded().map(drop)?;
    assert_eq!(stored()?, first);
    Ok(())
}
