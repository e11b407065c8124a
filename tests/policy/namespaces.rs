//! Roles and values that come from the Namespace, and when it is read.

use expect_test::expect;

use crate::support::Cluster;

const APPROVAL: &str = "providers: [gke]
roles: {public: {namespaceSelector: {matchLabels: {exposure: public}}}}
rules: [{name: a, exceptRoles: [public], maxExposure: private}]";
const APPROVED: &str = "{kind: Namespace, name: shop, namespace: null, labels: {exposure: public}}";
const PLAIN: &str = "{kind: Namespace, name: shop, namespace: null}";

#[test]
fn a_label_approves_and_is_read_only_where_it_matters() {
    Cluster::with(APPROVAL)
        .among(&[APPROVED])
        .create("{}")
        .create("{type: LoadBalancer, annotations: {networking.gke.io/load-balancer-type: Internal}}")
        .create("type: LoadBalancer")
        .among(&[PLAIN])
        .patch("labels: {exposure: public}")
        .create("type: LoadBalancer")
        .says(expect![[r#"
            passed
              reads: 0
            passed
              reads: 0
            passed
              reads: 1
            passed
              LoadBalancer must be private, but GKE gives it a public address. To fix: set networking.gke.io/load-balancer-type to "Internal". Caution: that edit would replace the load balancer or its address, so plan to recreate the Service. This is not new, so it is only a warning. [rule a]
              reads: 1
            patched: {"networking.gke.io/load-balancer-type":"Internal"}
              LoadBalancer: the policy added annotation networking.gke.io/load-balancer-type: "Internal" to keep it private. [rule a]
              reads: 1"#]]);
}

#[test]
fn a_failed_read_denies_with_its_cure_but_leaves_nothing_stuck() {
    Cluster::with(APPROVAL)
        .create("type: LoadBalancer")
        .among(&[])
        .create("type: LoadBalancer")
        .among(&[APPROVED])
        .granting(&[])
        .having("type: LoadBalancer")
        .patch("finalizers: [a/a]")
        .patch("spec: {externalIPs: [203.0.113.5]}")
        .settings(&format!("{APPROVAL}\nmaxAction: warn"))
        .create("type: LoadBalancer")
        .says(expect![[r#"
            denied: LoadBalancer could not be checked, because the policy has no cluster from which to read the Namespace shop. To fix: connect it to one, and list {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources.
            denied: LoadBalancer could not be checked, because the Namespace shop does not exist. To fix: create that first.
              reads: 1
            passed
              LoadBalancer could not be checked, because the policy may not read the Namespace shop. To fix: an administrator must list {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources.
              reads: 1
            denied: LoadBalancer could not be checked, because the policy may not read the Namespace shop. To fix: an administrator must list {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources.
              reads: 1
            passed
              LoadBalancer could not be checked, because the policy may not read the Namespace shop. To fix: an administrator must list {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources. The policy would deny this, but only warns for now.
              reads: 1"#]]);
}

#[test]
fn a_read_that_only_a_warn_rule_needs_never_denies() {
    Cluster::with(
        "roles: {a: {namespaceSelector: {matchLabels: {a: b}}}, b: {namespaceSelector: {matchLabels: {b: c}}}}
rules:
  - {name: idle, roles: [a], labels: {deny: [x]}}
  - {name: team, labels: {default: {team: a}}}
  - {name: trial, action: warn, roles: [b], labels: {require: [owner]}}",
    )
    .among(&[])
    .create("{}")
    .says(expect![[r#"
        patched: {"team":"a"}
          ClusterIP: the policy added label team: "a". [rule team]
          ClusterIP was not checked against the rules that only warn, because the Namespace shop does not exist. To fix: create that first.
          reads: 1"#]]);
}

#[test]
fn variables_are_text_and_a_missing_one_is_named() {
    Cluster::with(
        r"rules:
          - name: a
            labels: {default: {team: $(namespace.labels.team)}}
            annotations:
              values:
                host: {regex: '[a-z]+\.$(namespace.annotations.domain)'}
                tier: {oneOf: [free, $(namespace.labels.tier)]}
                address: {within: [$(namespace.annotations.ranges)]}",
    )
    .among(&["{kind: Namespace, name: shop, namespace: null, labels: {team: sales},
               annotations: {domain: 'a.b|$(namespace)', ranges: '10.0.0.0/8, 192.0.2.0/28'}}"])
    .create("{labels: {team: own}, annotations: {tier: free}}")
    .create("annotations: {host: 'www.a.b|$(namespace)', address: 192.0.2.3}")
    .create("annotations: {host: www.axb, tier: gold, address: 192.0.2.99}")
    .says(expect![[r#"
        passed
          reads: 0
        patched: {"address":"192.0.2.3","host":"www.a.b|$(namespace)"} {"team":"sales"}
          ClusterIP: the policy added label team: "sales". [rule a]
          reads: 1
        denied: ClusterIP has 3 problems:
        - annotation address may not be "192.0.2.99". To fix: use an address or range within 10.0.0.0/8, 192.0.2.0/28. [rule a]
        - annotation host may not be "www.axb". To fix: use a value that matches `[a-z]+\.a.b|$(namespace)`. [rule a]
        - annotation tier depends on the label tier of the Namespace shop, and that label is not set. To fix: ask whoever manages that Namespace to add the label. [rule a]
          reads: 1"#]]);
}

#[test]
fn what_the_policy_added_follows_the_namespace_or_waits() {
    let of_team =
        |team| format!("{{kind: Namespace, name: shop, namespace: null, labels: {{team: {team}}}}}");
    Cluster::with("{trackAs: a, rules: [{name: a, labels: {default: {team: $(namespace.labels.team)}}}]}")
        .among(&[&of_team("a")])
        .create("{}")
        .among(&[])
        .patch("labels: {b: c}")
        .among(&[PLAIN])
        .patch("{}")
        .among(&[&of_team("b")])
        .patch("{}")
        .says(expect![[r#"
            patched: {"$own/added.a":"{\"labels\":{\"team\":\"a\"}}"} {"team":"a"}
              ClusterIP: the policy added label team: "a". [rule a]
              reads: 1
            passed
              reads: 1
            passed
              reads: 1
            patched: {"$own/added.a":"{\"labels\":{\"team\":\"b\"}}"} {"b":"c","team":"b"}
              ClusterIP: the policy set label team to "b", in place of the value that it added before. [trackAs]
              reads: 1"#]]);
}
