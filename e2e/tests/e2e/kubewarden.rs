//! What `manifest` prints, under Kubewarden's own controller and audit scanner.

use anyhow::Result;
use e2e::{Cluster, Deployment, Kubewarden, PolicyServer, read_yaml, wait_until};
use serde_json::{Value, json};

use crate::world::{Kubectl, SCHEME, World, assert_unanswered, ingress, manifest, service};

const TWIN: &str = "clusteradmissionpolicy service-annotations-twin";

/// They give the policies every kind of match condition, and a grant.
fn settings() -> Result<Value> {
    let mut settings = read_yaml("e2e/fixtures/entrances.yaml")?;
    let approval = |name, until| json!({"namespace": "shop", "name": name, "owner": "team-shop", "reason": "SEC-101", "until": until});
    settings["approvals"] = json!([approval("approved", "2999-12-31"), approval("expired", "2020-01-31")]);
    settings["exempt"] = json!({"users": ["break-glass"], "groups": ["on-call"], "namespaces": ["lab"]});
    settings["roles"]["guarded"] = json!({"kinds": ["ConfigMap"], "namespaces": ["billing"]});
    let rule =
        json!({"name": "hosts", "roles": ["guarded"], "annotations": {"unique": ["example.com/host"]}});
    settings["rules"].as_array_mut().unwrap().push(rule);
    Ok(settings)
}

fn install<'c>(cluster: &'c Cluster, kubectl: &Kubectl) -> Result<(Kubewarden<'c>, [Deployment; 2])> {
    let (kubewarden, policies) = (Kubewarden::start(cluster)?, manifest(cluster, &settings()?)?);
    kubectl.run("apply --validate=strict -f -", &policies)?.succeeded().map(drop)?;
    kubewarden.activate()?;
    Ok((kubewarden, Deployment::read_pair(&policies)?))
}

pub fn the_controller_makes_webhooks_with_our_rules_and_conditions(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let kubectl = Kubectl::new(&cluster, "shop")?;
    let (kubewarden, pair) = install(&cluster, &kubectl)?;
    for policy in &pair {
        let (webhook, served) = (kubewarden.webhook(policy)?, kubewarden.served(policy)?);
        let mut rules = policy.rules.clone();
        rules.as_array_mut().unwrap().iter_mut().for_each(|rule| rule["scope"] = "*".into());
        assert_eq!([&webhook["rules"], &webhook["matchConditions"]], [&rules, &policy.match_conditions]);
        assert_eq!(policy.match_conditions.as_array().unwrap().len(), 6);
        assert_eq!(webhook["failurePolicy"], "Fail");
        assert!(webhook["namespaceSelector"].to_string().contains("kube-system"), "{webhook}");
        assert_eq!(served["settings"], policy.settings);
        assert_eq!(served["allowedToMutate"] == true, policy.mutating);
        assert_eq!(served["contextAwareResources"], json!([{"apiVersion": "v1", "kind": "Service"}]));
    }

    let load_balancer = service("web", "LoadBalancer", Value::Null);
    wait_until("the webhooks are in force", || {
        Ok(kubectl.send("create --dry-run=server", &load_balancer).is_err())
    })?;
    assert_unanswered(&kubectl.refusal("create", &load_balancer)?);
    kubectl.send("apply", &service("cart", "ClusterIP", Value::Null))?;

    // As the guide says, a policy cannot move to another server.
    let moved =
        kubectl.run(&format!(r#"patch {TWIN} --type=merge -p {{"spec":{{"policyServer":"other"}}}}"#), "")?;
    assert!(moved.failed()?.contains("immutable"));
    Ok(())
}

pub fn the_scanner_fails_what_is_not_approved(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let kubectl = Kubectl::new(&cluster, "shop")?;
    for name in ["approved", "expired", "unapproved"] {
        kubectl.send("create", &service(name, "LoadBalancer", json!({SCHEME: "internet-facing"})))?;
        kubectl.send("create", &ingress(name, "outside", "/"))?;
    }
    kubectl.send("create", &service("cart", "ClusterIP", Value::Null))?;
    // None of the custom kinds in the policies' rules is installed.
    let (kubewarden, pair) = install(&cluster, &kubectl)?;
    let server = PolicyServer::start(&cluster, &pair.each_ref())?;

    let audited = kubewarden.audit(&server, "shop")?;
    assert_eq!(
        Vec::from_iter(audited.iter().map(|it| format!("{}: {}", it.object, it.result))),
        [
            "Ingress shop/approved: pass",
            "Ingress shop/expired: fail",
            "Ingress shop/unapproved: fail",
            "Service shop/approved: pass",
            "Service shop/cart: pass",
            "Service shop/expired: fail",
            "Service shop/unapproved: fail",
        ]
    );
    for failure in audited.iter().filter(|it| it.result == "fail") {
        let names_the_approval = ["team-shop", "2020-01-31"].iter().all(|it| failure.message.contains(it));
        assert!(failure.message.contains("stay-private"), "{failure:?}");
        assert_eq!(names_the_approval, failure.object.ends_with("/expired"), "{failure:?}");
    }

    // As the guide warns, one rule for CREATE with a missing resource, or with a subresource, leaves the twin out,
    // and the old reports are deleted.
    let patch = |operation: Value| {
        kubectl.json(
            &format!("patch {TWIN} --type=json --patch-file=/dev/stdin"),
            &json!([operation]).to_string(),
        )
    };
    for (group, resource) in [("gateway.networking.k8s.io", "gateways"), ("", "services/status")] {
        let rule = json!({"apiGroups": [group], "apiVersions": ["v1"], "resources": [resource], "operations": ["CREATE"]});
        patch(json!({"op": "add", "path": "/spec/rules/0", "value": rule}))?;
        assert_eq!(kubewarden.audit(&server, "shop")?, [], "{resource}");
        patch(json!({"op": "remove", "path": "/spec/rules/0"}))?;
    }
    assert_eq!(kubewarden.audit(&server, "shop")?, audited);
    Ok(())
}
