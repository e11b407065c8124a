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
              rule a (LoadBalancer): an edit would replace the load balancer or its address, so recreate the Service: must be private, but is public: GKE gives it a public address; set networking.gke.io/load-balancer-type to "Internal", or ask an administrator to approve it
              reads: 1
            patched: {"networking.gke.io/load-balancer-type":"Internal"}
              rule a (LoadBalancer): added annotation networking.gke.io/load-balancer-type: "Internal" to keep it private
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
            denied: policy (LoadBalancer): cannot read the Namespace shop: there is no cluster to ask; that needs a connection, and {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources
            denied: policy (LoadBalancer): cannot read the Namespace shop: it does not exist; create it first
              reads: 1
            passed
              policy (LoadBalancer): cannot read the Namespace shop: that is not granted; an administrator must list {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources
              reads: 1
            denied: policy (LoadBalancer): cannot read the Namespace shop: that is not granted; an administrator must list {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources
              reads: 1
            passed
              policy (LoadBalancer): would deny: cannot read the Namespace shop: that is not granted; an administrator must list {apiVersion: v1, kind: Namespace} in the policy's contextAwareResources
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
          rule team (ClusterIP): added label team: "a"
          policy (ClusterIP): the rules and checks that only warn were skipped: cannot read the Namespace shop: it does not exist; create it first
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
          rule a (ClusterIP): added label team: "sales"
          reads: 1
        denied: 3 findings:
        - rule a (ClusterIP): annotation address has "192.0.2.99"; use an address or range within 10.0.0.0/8, 192.0.2.0/28
        - rule a (ClusterIP): annotation host has "www.axb"; use a value that matches [a-z]+\.a.b|$(namespace)
        - rule a (ClusterIP): annotation tier needs the label tier of the Namespace shop, which has none; have that added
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
              rule a (ClusterIP): added label team: "a"
              reads: 1
            passed
              reads: 1
            passed
              reads: 1
            patched: {"$own/added.a":"{\"labels\":{\"team\":\"b\"}}"} {"b":"c","team":"b"}
              trackAs (ClusterIP): set label team, which this policy added, to "b" as the rules now say
              reads: 1"#]]);
}
