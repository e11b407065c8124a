//! `report`, `init` and `check` with `--cluster`. Each command sees only the kubeconfig and the home of its sandbox.

use std::fs;
use std::process::Stdio;

use anyhow::{Context, Result};
use e2e::{Cluster, JSON, JSON_PATCH, MERGE_PATCH, Program, repository, wait_until};
use serde_json::{Value, json};

use crate::world::{Kubectl, SCHEME, World, deploy, service};

const GATEWAY_API: &str = "gateway.networking.k8s.io";
const POLICY: &str = "/apis/policies.kubewarden.io/v1/clusteradmissionpolicies/service-annotations";
const WEBHOOKS: &str = "/apis/admissionregistration.k8s.io/v1";

struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.stdout).with_context(|| self.stderr.clone())
    }
}

fn command(cluster: &Cluster, arguments: &str) -> Result<Ran> {
    let output =
        cluster.command(Program::COMMAND)?.args(arguments.split(' ')).stdin(Stdio::null()).output()?;
    Ok(Ran {
        code: output.status.code(),
        stdout: String::from_utf8(output.stdout)?,
        stderr: String::from_utf8(output.stderr)?,
    })
}

/// Defines a kind that takes any content, its status too.
fn install(cluster: &Cluster, group: &str, version: &str, kind: &str, scope: &str) -> Result<()> {
    let plural = format!("{}{}", kind.to_lowercase(), if kind.ends_with('s') { "es" } else { "s" });
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let versions = json!([{"name": version, "served": true, "storage": true, "schema": schema}]);
    let definition = json!({
        "metadata": {"name": format!("{plural}.{group}"), "annotations": {"api-approved.kubernetes.io": "unapproved, for a test"}},
        "spec": {"group": group, "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": versions},
    });
    cluster.api.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", JSON, &definition)?;
    let kubectl = Kubectl::new(cluster, "default")?;
    wait_until("kubectl knows the kind", || {
        Ok(kubectl.run(&format!("get {plural}.{group}"), "")?.succeeded().is_ok())
    })
}

/// Stores the objects of the command's own tests, with their statuses.
pub fn fill(cluster: &Cluster) -> Result<()> {
    for (kind, scope) in [("GatewayClass", "Cluster"), ("Gateway", "Namespaced"), ("HTTPRoute", "Namespaced")]
    {
        install(cluster, GATEWAY_API, "v1", kind, scope)?;
    }
    let objects: Vec<Value> =
        serde_saphyr::from_multiple(&fs::read_to_string(repository("cli/tests/fixtures/cluster.yaml"))?)?;
    for object in objects {
        let text = |pointer| object.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let (kind, namespace) = (text("/kind"), text("/metadata/namespace"));
        let root =
            if kind == "Service" { "/api/v1".to_owned() } else { format!("/apis/{}", text("/apiVersion")) };
        let plural = format!("{}{}", kind.to_lowercase(), if kind.ends_with('s') { "es" } else { "s" });
        let collection = match namespace {
            "" => format!("{root}/{plural}"),
            _ => cluster
                .ensure_namespace(namespace)
                .map(|()| format!("{root}/namespaces/{namespace}/{plural}"))?,
        };
        cluster.api.send("POST", &collection, JSON, &object)?;
        if object["status"].get("loadBalancer").is_some() {
            let status = format!("{collection}/{}/status", text("/metadata/name"));
            cluster.api.send("PATCH", &status, MERGE_PATCH, &json!({"status": object["status"]}))?;
        }
    }
    Ok(())
}

fn without_comments(settings: &str) -> Result<Value> {
    Ok(serde_saphyr::from_str(settings)?)
}

pub fn a_cluster_gives_what_its_files_give(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    fill(&cluster)?;
    fs::copy(repository("cli/tests/fixtures/cluster.yaml"), cluster.sandbox.path("cluster.yaml"))?;
    let (of_cluster, of_files) =
        (command(&cluster, "init --cluster")?, command(&cluster, "init cluster.yaml")?);
    assert_eq!((of_cluster.code, &*of_cluster.stderr), (Some(0), ""));
    assert_eq!(without_comments(&of_cluster.stdout)?, without_comments(&of_files.stdout)?);

    // A kind that lacks its group's preferred version, and a pool, which no file held.
    install(&cluster, GATEWAY_API, "v1alpha2", "TCPRoute", "Namespaced")?;
    install(&cluster, "metallb.io", "v1beta1", "IPAddressPool", "Namespaced")?;
    for (api_version, kind, spec) in [
        (&*format!("{GATEWAY_API}/v1alpha2"), "TCPRoute", json!({"parentRefs": [{"name": "public"}]})),
        ("metallb.io/v1beta1", "IPAddressPool", json!({"addresses": ["10.0.0.0/24"]})),
    ] {
        let object =
            json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "new"}, "spec": spec});
        Kubectl::new(&cluster, "edge")?.send("create", &object)?;
    }
    cluster.sandbox.write("settings.yaml", &of_cluster.stdout)?;
    let ran = command(&cluster, "report --cluster --settings settings.yaml --format json")?;
    let report = ran.json()?;
    let unapproved =
        report["exposed"].as_array().unwrap().iter().filter(|it| it["approvalState"] != "approved");
    assert_eq!(Vec::from_iter(unapproved.map(|it| &it["kind"])), ["TCPRoute"]);
    assert_eq!((ran.code, &report["unseenKinds"], &report["errors"]), (Some(1), &json!([]), &json!([])));
    assert_eq!(report["policy"]["state"], "notDeployed");
    let with_pools = command(&cluster, "init --cluster --providers aws-lbc,metallb")?;
    assert_eq!(without_comments(&with_pools.stdout)?["network"]["pools"], json!({"new": "private"}));
    Ok(())
}

pub fn lists_are_paged_and_only_read(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    for number in 0..1100 {
        let spec = json!({"type": "ExternalName", "externalName": "example.com"});
        let service = json!({"metadata": {"name": format!("s{number}")}, "spec": spec});
        cluster.api.send("POST", "/api/v1/namespaces/default/services", JSON, &service)?;
    }
    let kubectl = Kubectl::new(&cluster, "default")?;
    let lists = || -> Result<usize> {
        let metrics = kubectl.run("get --raw /metrics", "")?.succeeded()?.stdout;
        let is_count = |line: &&str| {
            line.starts_with("apiserver_request_total{")
                && [r#"resource="services""#, r#"verb="LIST""#].iter().all(|it| line.contains(it))
        };
        Ok(metrics
            .lines()
            .filter(is_count)
            .filter_map(|line| line.rsplit(' ').next()?.parse::<usize>().ok())
            .sum())
    };
    as_viewer(&cluster, "*")?;
    let before = lists()?;
    let ran = command(&cluster, "report --cluster --kubeconfig both --context viewer --format json")?;
    assert_eq!((ran.code, &ran.json()?["kinds"]), (Some(0), &json!({"Service": 1101})), "{}", ran.stderr);
    assert_eq!(lists()? - before, 3);
    Ok(())
}

/// Writes the kubeconfig `both`. Its current context is an administrator's, and `viewer` may only list these resources.
fn as_viewer(cluster: &Cluster, resources: &str) -> Result<()> {
    let kubectl = Kubectl::new(cluster, "default")?;
    let rule =
        json!({"apiGroups": ["*"], "resources": Vec::from_iter(resources.split(',')), "verbs": ["list"]});
    let role = json!({"metadata": {"name": "viewer"}, "rules": [rule]});
    cluster.api.send("POST", "/apis/rbac.authorization.k8s.io/v1/clusterroles", JSON, &role)?;
    kubectl.json("create clusterrolebinding viewer --clusterrole=viewer --user=viewer", "")?;
    wait_until("the role is in force", || {
        Ok(kubectl.run("auth can-i list services --as=viewer", "")?.succeeded().is_ok())
    })?;

    let mut config = kubectl.json("config view --raw --flatten", "")?;
    let (mut user, mut context) = (config["users"][0].clone(), config["contexts"][0].clone());
    (user["name"], user["user"]["as"]) = (json!("viewer"), json!("viewer"));
    (context["name"], context["context"]["user"]) = (json!("viewer"), json!("viewer"));
    config["users"].as_array_mut().unwrap().push(user);
    config["contexts"].as_array_mut().unwrap().push(context);
    cluster.sandbox.write("both", config.to_string()).map(drop)
}

pub fn a_forbidden_kind_is_named_and_the_result_is_incomplete(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    fill(&cluster)?;
    as_viewer(&cluster, "namespaces,nodes,services,ingresses,ingressclasses,gatewayclasses,gateways")?;
    let viewer = |arguments: &str| {
        command(&cluster, &format!("{arguments} --cluster --kubeconfig both --context viewer"))
    };
    let refusal = "error: context viewer: you may not list httproutes.gateway.networking.k8s.io";

    let ran = viewer("report")?;
    assert_eq!((ran.code, ran.stderr.trim()), (Some(2), refusal));
    assert!(
        ran.stdout
            .contains("Incomplete: these kinds could not be listed: gateway.networking.k8s.io/HTTPRoute."),
        "{}",
        ran.stdout
    );
    assert!(ran.stdout.contains("Ingress shop/www"), "{}", ran.stdout);
    let ran = viewer("init")?;
    assert_eq!((ran.code, ran.stderr.trim()), (Some(2), refusal));
    assert!(ran.stdout.starts_with("# INCOMPLETE: you may not list httproutes"), "{}", ran.stdout);
    assert_eq!(command(&cluster, "init --cluster --kubeconfig both")?.code, Some(0));

    fs::copy(repository("cli/tests/fixtures/cluster.yaml"), cluster.sandbox.path("cluster.yaml"))?;
    let ran = viewer("check cluster.yaml")?;
    assert!(ran.code == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(refusal), "{}", ran.stderr);
    cluster.sandbox.write("service.json", service("web", "ClusterIP", json!({})).to_string())?;
    assert_eq!(viewer("check service.json")?.code, Some(0));
    Ok(())
}

pub fn check_judges_a_manifest_against_the_stored_object(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let [stored, new] =
        ["stored", "new"].map(|name| service(name, "LoadBalancer", json!({SCHEME: "internet-facing"})));
    Kubectl::new(&cluster, "shop")?.send("create", &stored)?;
    cluster.sandbox.write("manifests.json", format!("{stored}\n{new}"))?;
    cluster
        .sandbox
        .write("settings.yaml", "providers: [aws-lbc]\nrules: [{name: a, maxExposure: private}]")?;
    let ran = command(
        &cluster,
        "check --cluster --settings settings.yaml --namespace shop --format json manifests.json",
    )?;
    let verdicts = ran.json()?["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["operation"], it["admitted"]]))
        .collect();
    assert_eq!(Value::Array(verdicts), json!([["UPDATE", true], ["CREATE", false]]));
    Ok(())
}

pub fn report_says_whether_the_policy_is_in_force(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    let approval = json!({"namespace": "shop", "name": "www", "owner": "team-shop", "reason": "SEC-1"});
    let settings = json!({"providers": ["aws-lbc"], "network": {}, "approvals": [approval], "rules": [{"name": "a", "maxExposure": "private"}]});
    let _controller = deploy(&cluster, &settings)?;
    Kubectl::new(&cluster, "shop")?
        .send("create", &service("www", "LoadBalancer", json!({SCHEME: "internet-facing"})))?;
    let assert_state = |state: &str, code: i32, problem: &str| -> Result<()> {
        let ran = command(&cluster, "report --cluster --format json")?;
        let report = ran.json()?;
        assert_eq!(report["exposed"][0]["approval"]["owner"], "team-shop");
        assert_eq!(
            (&report["policy"]["state"], ran.code),
            (&json!(state), Some(code)),
            "{}",
            report["policy"]
        );
        assert!(report["policy"]["problems"].to_string().contains(problem), "{}", report["policy"]);
        Ok(())
    };
    let patch = |path: &str, patch: Value| {
        cluster.api.send("PATCH", path, if patch.is_array() { JSON_PATCH } else { MERGE_PATCH }, &patch)
    };
    assert_state("inForce", 0, "[]")?;
    assert!(command(&cluster, "report --cluster")?.stdout.contains("The policy is in force"));
    cluster.sandbox.write("other.yaml", "{}")?;
    assert!(
        command(&cluster, "report --cluster --settings other.yaml")?
            .stdout
            .contains("the deployed settings are not those")
    );

    let own = json!({"name": "not-in-the-lab", "expression": "request.namespace != 'lab'"});
    patch(POLICY, json!([{"op": "add", "path": "/spec/matchConditions/-", "value": own}]))?;
    assert!(command(&cluster, "report --cluster")?.stdout.contains("match condition not-in-the-lab"));

    // A rule for every Service, added to the stored policies without `manifest`.
    let rule = json!({"name": "owned", "labels": {"require": ["team"]}});
    let patch_both = |edit: Value| {
        ["", "-twin"].iter().try_for_each(|twin| patch(&format!("{POLICY}{twin}"), json!([edit])).map(drop))
    };
    patch_both(json!({"op": "add", "path": "/spec/settings/rules/1", "value": rule}))?;
    assert_state("notInForce", 1, "has-something-to-judge was made for other settings")?;
    patch_both(json!({"op": "remove", "path": "/spec/settings/rules/1"}))?;

    patch(&format!("{POLICY}/status"), json!({"status": {"policyStatus": "scheduled"}}))?;
    assert_state("notInForce", 1, "see that the PolicyServer default exists")?;
    patch(&format!("{POLICY}/status"), json!({"status": {"policyStatus": "active", "mode": "monitor"}}))?;
    assert_state("onlyWarns", 0, "[]")?;

    let twin = format!("{WEBHOOKS}/validatingwebhookconfigurations/clusterwide-service-annotations-twin");
    let rule =
        json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["services"], "operations": ["*"]});
    patch(&twin, json!([{"op": "replace", "path": "/webhooks/0/rules", "value": [rule]}]))?;
    assert_state("notInForce", 1, "is not sent writes of services/status, ingresses.networking.k8s.io, ")?;
    patch(&twin, json!([{"op": "remove", "path": "/webhooks/0"}]))?;
    assert_state("notInForce", 1, "service-annotations-twin is sent no write")?;
    cluster.api.delete(&format!("{POLICY}-twin"))?;
    assert_state("notInForce", 1, "has no twin")
}
