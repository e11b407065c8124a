//! The approvals and exceptions that `init` writes.

use serde_json::{Value, json};

use crate::init::{init, settings};
use crate::report::report;
use crate::{custom, object, repository, run, service};

const BALANCER: &str = "type: LoadBalancer";
const AZURE: &str = "annotations: {service.beta.kubernetes.io/azure-load-balancer-internal: 'true'}";

/// Each as `Kind namespace/name`, with its `upTo`.
fn approved(settings: &Value) -> Vec<String> {
    let text = |it: &Value, key| it[key].as_str().unwrap_or_default().to_owned();
    let title = |it| {
        format!("{} {}/{} {}", text(it, "kind"), text(it, "namespace"), text(it, "name"), text(it, "upTo"))
    };
    settings["approvals"].as_array().unwrap().iter().map(|it| title(it).trim().to_owned()).collect()
}

#[test]
fn each_entrance_that_is_not_private_gets_one_approval_and_no_namespace_is_excepted() {
    let objects = [
        service("edge/inside", AZURE, BALANCER, ""),
        service("edge/plain", "", "", ""),
        service("edge/a", "", BALANCER, ""),
        service("'no'/a", "", "type: LoadBalancer, loadBalancerSourceRanges: [203.0.113.0/24]", ""),
        service("'123'/a", "", "externalIPs: [203.0.113.9]", ""),
        service("other/a", "", "type: LoadBalancer, loadBalancerClass: example.com/own", ""),
        service("other/leak", AZURE, BALANCER, "{ip: 203.0.113.1}"),
    ];
    let found = settings("", &objects.concat());
    assert_eq!(
        approved(&found),
        [
            "Service 123/a",
            "Service edge/a",
            "Service no/a restricted",
            "Service other/a",
            "Service other/leak"
        ]
    );
    assert_eq!(found["approvals"][0]["owner"], "TODO");
    assert_eq!(found["roles"], Value::Null);
    assert_eq!(found["rules"], json!([{"name": "private", "maxExposure": "private"}]));

    let neighbour = service("edge/b", "", BALANCER, "");
    let ran = run(
        "check --format json --settings s.yaml m.yaml",
        &[("s.yaml", &found.to_string()), ("m.yaml", &neighbour)],
    );
    assert_eq!(ran.each("/objects/0/changes", "after"), ["true"]);
}

#[test]
fn a_whole_cluster_is_approved_and_the_report_agrees() {
    let objects = std::fs::read_to_string(repository("cli/tests/fixtures/cluster.yaml")).unwrap();
    let found = settings("", &objects);
    assert_eq!(
        approved(&found),
        [
            "HTTPRoute blog/blog",
            "Service edge/nginx",
            "Gateway edge/public",
            "Service envoy/envoy-edge-public-*",
            "Service payments/db",
            "Ingress shop/admin",
            "HTTPRoute shop/api",
            "Ingress shop/partners restricted",
            "Ingress shop/www",
        ]
    );
    let text = init("", &objects).stdout;
    assert!(
        text.contains("by mistake: look at its service.beta.kubernetes.io/aws-load-balancer-internl"),
        "{text}"
    );
    let ran = report("", &text, &objects);
    assert!(ran.code == 0 && ran.stdout.contains(": 0 not approved, 9 approved."), "{}", ran.stdout);
}

#[test]
fn what_its_status_shows_to_be_private_is_tolerated_and_named() {
    let classic = "annotations: {service.beta.kubernetes.io/aws-load-balancer-internal: 'true'}";
    for (metadata, address, fate) in [
        (classic, "{hostname: internal-a1-1.us-east-1.elb.amazonaws.com}", "repaired"),
        ("annotations: {metallb.io/ip-allocated-from-pool: lan}", "{ip: 10.0.0.9}", "repaired"),
        ("annotations: {lbipam.cilium.io/sharing-key: a}", "{ip: 10.0.0.9}", "denied"),
    ] {
        let stored = service("payments/db", metadata, BALANCER, address);
        let text = init("", &stored).stdout;
        assert!(
            text.contains(&format!("Service payments/db would be {fate} as new; it is private")),
            "{text}"
        );
        assert!(text.contains("\napprovals: []\n") && !text.contains("exceptRoles"), "{text}");
        let files: crate::Files = &[("s.yaml", &text), ("m.yaml", &stored), ("old.yaml", &stored)];
        assert_eq!(run("check --fail-on repair --settings s.yaml --old old.yaml m.yaml", files).code, 0);
    }
}

#[test]
fn on_eks_auto_mode_a_new_load_balancer_passes_once_it_has_been_given_its_class() {
    let with_class = "type: LoadBalancer, loadBalancerClass: eks.amazonaws.com/nlb";
    let internal = "annotations: {service.beta.kubernetes.io/aws-load-balancer-scheme: internal}";
    let text = init("", &service("a/db", internal, with_class, "")).stdout;
    let files: crate::Files = &[("s.yaml", &text), ("m.yaml", &service("a/new", "", BALANCER, ""))];
    let repaired = run("fix --settings s.yaml m.yaml", files).stdout;
    assert!(repaired.contains("aws-load-balancer-scheme"), "{repaired}");
    let files: crate::Files = &[("s.yaml", &text), ("m.yaml", &repaired.replace(BALANCER, with_class))];
    let ran = run("check --fail-on repair --settings s.yaml m.yaml", files);
    assert_eq!(ran.code, 0, "{}", ran.stdout);
}

#[test]
fn generated_objects_share_a_pattern_and_a_challenge_gets_none() {
    let owned = "ownerReferences: [{apiVersion: a/v1, kind: A, name: a, uid: a}]";
    let solver = "generateName: cm-acme-http-solver-, labels: {acme.cert-manager.io/http01-solver: 'true'}";
    let objects = [
        service("a/game-x7k2p", "generateName: game-", BALANCER, ""),
        service("a/game-b9q4z", "generateName: game-", BALANCER, ""),
        service("a/proxy-0a1b2c3d", owned, BALANCER, ""),
        service("a/proxy-main", owned, BALANCER, ""),
        service("a/web-20270101", "", BALANCER, ""),
        service("a/cm-acme-http-solver-abcde", solver, "type: NodePort", ""),
    ];
    let text = init("--providers digitalocean", &objects.concat()).stdout;
    assert_eq!(
        approved(&serde_saphyr::from_str(&text).unwrap()),
        ["Service a/game-*", "Service a/proxy-*", "Service a/proxy-main", "Service a/web-20270101"]
    );
    assert!(text.contains("it answers a challenge"), "{text}");
}

#[test]
fn only_openshifts_own_namespaces_are_excepted() {
    let route = |name| {
        custom(
            "route.openshift.io/Route",
            name,
            "spec: {host: a.example.com}, status: {ingress: [{routerName: default}]}",
        )
    };
    let objects = service("openshift-ingress/router-default", "", BALANCER, "")
        + &route("openshift-console/console")
        + &route("shop/www");
    let found = settings("--providers azure", &objects);
    assert_eq!(approved(&found), ["Route shop/www"]);
    assert_eq!(found["roles"], json!({"openshift": {"namespaces": ["openshift", "openshift-*"]}}));
    assert_eq!(
        found["exempt"]["users"],
        json!(["system:serviceaccount:openshift-infra:ingress-to-route-controller"])
    );
    assert!(
        init("--providers azure", &objects)
            .stdout
            .contains("behind Service openshift-ingress/router-default, which is public")
    );

    let found = settings("--providers azure", &service("openshift-fans/a", "", BALANCER, ""));
    assert_eq!((&found["roles"], &found["exempt"]), (&Value::Null, &Value::Null));
}

#[test]
fn cert_manager_is_exempted_only_where_it_is_unusual_and_has_no_rival() {
    let controller = |name| {
        service(
            name,
            "labels: {app.kubernetes.io/name: cert-manager, app.kubernetes.io/component: controller}",
            "",
            "",
        )
    };
    let webhook =
        service("certs/x-cert-manager-webhook", "labels: {app.kubernetes.io/name: webhook}", "", "");
    for (objects, users) in [
        (controller("cert-manager/cert-manager"), Value::Null),
        (controller("certs/cert-manager"), json!(["system:serviceaccount:certs:cert-manager"])),
        (
            controller("certs/x-cert-manager") + &webhook,
            json!(["system:serviceaccount:certs:x-cert-manager"]),
        ),
        (controller("cert-manager/cert-manager") + &controller("tenant/cert-manager"), Value::Null),
        (object("Ingress", "a/cert-manager", "", "", ""), Value::Null),
    ] {
        assert_eq!(settings("--providers azure", &objects)["exempt"]["users"], users, "{objects}");
    }
}

#[test]
fn settings_that_are_too_large_to_deploy_say_so() {
    let name = "x".repeat(240);
    let objects: String =
        (0..1700).map(|number| object("Ingress", &format!("a/{name}{number}"), "", "", "")).collect();
    let ran = init("--providers azure", &objects);
    assert!(ran.code == 2 && ran.stderr.contains("with 1700 approvals"), "{}", ran.stderr);
    assert!(ran.stdout.starts_with("# INCOMPLETE: "));
}
