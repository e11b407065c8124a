//! The five examples, with the writes that each operator makes.

use anyhow::Result;
use serde_json::{Value, json};

use crate::world::{MARKER, World, annotations, assert_denial, example, settles};

/// Creates bare Services, and then JSON-patches one set of annotations onto them on every pass.
pub fn arangodb(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("databases")?, world.install("arangodb")?);
    let [_, second_pass, _] = example("arangodb/manifests.yaml");
    let [mut external, internal] = example("arangodb/stored.yaml");
    external["metadata"]["annotations"] = Value::Null;
    let wanted = annotations(&second_pass);

    let created = kubectl.send("create", &external)?;
    assert_eq!(annotations(&created), wanted);
    kubectl.send("create", &internal)?;

    let pass = |name| {
        settles(|| {
            kubectl.patch(name, json!([{"op": "add", "path": "/metadata/annotations", "value": wanted}]))
        })
    };
    assert_eq!(pass("graph-ea")?["metadata"]["resourceVersion"], created["metadata"]["resourceVersion"]);
    assert_eq!(annotations(&pass("graph")?).as_object().unwrap().keys().collect::<Vec<_>>(), [MARKER]);
    Ok(())
}

/// Helm creates, and then sends three-way patches, as a client-side apply does.
pub fn minecraft(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("games")?, world.install("minecraft")?);
    let [game, rcon] =
        example("minecraft/manifests.yaml").map(|manifest| settles(|| kubectl.send("apply", &manifest)));
    let (game, rcon) = (game?, rcon?);
    assert_eq!(annotations(&game), json!({"lbipam.cilium.io/ips": "192.0.2.10"}));
    assert_eq!(game["metadata"]["labels"]["kubernetes.io/type"], "external");
    assert_eq!(
        (annotations(&rcon), &rcon["metadata"]["labels"]["kubernetes.io/type"]),
        (json!({}), &Value::Null)
    );
    Ok(())
}

/// Merges its keys into the stored Service, and PUTs the whole of it.
pub fn open_liberty(world: &World) -> Result<()> {
    let (shop, billing) = (world.kubectl("shop")?, world.kubectl("billing")?);
    let [orders, invoices] = example("open-liberty/manifests.yaml");
    shop.send("create", &orders)?;
    let _policy = world.install("open-liberty")?;
    billing.send("create", &invoices)?;

    let off = json!({"service.kubernetes.io/topology-aware-hints": "Disabled", "service.kubernetes.io/topology-mode": "Disabled"});
    for (kubectl, name, expected) in [(shop, "orders", json!({})), (billing, "invoices", off)] {
        let reconcile = || {
            let mut service = kubectl.get(name)?;
            json_patch::merge(&mut service, &json!({"metadata": {"annotations": annotations(&orders)}}));
            kubectl.send("replace", &service)
        };
        assert_eq!(annotations(&reconcile()?), expected);
        // One more write is stored, in which the API server notes who manages the keys.
        assert_eq!(annotations(&settles(reconcile)?), expected);
    }
    Ok(())
}

/// Forces a server-side apply on every reconcile. Its Pods come from a ReplicaSet, without a name.
pub fn crossplane(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("crossplane-system")?, world.install("crossplane")?);
    let [service, pod] = example("crossplane/manifests.yaml");
    let apply = "apply --server-side --force-conflicts --field-manager=pkg.crossplane.io/runtime";
    for stored in [settles(|| kubectl.send(apply, &service))?, kubectl.send("create", &pod)?] {
        assert_eq!(annotations(&stored), json!({"example.com/cost-center": "cc-100"}));
        assert_eq!(stored["metadata"]["labels"]["example.com/team"], "platform");
    }
    Ok(())
}

/// Patches in its finalizer and `adopted`.
pub fn ack(world: &World) -> Result<()> {
    let kubectl = world.kubectl("storage")?;
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    kubectl.send(
        "create",
        &json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": "buckets.s3.services.k8s.aws"},
            "spec": {
                "group": "s3.services.k8s.aws",
                "scope": "Namespaced",
                "names": {"kind": "Bucket", "plural": "buckets"},
                "versions": [{"name": "v1alpha1", "served": true, "storage": true, "schema": schema}],
            },
        }),
    )?;
    e2e::wait_until("buckets are served", || Ok(kubectl.run("get buckets", "")?.succeeded().is_ok()))?;
    let _policy = world.install("ack")?;

    let [_, misspelt, misread, dropped] = example("ack/manifests.yaml");
    assert_denial(&kubectl.refusal("create", &misspelt)?, &["unknown", "services.k8s.aws/read-only"]);
    assert_denial(&kubectl.refusal("create", &misread)?, &["invalid", "services.k8s.aws/read-only"]);
    let [read_only] = example("ack/stored.yaml");
    kubectl.send("apply", &read_only)?;
    let adoption = json!({"metadata": {"finalizers": ["finalizers.s3.services.k8s.aws/Bucket"], "annotations": {"services.k8s.aws/adopted": "true"}}});
    settles(|| kubectl.json(&format!("patch bucket assets --type=merge -p {adoption}"), ""))?;

    assert_denial(&kubectl.refusal("apply", &dropped)?, &["stays-read-only", "services.k8s.aws/read-only"]);
    let freed =
        kubectl.send("apply --as=admin --as-group=system:masters --as-group=storage-admins", &dropped)?;
    assert_eq!(annotations(&freed), json!({"services.k8s.aws/adopted": "true"}));
    Ok(())
}
