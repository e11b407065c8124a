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
          rule a (ClusterIP): added annotation tags: "env=prod,team=a,tmp-kept=1,zone=x\\,y=\\\\"
        patched: {"tags":"team=a, own = a\\,b,env=test,tmp-kept=1,zone=x\\,y=\\\\"}
          rule a (ClusterIP): set annotation tags to "team=a, own = a\\,b,env=test,tmp-kept=1,zone=x\\,y=\\\\" instead of "team=x, own = a\\,b,tmp-a=1,team=y,env=test"
        passed
        denied: rule a (ClusterIP): annotation tags has the item ""; use name=value, joined by commas
        denied: rule a (ClusterIP): annotation tags has the item "=a"; use name=value, joined by commas
        denied: rule a (ClusterIP): annotation tags has the item "a=b\\"; use name=value, joined by commas"#]]);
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
              rule a (ClusterIP): set annotation tags to "a=1,team=a" instead of "b=2"
            passed
            patched: {"tags":"team=a"}
              rule a (ClusterIP): set annotation tags to "team=a" instead of "b=2,team=a"
            patched:
              rule a (ClusterIP): stripped annotation tags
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
            denied: rule a (ClusterIP): annotation old is now called new, which has another value; remove the old key
            patched: {"new":"a"}
              rule a (ClusterIP): renamed annotation old to new
            patched: {"new":"b"}
              rule a (ClusterIP): renamed annotation old to new
            denied: rule a (ClusterIP): annotation old is now called new, which has another value; remove the old key
            patched: {"new":"b"}
              rule a (ClusterIP): renamed annotation old to new"#]]);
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
        denied: rule a (ClusterIP): annotation new has "bad"; use "a" or "b"
        denied: rule a (ClusterIP): annotation new is immutable, and may not be changed; undo that
        denied: rule a (ClusterIP): annotation new is immutable, and may not be removed; undo that
        patched: {"new":"bad"}
          rule b (ClusterIP): renamed annotation old to new
          rule a (ClusterIP): annotation new has "bad"; use "a" or "b" (not new, so only a warning)"#]]);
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
              rule a (LoadBalancer): renamed annotation metallb.universe.tf/address-pool to metallb.io/address-pool
              rule a (LoadBalancer): its controller would ignore the edit, so recreate the Service: annotation name is now called $aws-name; rename it
            denied: rule a (LoadBalancer): without this key the load balancer could become public, so see to that first: annotation $aws-scheme is now called scheme; rename it"#]]);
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
        denied: 4 findings:
        - rule a (ClusterIP): annotation acme/config has "{a: 1}"; use JSON
        - rule a (ClusterIP): annotation acme/replicas has "1.0"; use a whole number
        - rule a (ClusterIP): annotation acme/teir is on no allow-list; remove it, or did you mean acme/tier?
        - rule b (ClusterIP): annotation other/a is on no allow-list; remove it"#]]);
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
            denied: 2 findings:
            - rule a (ClusterIP): annotation alias has "pay.example.com", which the Service billing/portal holds; use another
            - rule a (ClusterIP): annotation metallb.io/loadBalancerIPs has "2001:db8::1", which the Service billing/portal holds; use another
              reads: 1
            passed
              reads: 1
            passed
              reads: 0
            denied: policy (ClusterIP): cannot list the Services: that is not granted; an administrator must list {apiVersion: v1, kind: Service} in the policy's contextAwareResources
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
              rule a (ClusterIP): annotation old is now called new; rename it (not new, so only a warning)
              reads: 0
            denied: rule a (ClusterIP): annotation new is immutable, and may not be removed; undo that
              rule a (ClusterIP): annotation old is now called new; rename it (not new, so only a warning)
              reads: 0"#]]);
}
