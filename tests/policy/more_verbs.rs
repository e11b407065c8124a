//! `pairs`, `rename`, `scope`, `unique`, `integer` and `json`.

use expect_test::expect;

use crate::support::Cluster;

#[test]
fn pairs_edits_its_names_and_keeps_the_rest_as_written() {
    let mut cluster = Cluster::with(
        r"rules:
          - {name: a, annotations: {pairs: {tags: {set: {zone: 'x,y=\', team: a}, strip: ['tmp-*']}}}}
          - {name: b, annotations: {pairs: {tags: {default: {env: prod, tmp-kept: '1'}}}, allow: []}}",
    )
    .create("{}");
    for tags in [
        r"team=x, own = a\,b,tmp-a=1,team=y,env=test",
        r" team = a,env=,tmp-kept=2,zone=x\,y=\\",
        "a=b,",
        "=a",
        r"a=b\",
    ] {
        cluster = cluster.create(&format!("annotations: {{tags: '{tags}'}}"));
    }
    cluster.says(expect![[r#"
        patched: {"tags":"env=prod,team=a,tmp-kept=1,zone=x\\,y=\\\\"}
          ClusterIP: the policy added annotation tags: "env=prod,team=a,tmp-kept=1,zone=x\\,y=\\\\". [rule a]
        patched: {"tags":"team=a, own = a\\,b,env=test,tmp-kept=1,zone=x\\,y=\\\\"}
          ClusterIP: the policy changed annotation tags from "team=x, own = a\\,b,tmp-a=1,team=y,env=test" to "team=a, own = a\\,b,env=test,tmp-kept=1,zone=x\\,y=\\\\". [rule a]
        passed
        denied: ClusterIP: annotation tags has the item "", which cannot be read. To fix: write each item as name=value, with commas between them. [rule a]
        denied: ClusterIP: annotation tags has the item "=a", which cannot be read. To fix: write each item as name=value, with commas between them. [rule a]
        denied: ClusterIP: annotation tags has the item "a=b\\", which cannot be read. To fix: write each item as name=value, with commas between them. [rule a]"#]]);
}

#[test]
fn pairs_and_the_other_writes_give_one_final_value() {
    let mut cluster = Cluster::with("{}");
    for (verb, tags) in [
        ("set: {tags: 'a=1,tmp=1'}", "a=1,team=a"),
        ("set: {tags: 'a=1,tmp=1'}", "b=2"),
        ("strip: [tags]", "team=a"),
        ("strip: [tags]", "b=2,team=a"),
    ] {
        cluster = cluster
            .settings(&format!("rules: [{{name: a, annotations: {{{verb}, pairs: {{tags: {{set: {{team: a}}, strip: [tmp]}}}}}}}}]"))
            .create(&format!("annotations: {{tags: '{tags}'}}"));
    }
    cluster
        .settings("{trackAs: a, rules: [{name: a, annotations: {default: {tags: tmp=1}, pairs: {tags: {strip: [tmp]}}}}]}")
        .create("annotations: {tags: tmp=2}")
        .create("{}")
        .says(expect![[r#"
            passed
            patched: {"tags":"a=1,team=a"}
              ClusterIP: the policy changed annotation tags from "b=2" to "a=1,team=a". [rule a]
            passed
            patched: {"tags":"team=a"}
              ClusterIP: the policy changed annotation tags from "b=2,team=a" to "team=a". [rule a]
            patched:
              ClusterIP: the policy removed annotation tags. [rule a]
            passed"#]]);
}

#[test]
fn a_rename_decides_between_two_values() {
    Cluster::with("{existing: enforce, rules: [{name: a, annotations: {rename: {old: new}}}]}")
        .create("annotations: {old: a, new: b}")
        .create("annotations: {old: a, new: a}")
        .patch("annotations: {old: b}")
        .patch("annotations: {old: c, new: d}")
        .having("annotations: {old: a, new: b}")
        .patch("{}")
        .says(expect![[r#"
            denied: ClusterIP: annotation old is now called new, which is set to another value. To fix: remove the old key. [rule a]
            patched: {"new":"a"}
              ClusterIP: the policy renamed annotation old to new. [rule a]
            patched: {"new":"b"}
              ClusterIP: the policy renamed annotation old to new. [rule a]
            denied: ClusterIP: annotation old is now called new, which is set to another value. To fix: remove the old key. [rule a]
            patched: {"new":"b"}
              ClusterIP: the policy renamed annotation old to new. [rule a]"#]]);
}

#[test]
fn a_rename_is_no_way_round_the_other_verbs_and_makes_no_finding_new() {
    Cluster::with(
        "rules:
          - {name: a, annotations: {values: {new: {oneOf: [a, b]}}, immutable: [new]}}
          - {name: b, existing: enforce, annotations: {rename: {old: new}}}",
    )
    .create("annotations: {old: bad}")
    .having("annotations: {old: a}")
    .patch("annotations: {old: b}")
    .patch("annotations: null")
    .having("annotations: {old: bad}")
    .patch("{}")
    .says(expect![[r#"
        denied: ClusterIP: annotation new may not be "bad". To fix: use "a" or "b". [rule a]
        denied: ClusterIP: annotation new is immutable, so it may not be changed. To fix: undo that edit. [rule a]
        denied: ClusterIP: annotation new is immutable, so it may not be removed. To fix: undo that edit. [rule a]
        patched: {"new":"bad"}
          ClusterIP: the policy renamed annotation old to new. [rule b]
          ClusterIP: annotation new may not be "bad". To fix: use "a" or "b". This is not new, so it is only a warning. [rule a]"#]]);
}

#[test]
fn on_a_live_service_only_a_spelling_is_renamed() {
    Cluster::with("{existing: enforce, rules: [{name: a, annotations: {rename: {'metallb.universe.tf/*': 'metallb.io/*', name: $aws-name}}}]}")
        .having("{type: LoadBalancer, annotations: {name: a, metallb.universe.tf/address-pool: a, metallb.universe.tf/ip-allocated-from-pool: a}}")
        .patch("{}")
        .settings("rules: [{name: a, annotations: {rename: {$aws-scheme: scheme}}}]")
        .create("{type: LoadBalancer, annotations: {$aws-scheme: internal}}")
        .says(expect![[r#"
            patched: {"metallb.io/address-pool":"a","metallb.universe.tf/ip-allocated-from-pool":"a","name":"a"}
              LoadBalancer: the policy renamed annotation metallb.universe.tf/address-pool to metallb.io/address-pool. [rule a]
              LoadBalancer: annotation name is now called $aws-name. To fix: rename it. Caution: a running load balancer may not take that edit, so recreate the Service. This is not new, so it is only a warning. [rule a]
            denied: LoadBalancer: annotation $aws-scheme is now called scheme, but without it the load balancer could become public. To fix: keep the load balancer closed in another way, and then rename it. [rule a]"#]]);
}

#[test]
fn a_scope_gives_an_in_house_prefix_its_checks() {
    Cluster::with(
        "rules:
          - name: a
            annotations:
              scope: ['acme/*']
              allow: [acme/tier, acme/replicas, acme/config]
              values: {acme/replicas: {integer: true, min: 1}, acme/config: {json: true}}
          - {name: b, annotations: {scope: ['other/*'], allow: []}}",
    )
    .create(r#"annotations: {acme/replicas: '2', acme/config: '{"a": [1, 2]}', free: a}"#)
    .create("annotations: {acme/teir: a, acme/replicas: '1.0', acme/config: '{a: 1}', other/a: a}")
    .says(expect![[r#"
        passed
        denied: ClusterIP has 4 problems:
        - annotation acme/config may not be "{a: 1}". To fix: use valid JSON. [rule a]
        - annotation acme/replicas may not be "1.0". To fix: use a whole number. [rule a]
        - annotation acme/teir is not among the allowed annotations. To fix: remove it, or rename it if you meant acme/tier. [rule a]
        - annotation other/a is not among the allowed annotations. To fix: remove it. [rule b]"#]]);
}

#[test]
fn unique_looks_up_only_new_items_in_all_their_forms() {
    Cluster::with("{providers: [], rules: [{name: a, annotations: {unique: [metallb.io/loadBalancerIPs, host, alias]}}]}")
        .among(&[
            "{namespace: billing, name: portal, annotations: {metallb.universe.tf/loadBalancerIPs: '2001:db8::1', host: pay.example.com}}",
            "annotations: {host: own.example.com}",
        ])
        .create("{}")
        .create("annotations: {metallb.io/loadBalancerIPs: '2001:DB8:0::1', alias: 'a.example.com, Pay.example.com.'}")
        .create("annotations: {host: own.example.com}")
        .having("annotations: {host: pay.example.com}")
        .patch("annotations: {host: null, alias: PAY.example.com}")
        .granting(&[])
        .patch("annotations: {host: new.example.com}")
        .says(expect![[r#"
            passed
              reads: 0
            denied: ClusterIP has 2 problems:
            - annotation alias has "pay.example.com", which the Service billing/portal already has. To fix: use another. [rule a]
            - annotation metallb.io/loadBalancerIPs has "2001:db8::1", which the Service billing/portal already has. To fix: use another. [rule a]
              reads: 1
            passed
              reads: 1
            passed
              reads: 0
            denied: ClusterIP could not be checked, because the policy may not read the list of Services. To fix: an administrator must list {apiVersion: v1, kind: Service} in the policy's contextAwareResources.
              reads: 1"#]]);
}

#[test]
fn an_old_name_that_is_left_in_place_is_no_loophole_and_no_trap() {
    Cluster::with("rules: [{name: a, annotations: {rename: {old: new}, immutable: [new], unique: [old]}}]")
        .among(&["{name: rival, annotations: {old: a}}"])
        .having("annotations: {old: a, new: a}")
        .patch("finalizers: [a/a]")
        .patch("annotations: {new: null}")
        .says(expect![[r#"
            passed
              ClusterIP: annotation old is now called new. To fix: rename it. This is not new, so it is only a warning. [rule a]
              reads: 0
            denied: ClusterIP: annotation new is immutable, so it may not be removed. To fix: undo that edit. [rule a]
              ClusterIP: annotation old is now called new. To fix: rename it. This is not new, so it is only a warning. [rule a]
              reads: 0"#]]);
}
