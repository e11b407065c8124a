//! `maxExposure`, `spec`, and strips that would expose. Each provider's levels are tested in `src/exposure`.

use expect_test::expect;

use crate::support::Cluster;

fn private_on(providers: &str) -> Cluster {
    Cluster::with(&format!("{{providers: [{providers}], rules: [{{name: a, maxExposure: private}}]}}"))
}

#[test]
fn private_adds_what_is_absent_and_overrides_nothing() {
    private_on("aws-lbc")
        .create("type: LoadBalancer")
        .create("{type: LoadBalancer, annotations: {$aws-scheme: internet-facing}}")
        .create("{type: LoadBalancer, spec: {loadBalancerClass: example.com/lb}}")
        .create("spec: {externalIPs: [10.0.0.1, 203.0.113.5]}")
        .create("type: NodePort")
        .says(expect![[r#"
            patched: {"$aws-internal":"true","$aws-scheme":"internal"}
              rule a (LoadBalancer): added annotation $aws-internal: "true" to keep it private
              rule a (LoadBalancer): added annotation $aws-scheme: "internal" to keep it private
            denied: rule a (LoadBalancer): must be private, but is public: the AWS Load Balancer Controller gives it a public address with $aws-scheme "internet-facing"; set $aws-scheme to "internal" and $aws-internal to "true", or ask an administrator to approve it
            denied: rule a (LoadBalancer): must be private, but no listed provider serves the class "example.com/lb"; use a spec.loadBalancerClass that a listed provider serves or network.loadBalancerClasses declares private, or none, or ask an administrator to approve it
            denied: rule a (ClusterIP): must be private, but is public: spec.externalIPs holds the public address "203.0.113.5"; remove that address, or ask an administrator to approve it
            passed"#]]);
}

#[test]
fn the_twin_and_a_trial_say_what_the_repair_would_add() {
    let mut cluster = Cluster::with("{}");
    for (ceiling, action) in [("deny", "mutate"), ("warn", "mutate"), ("mutate", "deny"), ("mutate", "warn")]
    {
        let rule = format!("{{name: a, action: {action}, maxExposure: private}}");
        cluster = cluster
            .settings(&format!("{{providers: [gke], maxAction: {ceiling}, rules: [{rule}]}}"))
            .create("type: LoadBalancer");
    }
    cluster.says(expect![[r#"
        denied: rule a (LoadBalancer): must be private, but annotation networking.gke.io/load-balancer-type is missing; set it to "Internal"
        passed
          rule a (LoadBalancer): would add annotation networking.gke.io/load-balancer-type: "Internal" to keep it private
        denied: rule a (LoadBalancer): must be private, but is public: GKE gives it a public address; set networking.gke.io/load-balancer-type to "Internal", or ask an administrator to approve it
        passed
          rule a (LoadBalancer): would repair: must be private, but is public: GKE gives it a public address; set networking.gke.io/load-balancer-type to "Internal", or ask an administrator to approve it"#]]);
}

#[test]
fn a_live_load_balancer_may_stay_as_it_is_and_gets_its_keys_back() {
    private_on("azure")
        .having("{type: LoadBalancer, spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}")
        .patch("labels: {a: b}")
        .patch("spec: {loadBalancerSourceRanges: null}")
        .having("{type: LoadBalancer, annotations: {$beta/azure-load-balancer-internal: 'true'}}")
        .replace("type: LoadBalancer")
        .says(expect![[r#"
            passed
              rule a (LoadBalancer): an edit would replace the load balancer or its address, so recreate the Service: must be private, but is restricted: the Azure cloud provider gives it a public address; set $beta/azure-load-balancer-internal to "true", or ask an administrator to approve it
            denied: rule a (LoadBalancer): must be private, but is public: the Azure cloud provider gives it a public address; under the Azure cloud provider, this update lets anyone in: undo that
            patched: {"$beta/azure-load-balancer-internal":"true"}
              rule a (LoadBalancer): put annotation $beta/azure-load-balancer-internal back to its stored value "true" (or else the Azure cloud provider would replace the load balancer or its address)"#]]);
}

#[test]
fn private_on_paper_is_denied() {
    private_on("aws-legacy")
        .having("type: LoadBalancer")
        .patch("{}")
        .patch("annotations: {$aws-internal: 'true'}")
        .says(expect![[r#"
            passed
              rule a (LoadBalancer): must be private, but is public: the AWS cloud provider gives it a public address; the live load balancer cannot change, so recreate the Service, and set $aws-internal to "true", or ask an administrator to approve it (not new, so only a warning)
            denied: rule a (LoadBalancer): the AWS cloud provider would ignore the edit of $aws-internal, and keep an address that is more open than its annotations then say; undo that edit, or recreate it
              check createOnly (LoadBalancer): annotation $aws-internal is added on a live load balancer, so the AWS cloud provider would ignore the edit; undo that, or recreate the Service"#]]);
}

#[test]
fn dropping_an_exception_makes_the_finding_new() {
    Cluster::with("{providers: [gke], roles: {r: {labelSelector: {matchLabels: {a: b}}}}, rules: [{name: a, exceptRoles: [r], maxExposure: private}]}")
        .create("{type: LoadBalancer, labels: {a: b}}")
        .patch("labels: null")
        .says(expect![[r#"
            passed
            denied: rule a (LoadBalancer): an edit would replace the load balancer or its address, so recreate the Service: must be private, but is public: GKE gives it a public address; set networking.gke.io/load-balancer-type to "Internal", or ask an administrator to approve it"#]]);
}

#[test]
fn the_repairs_key_is_listed_but_a_rule_can_forbid_it() {
    let mut cluster = Cluster::with("{}");
    for verbs in ["allow: []", "strip: ['networking.gke.io/*']", "values: {'*': {oneOf: [a]}}"] {
        let rules = format!("[{{name: a, maxExposure: private}}, {{name: b, annotations: {{{verbs}}}}}]");
        cluster =
            cluster.settings(&format!("{{providers: [gke], rules: {rules}}}")).create("type: LoadBalancer");
    }
    cluster.says(expect![[r#"
        patched: {"networking.gke.io/load-balancer-type":"Internal"}
          rule a (LoadBalancer): added annotation networking.gke.io/load-balancer-type: "Internal" to keep it private
        denied: rule a (LoadBalancer): must be private, but is public: GKE gives it a public address; it needs annotation networking.gke.io/load-balancer-type, which rule b forbids: the two conflict, which an administrator must settle
        denied: rule a (LoadBalancer): must be private, but is public: GKE gives it a public address; it needs annotation networking.gke.io/load-balancer-type, which rule b forbids: the two conflict, which an administrator must settle"#]]);
}

#[test]
fn an_allow_list_tells_an_authors_id_from_the_controllers() {
    let id = |id| {
        format!("{{type: LoadBalancer, annotations: {{loadbalancer.openstack.org/load-balancer-id: {id}}}}}")
    };
    Cluster::with("{checks: {createOnly: ignore}, rules: [{name: a, annotations: {allow: []}}]}")
        .create(&id("a"))
        .create("type: LoadBalancer")
        .patch(&id("a"))
        .patch(&id("b"))
        .says(expect![[r#"
            denied: rule a (LoadBalancer): annotation loadbalancer.openstack.org/load-balancer-id is on no allow-list; remove it
            passed
            passed
            denied: rule a (LoadBalancer): annotation loadbalancer.openstack.org/load-balancer-id is on no allow-list; remove it"#]]);
}

#[test]
fn a_strip_is_judged_by_its_effect() {
    Cluster::with("{checks: {misplaced: ignore}, rules: [{name: a, annotations: {strip: [$aws-type, $aws-security-groups]}}]}")
        .create("{type: LoadBalancer, annotations: {$aws-scheme: internal, $aws-type: nlb-ip}}")
        .create("{type: LoadBalancer, annotations: {$aws-internal: 'true', $aws-scheme: internal, $aws-type: nlb-ip}}")
        .create("{type: LoadBalancer, annotations: {$aws-security-groups: sg-1}}")
        .create("annotations: {$aws-security-groups: sg-1}")
        .says(expect![[r#"
            denied: rule a (LoadBalancer): without this key the AWS cloud provider would take the Service and make it public, so see to that first: annotation $aws-type is not allowed; remove it
            patched: {"$aws-internal":"true","$aws-scheme":"internal"}
              rule a (LoadBalancer): stripped annotation $aws-type
            denied: rule a (LoadBalancer): without this key the load balancer could become public, so see to that first: annotation $aws-security-groups is not allowed; remove it
            patched: {"$own/stripped":"$aws-security-groups"}
              rule a (ClusterIP): stripped annotation $aws-security-groups
              policy (ClusterIP): noted the stripped keys in annotation $own/stripped; a change to LoadBalancer will need them back"#]]);
}

#[test]
fn spec_fields_are_judged_and_never_changed() {
    Cluster::with(
        "rules:
          - {name: a, spec: {deny: [externalIPs], values: {type: {oneOf: [ClusterIP, LoadBalancer]}}}}
          - name: b
            roles: [LoadBalancer]
            spec: {require: [loadBalancerSourceRanges], values: {loadBalancerSourceRanges: {within: [10.0.0.0/8]}}}",
    )
    .create("{type: NodePort, spec: {externalIPs: [10.0.0.1]}}")
    .create("{type: LoadBalancer, spec: {loadBalancerSourceRanges: []}}")
    .create("{type: LoadBalancer, spec: {loadBalancerSourceRanges: [10.1.0.0/16, 0.0.0.0/0]}}")
    .having("spec: {externalIPs: [10.0.0.1]}")
    .patch("labels: {a: b}")
    .patch("spec: {externalIPs: [10.0.0.2]}")
    .says(expect![[r#"
        denied: 2 findings:
        - rule a (NodePort): spec.externalIPs is not allowed; remove it
        - rule a (NodePort): spec.type has "NodePort"; use "ClusterIP" or "LoadBalancer"
        denied: rule b (LoadBalancer): spec.loadBalancerSourceRanges is required; add it
        denied: rule b (LoadBalancer): spec.loadBalancerSourceRanges has "0.0.0.0/0"; use an address or range within 10.0.0.0/8
        passed
          rule a (ClusterIP): spec.externalIPs is not allowed; remove it (not new, so only a warning)
        denied: rule a (ClusterIP): spec.externalIPs is not allowed; remove it"#]]);
}

#[test]
fn asking_for_a_controller_that_only_might_have_served_is_new() {
    private_on("aws-lbc")
        .having("{type: LoadBalancer, annotations: {$aws-internal: 'true', $aws-scheme: internet-facing}}")
        .patch("annotations: {$aws-type: nlb-ip}")
        .says(expect![[r#"
            denied: rule a (LoadBalancer): an edit would replace the load balancer or its address, so recreate the Service: must be private, but is public: the AWS Load Balancer Controller gives it a public address with $aws-scheme "internet-facing"; set $aws-scheme to "internal", or ask an administrator to approve it
              check createOnly (LoadBalancer): annotation $aws-type is added on a live load balancer, so the AWS Load Balancer Controller would leave the old load balancer behind; undo that, or recreate the Service
              check deprecated (LoadBalancer): annotation $aws-internal is deprecated; use $aws-scheme"#]]);
}

#[test]
fn an_unknown_level_does_not_hide_ranges_that_open_up() {
    private_on("aws-lbc")
        .having(
            "{type: LoadBalancer, annotations: {$aws-type: nlb-ip, $aws-security-group-prefix-lists: pl-1}}",
        )
        .patch("spec: {loadBalancerSourceRanges: [0.0.0.0/0]}")
        .says(expect!["denied: rule a (LoadBalancer): must be private, but the AWS Load Balancer Controller may make it public; under the AWS Load Balancer Controller, this update lets anyone in over IPv4: undo that"]);
}
