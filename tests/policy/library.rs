//! What only the library does: patches, placeholders, advice, and what settings need.

use expect_test::{Expect, expect};
use service_annotations_policy::{Cluster, Level, Object, Read, Request, Settings, judge};

use crate::support::{object, yaml};

fn says(settings: &str, shorts: &[&str], prepare: fn(Request) -> Request, expected: Expect) {
    let settings = yaml(settings).to_string();
    let settings = Settings::from_json(&settings).unwrap();
    let mut log = Vec::new();
    for short in shorts {
        // A merge patch would drop the nulls.
        let json = object(short).to_string().replace("\"NULL\"", "null");
        let request = prepare(Request::create(Object::from_json(&json).unwrap()));
        let cluster = Cluster::unread();
        let verdict = judge(&settings, &request, &cluster);
        log.push(format!(
            "{} changes, {:?}",
            verdict.changes().count(),
            verdict.exposure().map(|it| it.level())
        ));
        log.extend(verdict.reports().iter().map(|report| format!("  {:?} {report}", report.outcome())));
    }
    expected.assert_eq(&log.join("\n").replace("service.beta.kubernetes.io/aws-load-balancer-", "$aws-"));
}

#[test]
fn a_patch_is_judged_by_what_it_states() {
    says(
        "providers: [aws-lbc]
checks: {misplaced: mutate, invalid: deny}
roles: {approved: {labelSelector: {matchLabels: {approved: 'yes'}}}}
rules:
  - {name: a, maxExposure: private, annotations: {require: [owner], strip: [debug]}}
  - {name: b, exceptRoles: [approved], annotations: {deny: [risky]}}",
        &[
            "annotations: {$aws-scheme: internal, risky: a}",
            "{type: ClusterIP, annotations: {$aws-scheme: internal}}",
            "{labels: {approved: 'no'}, annotations: {$aws-scheme: Internal, owner: 'NULL', debug: a, risky: a}}",
        ],
        |request| request.as_patch(),
        expect![[r#"
            0 changes, None
            0 changes, None
              Warned the policy would remove annotation $aws-scheme, which is meant for LoadBalancer Services. [check misplaced]
            0 changes, None
              Warned the policy would remove annotation debug. [rule a]
              Denied annotation owner is required. To fix: add it. [rule a]
              Denied annotation risky is not allowed. To fix: remove it. [rule b]"#]],
    );
}

#[test]
fn a_placeholder_gets_no_verdict_but_its_key_does() {
    says(
        "providers: [metallb]
checks: {invalid: deny}
rules: [{name: a, maxExposure: private, annotations: {set: {tier: a}, values: {'*': {regex: '[a-z0-9.]+'}}, deny: [risky]}}]",
        &[
            "{type: LoadBalancer, annotations: {metallb.io/loadBalancerIPs: '${IP}', tier: '${TIER:=a}'}}",
            "annotations: {risky: '${A}', tier: a, other: '$${A}'}",
            "{type: '${TYPE}', annotations: {metallb.io/address-pool: a}}",
        ],
        |request| request.with_placeholders(),
        expect![[r#"
            0 changes, Some(Unknown)
            0 changes, Some(Private)
              Denied annotation other may not be "$${A}". To fix: use a value that matches `[a-z0-9.]+`. [rule a]
              Denied annotation risky is not allowed. To fix: remove it. [rule a]
            0 changes, None
              Warned the policy would add annotation tier: "a". [rule a]"#]],
    );
}

#[test]
fn a_verdict_says_what_it_lacks_of_the_cluster() {
    let settings = yaml(
        "providers: [gke]
roles:
  edge: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}}
  pod: {kinds: [Pod, 'apps/*']}
  idle: {kinds: [Secret]}
rules: [{name: a, exceptRoles: [edge], maxExposure: private}, {name: b, roles: [pod], labels: {unique: [a]}}]",
    )
    .to_string();
    let settings = Settings::from_json(&settings).unwrap();
    assert_eq!(settings.reads(), [Read::Namespace, Read::Services]);
    assert_eq!(settings.kinds(), ["Service", "Pod", "apps/*"]);

    let [service, namespace] =
        ["type: LoadBalancer", "{kind: Namespace, name: shop}"].map(|it| object(it).to_string());
    let request = || Request::create(Object::from_json(&service).unwrap());
    assert_eq!(judge(&settings, &request(), &Cluster::unread()).lacks(), Some(Read::Namespace));
    let mut cluster = Cluster::default();
    cluster.add(Object::from_json(&namespace).unwrap());
    let request = request();
    let verdict = judge(&settings, &request, &cluster);
    assert_eq!((verdict.lacks(), verdict.roles()), (None, &["LoadBalancer", "edge"][..]));
    assert_eq!(verdict.exposure().unwrap().level(), Level::Public);
}

#[test]
fn doubtful_settings_get_advice() {
    let settings = yaml(
        "checks: {misplaced: mutate}
roles:
  unused: {names: [a]}
  open: {labelSelector: {matchLabels: {a: b}}}
  closed: {namespaces: [a], names: [a]}
  newer: {annotationSelector: {matchLabels: {$beta/scw-loadbalancer-private: 'true'}}}
rules:
  - name: a
    roles: [newer]
    exceptRoles: [closed, open]
    annotations:
      default: {one: $(namspace), two: $(namespace.label.team), three: $(POD_NAME), prometheus.io/scrape: 'yes'}
      set: {overridden: a, sometimes: a}
  - {name: b, exceptRoles: [closed], annotations: {strip: ['over*']}}
  - {name: c, roles: [NodePort], annotations: {strip: [sometimes]}}",
    );
    let advice = Settings::from_json(&settings.to_string()).unwrap().advice();
    expect![[r#"
        roles.unused: is not used by any rule
        rules[0]: $(namspace) is no variable, and stays as it is; the variables are $(namespace), $(namespace.labels.KEY) and $(namespace.annotations.KEY)
        rules[0]: $(namespace.label.team) is no variable, and stays as it is; the variables are $(namespace), $(namespace.labels.KEY) and $(namespace.annotations.KEY)
        rules[0].exceptRoles[1]: any author can give an object the role open; add namespaces or a namespaceSelector to it
        rules[0].annotations.set.overridden: has no effect: the later rule b always decides this key
        rules[0].annotations.default["prometheus.io/scrape"]: "yes" is not what its controller reads; use "true" or "false""#]].assert_eq(&advice.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"));
}
