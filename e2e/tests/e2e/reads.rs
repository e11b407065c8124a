//! Rules that read the cluster. A policy server's caches lag, so a change is awaited with dry runs.

use anyhow::Result;
use e2e::wait_until;
use serde_json::{Value, json};

use crate::world::{AZURE_INTERNAL, Kubectl, World, annotations, assert_denial, service};

const HOSTNAME: &str = "external-dns.alpha.kubernetes.io/hostname";

fn public(name: &str) -> Value {
    service(name, "LoadBalancer", json!({AZURE_INTERNAL: "false"}))
}

fn wait_for_verdict(kubectl: &Kubectl, submitted: &Value, admitted: bool) -> Result<()> {
    wait_until("the verdict follows the cluster", || {
        Ok(kubectl.send("create --dry-run=server", submitted).is_ok() == admitted)
    })
}

pub fn a_label_on_the_namespace_changes_the_verdict(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("edge")?, world.install("reads")?);
    let denial = ["stay-private", AZURE_INTERNAL];
    assert_denial(&kubectl.refusal("create", &public("web"))?, &denial);

    kubectl.run("label namespace edge example.com/exposure=public", "")?.succeeded().map(drop)?;
    wait_for_verdict(&kubectl, &public("web"), true)?;
    assert_eq!(annotations(&kubectl.send("create", &public("web"))?), annotations(&public("web")));

    kubectl.run("label namespace edge example.com/exposure-", "")?.succeeded().map(drop)?;
    wait_for_verdict(&kubectl, &public("second"), false)?;
    assert_denial(&kubectl.refusal("create", &public("second"))?, &denial);
    let warnings = kubectl.run("label service web a=b", "")?.succeeded()?.stderr;
    assert!(warnings.contains("stay-private"), "{warnings}");
    Ok(())
}

pub fn a_host_name_has_one_holder(world: &World) -> Result<()> {
    let (billing, shop) = (world.kubectl("billing")?, world.kubectl("shop")?);
    let _policy = world.install("reads")?;
    let holder =
        billing.send("create", &service("portal", "ClusterIP", json!({HOSTNAME: "pay.example.com"})))?;
    let rival = service("web", "ClusterIP", json!({HOSTNAME: "shop.example.com, Pay.example.com."}));
    wait_for_verdict(&shop, &rival, false)?;
    assert_denial(&shop.refusal("create", &rival)?, &["one-holder", "billing/portal"]);

    assert_eq!(world.audit(&world.pairs["reads"].twin, &holder)?["allowed"], true, "it is not its own rival");

    billing.run("delete service portal", "")?.succeeded().map(drop)?;
    wait_for_verdict(&shop, &rival, true)
}

pub fn a_missing_grant_is_a_denial_that_names_the_cure(world: &World) -> Result<()> {
    let kubectl = world.kubectl("ungranted")?;
    kubectl.send("create", &public("stored"))?;
    let _policy = world.install("ungranted")?;
    let named = service("web", "ClusterIP", json!({HOSTNAME: "a.example.com"}));
    assert_denial(&kubectl.refusal("create", &public("web"))?, &["contextAwareResources", "Namespace"]);
    assert_denial(&kubectl.refusal("create", &named)?, &["contextAwareResources", "Service"]);

    // Neither a controller nor a write that no read could affect is held up.
    kubectl.patch("stored", json!({"metadata": {"finalizers": ["example.com/hold"]}}))?;
    kubectl.send("create", &service("plain", "ClusterIP", Value::Null)).map(drop)
}
