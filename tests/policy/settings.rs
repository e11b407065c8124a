//! Settings that are refused, and what their author is told.

use expect_test::{Expect, expect};
use service_annotations_policy::Settings;

use crate::support::{policy, yaml};

fn refused(settings: &str, expected: Expect) {
    let reply = policy().validate_settings(&yaml(settings)).unwrap();
    assert!(!reply.valid);
    expected.assert_eq(&reply.message.unwrap());
}

#[test]
fn unknown_words_get_the_nearest_spelling_or_place() {
    refused(
        "rule: []
providers: [metalb]
checks: {invalid: mutate, createonly: deny}
roles: {edge: {types: [loadbalancer], labelSelector: {matchLabel: {a: b}}}}
rules:
  - {name: a, strip: [x]}
  - {name: b, roles: [Edge], annotations: {example.com/a: b, action: warn, values: {k: {regexp: a}}}}",
        expect![[r#"
            checks.createonly: unknown field; did you mean createOnly?
            checks.invalid: unknown value "mutate"; use one of ignore, warn, deny
            providers[0]: unknown provider "metalb"; did you mean metallb?
            roles.edge.labelSelector.matchLabel: unknown field; did you mean matchLabels?
            roles.edge.types[0]: unknown type "loadbalancer"; did you mean LoadBalancer?
            rule: unknown field; did you mean rules?
            rules[0].strip: unknown field; it belongs under a rule's annotations or labels
            rules[1].annotations.action: unknown field; it belongs in a rule
            rules[1].annotations["example.com/a"]: unknown field; a key belongs under a verb, such as set or default
            rules[1].annotations.values.k.regexp: unknown field; did you mean regex?
            rules[1].roles[0]: unknown role "Edge"; did you mean edge?"#]],
    );
}

#[test]
fn a_selector_in_a_rule_is_pointed_to_roles() {
    refused(
        "rules: [{name: a, type: LoadBalancer, kind: Ingress, namespaces: [a], loadBalancerClass: b}]",
        expect![[r#"
            rules[0].kind: unknown field; a rule chooses its objects with roles, so put kinds in a named role at the top level, and list that role here
            rules[0].loadBalancerClass: unknown field; a rule chooses its objects with roles, so put loadBalancerClasses in a named role at the top level, and list that role here
            rules[0].namespaces: unknown field; a rule chooses its objects with roles, so put namespaces in a named role at the top level, and list that role here
            rules[0].type: unknown field; a rule chooses its objects with roles, such as roles: [LoadBalancer]"#]],
    );
}

#[test]
fn values_of_the_wrong_type_say_what_is_needed() {
    refused(
        "rules:
  - {name: a, roles: LoadBalancer, annotations: {set: {a: 1, b: true, c: null}, values: {k: {min: '1', oneOf: [1]}}}}
  - text
exempt: [a]",
        expect![[r#"
            exempt: must be a map, not a list
            rules[0].annotations.set.a: must be text, not a number; quote it
            rules[0].annotations.set.b: must be text, not a boolean; quote it
            rules[0].annotations.set.c: must be text, not null
            rules[0].annotations.values.k.min: must be a number, without quotes, not text
            rules[0].annotations.values.k.oneOf[0]: must be text, not a number; quote it
            rules[0].roles: must be a list, not text
            rules[1]: must be a map, not text"#]],
    );
    refused("[]", expect!["settings: must be a map, not a list"]);
}

#[test]
fn what_kubernetes_would_refuse_is_refused() {
    refused(
        "trackAs: a/b
roles: {r: {kinds: [apps/v1/Deployment], ports: [0], podSelector: {matchExpressions: [{key: a, operator: In}, {key: a}]}}}
rules:
  - name: a
    annotations: {set: {'a b': x}, strip: ['^a.*$'], require: ['a*']}
    labels: {default: {Example.com/a: x, b: x y}}",
        expect![[r#"
            roles.r.ports[0]: must be a whole number from 1 to 65535
            roles.r.podSelector.matchExpressions[1]: needs an operator: In, NotIn, Exists or DoesNotExist
            roles.r.kinds[0]: "apps/v1/Deployment" matches no kind: write Kind for the core group, else group/Kind, without a version
            roles.r.podSelector.matchExpressions[0]: needs values
            rules[0].annotations.strip[0]: "^a.*$" matches no valid key: a pattern is a key in which only '*' is special
            rules[0].annotations.require[0]: "a*" is not a valid key: this verb takes exact keys, not patterns
            rules[0].annotations.set["a b"]: "a b" is not a valid key: its name must be at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end
            rules[0].labels.default["Example.com/a"]: "Example.com/a" is not a valid key: the part before '/' must be a lower-case DNS name
            rules[0].labels.default.b: "x y" is not a valid label value: it must be at most 63 letters, digits, '-', '_' or '.', with a letter or digit at each end
            trackAs: must be at most 57 letters, digits, '-', '_' or '.', with a letter or digit at each end"#]],
    );
}

#[test]
fn bad_constraints_are_refused() {
    refused(
        &format!(
            "rules: [{{name: a, annotations: {{values: {{a: {{regex: '('}}, b: {{regex: 'a)|(b'}}, c: {{regex: {}}}, d: {{regex: '(a{{999}}){{999}}'}},
             e: {{within: [10.0.0.1]}}, f: {{min: 2, max: 1}}, g: {{each: true}}}}}}}}]",
            "a".repeat(1025)
        ),
        expect![[r#"
            rules[0].annotations.values.e.within[0]: must be a CIDR such as 10.0.0.0/8, not "10.0.0.1"
            rules[0].annotations.values.a.regex: is not a usable regex: found open group without closing ')'
            rules[0].annotations.values.b.regex: is not a usable regex: found closing ')' without matching '('
            rules[0].annotations.values.c.regex: is not a usable regex: it is longer than 1 KiB
            rules[0].annotations.values.d.regex: is not a usable regex: it has more than 10000 states once its repeats are expanded
            rules[0].annotations.values.f: has a min above its max
            rules[0].annotations.values.g: constrains nothing; add oneOf, noneOf, regex, notRegex, integer, min, max, within or json"#]],
    );
}

#[test]
fn what_could_mean_everything_or_nothing_is_refused() {
    refused(
        "roles: {a: {}, b: {names: []}, c: {labelSelector: {}}, NodePort: {names: [a]}}
rules:
  - {name: a, roles: [], annotations: {values: {k: {oneOf: []}}}}
  - {name: a, labels: {deny: [x], unlisted: strip}}
  - {name: idle, annotations: {strip: []}}
  - {labels: {deny: [x]}}",
        expect![[r#"
            roles.NodePort: is a built-in role; choose another name
            roles.a: has no fields, which could mean everything or nothing; add one
            roles.b.names: is empty, which could mean everything or nothing; list something or remove it
            roles.c.labelSelector: is empty, which could mean everything or nothing; add matchLabels or remove it
            rules[0].roles: is empty, which could mean everything or nothing; list something or remove it
            rules[0].annotations.values.k.oneOf: is empty, which could mean everything or nothing; list something or remove it
            rules[1].name: "a" is the name of an earlier rule
            rules[1].labels.unlisted: needs allow beside it; allow: [] adds nothing to the list
            rules[2]: does nothing; give it maxExposure, forbid, or a verb under annotations, labels or spec
            rules[3].name: is missing; every rule needs a name"#]],
    );
}

#[test]
fn a_rule_that_contradicts_itself_is_refused() {
    refused(
        "checks: {invalid: deny}
rules:
  - {name: a, annotations: {require: [x], deny: ['x*'], set: {y: a}, default: {y: a}}}
  - {name: b, annotations: {default: {n: '9', $aws-scheme: Internal}, values: {n: {max: 1}}}}
  - {name: c, annotations: {set: {metallb.io/address-pool: a, metallb.universe.tf/address-pool: b}}}",
        expect![[r#"
            rules[0].annotations.require[0]: "x" is also denied by this rule, so nothing could pass
            rules[0].annotations.set.y: is also under default; keep one of the two
            rules[1].annotations.default.n: "9" is refused by this rule's own values"#]],
    );
}

#[test]
fn a_role_that_a_repair_could_change_is_refused() {
    refused(
        "checks: {misplaced: mutate}
roles:
  a: {labelSelector: {matchLabels: {tier: edge}}}
  b: {labelSelector: {matchLabels: {app: web}}}
  c: {annotationSelector: {matchLabels: {$aws-scheme: internal}}}
rules:
  - {name: tier, labels: {default: {tier: edge}}}
  - {name: bare, labels: {allow: [], unlisted: strip}}",
        expect![[r#"
            roles.a: selects on tier, which rule tier could add or strip; select on another key, or keep the two apart by kinds or types
            roles.b: selects on app, which rule bare could add or strip; select on another key, or keep the two apart by kinds or types"#]],
    );
}

#[test]
fn near_neighbours_of_those_mistakes_are_valid() {
    let edge = "labelSelector: {matchLabels: {tier: edge}}";
    for settings in [
        "{roles: null, rules: null, providers: [], checks: {invalid: null}, exempt: {users: []}, trackAs: null}",
        "rules: [{name: a, exceptRoles: [], annotations: {allow: [], set: null}}, {name: b, skipChecks: [unknown]}]",
        "rules: [{name: a, annotations: {default: {Example.com/a: $(namespace)}, values: {'*': {oneOf: [shop]}}}}]",
        &format!(
            "{{roles: {{r: {{kinds: [Pod], {edge}}}}}, rules: [{{name: a, labels: {{strip: [tier]}}}}]}}"
        ),
        &format!(
            "{{roles: {{r: {{types: [NodePort], {edge}}}}}, rules: [{{name: a, exceptRoles: [NodePort], labels: {{strip: [tier]}}}}]}}"
        ),
        &format!(
            "{{roles: {{r: {{{edge}}}}}, rules: [{{name: a, action: deny, labels: {{strip: [tier]}}}}]}}"
        ),
        "{checks: {misplaced: mutate}, roles: {r: {types: [LoadBalancer], annotationSelector: {matchLabels: {$aws-scheme: internal}}}}}",
    ] {
        assert_eq!(policy().validate_settings(&yaml(settings)).unwrap().message, None, "{settings}");
    }
}

#[test]
fn mistakes_in_max_exposure_and_spec_are_refused() {
    refused(
        "rules: [{name: a, maxExposure: private}, {name: b, maxExposure: public}]",
        expect![[r#"
        rules[1].maxExposure: unknown value "public"; use one of private, restricted
        rules[0].maxExposure: needs providers to list what builds your load balancers, such as providers: [aws-lbc]"#]],
    );
    refused(
        "providers: [gke]
roles: {r: {annotationSelector: {matchLabels: {cloud.google.com/load-balancer-type: Internal}}}}
rules:
  - {name: a, maxExposure: private}
  - {name: b, spec: {deny: [type, externalIPs, externalIps], require: [externalIPs]}}
  - {name: c, spec: {values: {type: {oneOf: [Headless]}, ports: {min: 1}, externalName: {each: true}}}}
  - {name: d, spec: {}}",
        expect![[r#"
            rules[1].spec.deny[2]: unknown value "externalIps"; did you mean externalIPs?
            rules[1].spec.deny[0]: every Service has a type; limit it under values
            rules[1].spec.deny[1]: is also required by this rule, so nothing could pass
            rules[2].spec.values.type.oneOf[0]: unknown type "Headless"; use one of ClusterIP, NodePort, LoadBalancer, ExternalName
            rules[2].spec.values.externalName: constrains nothing; add oneOf, noneOf, regex, notRegex, integer, min, max, within or json
            rules[3].spec: does nothing; give it deny, require or values"#]],
    );
}

#[test]
fn mistakes_in_rename_pairs_scope_and_unique_are_refused() {
    refused(
        "roles: {r: {labelSelector: {matchLabels: {new/tier: a}}}, s: {annotationSelector: {matchLabels: {tags: a}}}}
rules:
  - {name: a, annotations: {rename: {one: two, 'x/*': y, 'p*q': 'r*', own: $own/stripped}}}
  - {name: b, annotations: {rename: {two: three, four: three}, default: {one: a}}}
  - {name: c, labels: {rename: {'old/*': 'new/*'}, pairs: {a: {set: {a: b}}}}}
  - {name: d, annotations: {pairs: {idle: {}, tags: {set: {'a=b': c, d: e}, default: {d: e}}}}}
  - {name: e, annotations: {scope: ['a/*'], unique: ['a*'], values: {k: {within: [$(namespace)]}}}}",
        expect![[r#"
            rules[4].annotations.values.k.within[0]: must be a CIDR such as 10.0.0.0/8, not "$(namespace)"
            rules[4].annotations.scope: needs allow beside it, with the keys that may appear in that scope
            rules[4].annotations.unique[0]: "a*" is not a valid key: this verb takes exact keys, not patterns
            rules[0].annotations.rename.one: "two" would be renamed again, as "two" by rule b; name the last key at once
            rules[0].annotations.rename.one: renames one away, which rule b writes; have that rule write the new key
            rules[0].annotations.rename.own: "service-annotations-policy/stripped" is one of the policy's own keys
            rules[0].annotations.rename["p*q"]: "p*q" may have one '*', at its end
            rules[0].annotations.rename["x/*"]: needs a final '*' on both sides, or on neither
            rules[1].annotations.rename.two: "three" is also the new key of "four"; keep one of the two
            rules[3].annotations.pairs.idle: does nothing; give it set, default or strip
            rules[3].annotations.pairs.tags.set["a=b"]: "a=b" is not a name: it may not be empty, hold '=', or have a space at either end
            rules[3].annotations.pairs.tags.set.d: is also under default; keep one of the two
            rules[3].annotations.pairs.tags: edits tags, on which role s selects; select on another key
            rules[2].labels.rename["old/*"]: edits new/tier, on which role r selects; select on another key
            rules[2].labels.pairs.a: is for annotations: a label's value cannot hold name=value"#]],
    );
}

#[test]
fn only_the_command_refuses_what_the_catalog_reveals() {
    let settings = yaml(
        "providers: [aws-lbc, gke, metallb]
checks: {invalid: deny, misplaced: mutate}
roles:
  misplaced: {annotationSelector: {matchLabels: {$aws-name: a}}}
  private: {types: [LoadBalancer], annotationSelector: {matchLabels: {cloud.google.com/load-balancer-type: Internal}}}
  respelt: {types: [LoadBalancer], annotationSelector: {matchLabels: {metallb.universe.tf/allow-shared-ip: a}}}
rules:
  - {name: a, maxExposure: private, annotations: {default: {$aws-scheme: Internal}}}
  - {name: b, annotations: {set: {metallb.io/address-pool: a, metallb.universe.tf/address-pool: b, metallb.io/allow-shared-ip: a}}}
  - {name: c, annotations: {set: {metallb.io/loadBalancerIPs: 10.0.0.1}, values: {metallb.universe.tf/loadBalancerIPs: {oneOf: [a]}}}}
  - {name: d, annotations: {rename: {$aws-internal: a}, pairs: {metallb.io/allow-shared-ip: {set: {a: b}}}}}",
    );
    assert_eq!(policy().validate_settings(&settings).unwrap().message, None);
    expect![[r#"
        rules[0].maxExposure: could add cloud.google.com/load-balancer-type, on which role private selects; select on another key
        rules[0].annotations.default["service.beta.kubernetes.io/aws-load-balancer-scheme"]: "Internal" is refused by the invalid check; use "internal" or "internet-facing"
        rules[1].annotations.set["metallb.io/address-pool"]: is another spelling of metallb.universe.tf/address-pool, which is set to another value
        rules[1].annotations.set["metallb.universe.tf/address-pool"]: is another spelling of metallb.io/address-pool, which is set to another value
        rules[2].annotations.set["metallb.io/loadBalancerIPs"]: "10.0.0.1" is refused by this rule's own values
        rules[3].annotations.rename["service.beta.kubernetes.io/aws-load-balancer-internal"]: renames service.beta.kubernetes.io/aws-load-balancer-internal away, which rule a writes; have that rule write the new key
        rules[3].annotations.pairs["metallb.io/allow-shared-ip"]: edits metallb.universe.tf/allow-shared-ip, on which role respelt selects; select on another key
        roles.misplaced: selects on service.beta.kubernetes.io/aws-load-balancer-name, which the misplaced check could add or strip; select on another key, or keep the two apart by kinds or types
        roles.respelt: selects on metallb.universe.tf/allow-shared-ip, which rule b could add or strip; select on another key, or keep the two apart by kinds or types"#]].assert_eq(&Settings::from_json_strictly(&settings.to_string()).unwrap_err().to_string());
}

#[test]
fn text_that_only_looks_like_a_variable_is_valid() {
    let settings =
        yaml("rules: [{name: a, annotations: {set: {a: $(namespace.labels.not a key) $(POD_NAME)}}}]");
    assert_eq!(policy().validate_settings(&settings).unwrap().message, None);
}
