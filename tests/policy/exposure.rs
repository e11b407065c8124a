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
              LoadBalancer: the policy added annotation $aws-internal: "true" to keep it private. [rule a]
              LoadBalancer: the policy added annotation $aws-scheme: "internal" to keep it private. [rule a]
            denied: LoadBalancer must be private, but the AWS Load Balancer Controller gives it a public address, because $aws-scheme is "internet-facing". To fix: set that annotation to "internal" and set $aws-internal to "true", or ask an administrator to approve it. [rule a]
            denied: LoadBalancer must be private, but its class "example.com/lb" is not known to be private. To fix: set spec.loadBalancerClass to a private class ("service.k8s.aws/nlb"), or ask an administrator to approve it or to declare that class in network.loadBalancerClasses. [rule a]
            denied: ClusterIP must be private, but spec.externalIPs holds the public address "203.0.113.5". To fix: remove that address, or ask an administrator to approve it. [rule a]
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
        denied: LoadBalancer must be private, but annotation networking.gke.io/load-balancer-type is missing. To fix: set it to "Internal". [rule a]
        passed
          LoadBalancer: the policy would add annotation networking.gke.io/load-balancer-type: "Internal" to keep it private. [rule a]
        denied: LoadBalancer must be private, but GKE gives it a public address. To fix: set networking.gke.io/load-balancer-type to "Internal", or ask an administrator to approve it. [rule a]
        passed
          LoadBalancer must be private, but GKE gives it a public address. To fix: set networking.gke.io/load-balancer-type to "Internal", or ask an administrator to approve it. The policy would repair this, but only warns for now. [rule a]"#]]);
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
              LoadBalancer must be private, but the Azure cloud provider gives it a public address. To fix: set $beta/azure-load-balancer-internal to "true". Caution: that edit would replace the load balancer or its address, so plan to recreate the Service. This is not new, so it is only a warning. [rule a]
            denied: LoadBalancer must be private, but the Azure cloud provider gives it a public address, and this update lets anyone in. To fix: undo that edit, or ask an administrator to approve it. [rule a]
            patched: {"$beta/azure-load-balancer-internal":"true"}
              LoadBalancer: the policy put annotation $beta/azure-load-balancer-internal back to its stored value "true", since the Azure cloud provider would otherwise replace the load balancer or its address. [rule a]"#]]);
}

#[test]
fn private_on_paper_is_denied() {
    private_on("aws-legacy")
        .having("type: LoadBalancer")
        .patch("{}")
        .patch("annotations: {$aws-internal: 'true'}")
        .says(expect![[r#"
            passed
              LoadBalancer must be private, but the AWS cloud provider gives it a public address. To fix: set $aws-internal to "true", then recreate the Service, or ask an administrator to approve it. This is not new, so it is only a warning. [rule a]
            denied: LoadBalancer: the AWS cloud provider would ignore the edit of $aws-internal, and keep a more open address than the annotations would show. To fix: undo that edit, or recreate the Service. [rule a]
              LoadBalancer: annotation $aws-internal is added while the load balancer runs, so the AWS cloud provider would ignore the edit. To fix: undo that edit, or recreate the Service. [check createOnly]"#]]);
}

#[test]
fn dropping_an_exception_makes_the_finding_new() {
    Cluster::with("{providers: [gke], roles: {r: {labelSelector: {matchLabels: {a: b}}}}, rules: [{name: a, exceptRoles: [r], maxExposure: private}]}")
        .create("{type: LoadBalancer, labels: {a: b}}")
        .patch("labels: null")
        .says(expect![[r#"
            passed
            denied: LoadBalancer must be private, but GKE gives it a public address. To fix: set networking.gke.io/load-balancer-type to "Internal", or ask an administrator to approve it. Caution: that edit would replace the load balancer or its address, so plan to recreate the Service. [rule a]"#]]);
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
          LoadBalancer: the policy added annotation networking.gke.io/load-balancer-type: "Internal" to keep it private. [rule a]
        denied: LoadBalancer must be private, but that needs annotation networking.gke.io/load-balancer-type, which rule b forbids. To fix: an administrator must settle that conflict. [rule a]
        denied: LoadBalancer must be private, but that needs annotation networking.gke.io/load-balancer-type, which rule b forbids. To fix: an administrator must settle that conflict. [rule a]"#]]);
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
            denied: LoadBalancer: annotation loadbalancer.openstack.org/load-balancer-id is not among the allowed annotations. To fix: remove it. [rule a]
            passed
            passed
            denied: LoadBalancer: annotation loadbalancer.openstack.org/load-balancer-id is not among the allowed annotations. To fix: remove it. [rule a]"#]]);
}

#[test]
fn a_strip_is_judged_by_its_effect() {
    Cluster::with("{checks: {misplaced: ignore}, rules: [{name: a, annotations: {strip: [$aws-type, $aws-security-groups]}}]}")
        .create("{type: LoadBalancer, annotations: {$aws-scheme: internal, $aws-type: nlb-ip}}")
        .create("{type: LoadBalancer, annotations: {$aws-internal: 'true', $aws-scheme: internal, $aws-type: nlb-ip}}")
        .create("{type: LoadBalancer, annotations: {$aws-security-groups: sg-1}}")
        .create("annotations: {$aws-security-groups: sg-1}")
        .says(expect![[r#"
            denied: LoadBalancer: annotation $aws-type is not allowed, but without it the AWS cloud provider would take over the Service and make it public. To fix: keep the load balancer closed in another way, and then remove it. [rule a]
            patched: {"$aws-internal":"true","$aws-scheme":"internal"}
              LoadBalancer: the policy removed annotation $aws-type. [rule a]
            denied: LoadBalancer: annotation $aws-security-groups is not allowed, but without it the load balancer could become public. To fix: keep the load balancer closed in another way, and then remove it. [rule a]
            patched: {"$own/stripped":"$aws-security-groups"}
              ClusterIP: the policy removed annotation $aws-security-groups. [rule a]
              ClusterIP: the policy noted the removal in annotation $own/stripped, since a change to LoadBalancer will need the removed annotations back."#]]);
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
        denied: NodePort has 2 problems:
        - spec.externalIPs is not allowed. To fix: remove it. [rule a]
        - spec.type may not be "NodePort". To fix: use "ClusterIP" or "LoadBalancer". [rule a]
        denied: LoadBalancer: spec.loadBalancerSourceRanges is required. To fix: add it. [rule b]
        denied: LoadBalancer: spec.loadBalancerSourceRanges may not include "0.0.0.0/0". To fix: use an address or range within 10.0.0.0/8. [rule b]
        passed
          ClusterIP: spec.externalIPs is not allowed. To fix: remove it. This is not new, so it is only a warning. [rule a]
        denied: ClusterIP: spec.externalIPs is not allowed. To fix: remove it. [rule a]"#]]);
}

#[test]
fn asking_for_a_controller_that_only_might_have_served_is_new() {
    private_on("aws-lbc")
        .having("{type: LoadBalancer, annotations: {$aws-internal: 'true', $aws-scheme: internet-facing}}")
        .patch("annotations: {$aws-type: nlb-ip}")
        .says(expect![[r#"
            denied: LoadBalancer must be private, but the AWS Load Balancer Controller gives it a public address, because $aws-scheme is "internet-facing". To fix: set that annotation to "internal", or ask an administrator to approve it. Caution: that edit would replace the load balancer or its address, so plan to recreate the Service. [rule a]
              LoadBalancer: annotation $aws-type is added while the load balancer runs, so the AWS Load Balancer Controller would leave the old load balancer behind. To fix: undo that edit, or recreate the Service. [check createOnly]
              LoadBalancer: annotation $aws-internal is deprecated. To fix: use $aws-scheme. [check deprecated]"#]]);
}

#[test]
fn an_unknown_level_does_not_hide_ranges_that_open_up() {
    private_on("aws-lbc")
        .having(
            "{type: LoadBalancer, annotations: {$aws-type: nlb-ip, $aws-security-group-prefix-lists: pl-1}}",
        )
        .patch("spec: {loadBalancerSourceRanges: [0.0.0.0/0]}")
        .says(expect!["denied: LoadBalancer must be private, but the AWS Load Balancer Controller may make it public, and this update lets anyone in over IPv4. To fix: undo that edit, or ask an administrator to approve it. [rule a]"]);
}
