//! The ways round `maxExposure: private`.

use anyhow::Result;
use serde_json::{Value, json};

use crate::world::{AZURE_INTERNAL, SCHEME, World, annotations, assert_denial, service};

const RULE: &str = "stay-private";
const GKE_TYPE: &str = "networking.gke.io/load-balancer-type";
const AWS_TYPE: &str = "service.beta.kubernetes.io/aws-load-balancer-type";
const AWS_INTERNAL: &str = "service.beta.kubernetes.io/aws-load-balancer-internal";

fn private_keys() -> Value {
    json!({SCHEME: "internal", AWS_INTERNAL: "true", AZURE_INTERNAL: "true", GKE_TYPE: "Internal"})
}

pub fn a_class_does_not_beat_the_keys(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("class")?, world.install("private")?);
    for class in ["networking.gke.io/l4-regional-external", "example.com/unlisted"] {
        let mut submitted = service("web", "LoadBalancer", private_keys());
        submitted["spec"]["loadBalancerClass"] = class.into();
        assert_denial(&kubectl.refusal("create", &submitted)?, &[RULE, class]);

        // The class is immutable, except in the write that makes a Service a LoadBalancer.
        kubectl.send("apply", &service("later", "ClusterIP", Value::Null))?;
        let patch = json!({"spec": {"type": "LoadBalancer", "loadBalancerClass": class}});
        assert_denial(&kubectl.refused_patch("later", patch)?, &[RULE, class]);
    }
    Ok(())
}

pub fn a_change_of_type_is_judged_like_a_creation(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("retyped")?, world.install("private")?);
    let to_load_balancer = json!({"spec": {"type": "LoadBalancer"}});
    kubectl.send("create", &service("bare", "ClusterIP", Value::Null))?;
    assert_eq!(annotations(&kubectl.patch("bare", to_load_balancer.clone())?), private_keys());

    kubectl.send("create", &service("primed", "ClusterIP", json!({SCHEME: "internet-facing"})))?;
    assert_denial(&kubectl.refused_patch("primed", to_load_balancer)?, &[RULE, SCHEME]);
    Ok(())
}

pub fn a_dropped_key_is_put_back(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("dropped")?, world.install("private")?);
    let bare = service("web", "LoadBalancer", Value::Null);
    assert_eq!(annotations(&kubectl.send("create", &bare)?), private_keys());
    assert_eq!(annotations(&kubectl.send("replace", &bare)?), private_keys());
    assert_eq!(
        annotations(&kubectl.patch("web", json!({"metadata": {"annotations": null}}))?),
        private_keys()
    );

    let flip = json!({"metadata": {"annotations": {AZURE_INTERNAL: "false"}}});
    assert_denial(&kubectl.refused_patch("web", flip)?, &[RULE, AZURE_INTERNAL]);
    Ok(())
}

pub fn external_addresses_count(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("addresses")?, world.install("private")?);
    let with = |address: &str| {
        let mut submitted = service("web", "ClusterIP", Value::Null);
        submitted["spec"]["externalIPs"] = json!(["10.1.2.3", address]);
        submitted
    };
    let denial = [RULE, "externalIPs", "203.0.113.5"];
    assert_denial(&kubectl.refusal("create", &with("203.0.113.5"))?, &denial);
    kubectl.send("create", &with("10.1.2.4"))?;
    assert_denial(&kubectl.refusal("replace", &with("203.0.113.5"))?, &denial);
    Ok(())
}

pub fn an_aws_key_makes_a_cluster_ip_count(world: &World) -> Result<()> {
    let (kubectl, _policy) = (world.kubectl("claimed")?, world.install("private")?);
    let public = json!({AWS_TYPE: "nlb-ip", SCHEME: "internet-facing"});
    assert_denial(&kubectl.refusal("create", &service("web", "ClusterIP", public.clone()))?, &[RULE, SCHEME]);

    kubectl.send("create", &service("later", "ClusterIP", Value::Null))?;
    assert_denial(&kubectl.refusal("replace", &service("later", "ClusterIP", public))?, &[RULE, SCHEME]);

    let repaired = kubectl.send("create", &service("web", "ClusterIP", json!({AWS_TYPE: "nlb-ip"})))?;
    assert_eq!(annotations(&repaired)[SCHEME], "internal");
    Ok(())
}
