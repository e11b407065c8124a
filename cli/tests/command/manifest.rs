//! `manifest`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::{Ran, repository, run};

const MODULE: &str = "registry://example.com/policy:v1";
const TO_JUDGE: &str = "has-something-to-judge";
const PRIVATE: &str = "providers: [aws-lbc]\nrules: [{name: private, maxExposure: private}]";

fn manifest(settings: &str, flags: &str) -> Ran {
    run(format!("manifest --settings s.yaml --module {MODULE} {flags}").trim(), &[("s.yaml", &settings)])
}

fn specs(settings: &str, flags: &str) -> [Value; 2] {
    let ran = manifest(settings, flags);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let policies: Vec<Value> = serde_saphyr::from_multiple(&ran.stdout).unwrap();
    <[Value; 2]>::try_from(policies).unwrap().map(|policy| policy["spec"].clone())
}

fn each(list: &Value, pointer: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it.pointer(pointer).unwrap().clone()).collect()
}

fn refusal(ran: Ran) -> String {
    assert_eq!((ran.code, &*ran.stdout), (2, ""));
    ran.stderr
}

fn for_kinds(role: &str) -> String {
    format!("roles: {{r: {role}}}\nrules: [{{name: a, roles: [r], labels: {{require: [team]}}}}]")
}

#[test]
fn the_two_differ_only_in_mutating_auditing_the_ceiling_and_the_last_condition() {
    for (own, of_twin) in
        [(None, "deny"), (Some("mutate"), "deny"), (Some("deny"), "deny"), (Some("warn"), "warn")]
    {
        let [mut first, twin] = specs(&json!({"maxAction": own}).to_string(), "");
        assert_eq!(first["settings"], json!({"maxAction": own}));
        assert_eq!([&first["mutating"], &first["backgroundAudit"]], [true, false]);
        (first["mutating"], first["backgroundAudit"]) = (json!(false), json!(true));
        first["settings"]["maxAction"] = json!(of_twin);
        assert_ne!(first["matchConditions"][3], twin["matchConditions"][3]);
        first["matchConditions"][3] = twin["matchConditions"][3].clone();
        assert_eq!(first, twin);
    }
    assert_eq!(specs("", "")[0]["settings"], json!({}));
}

#[test]
fn it_has_the_safeguards_of_the_files_in_deploy() {
    let text = std::fs::read_to_string(repository("deploy/policy.yaml")).unwrap();
    let policy: Value = serde_saphyr::from_str(&text).unwrap();
    let [spec, _] = specs(PRIVATE, "");
    for field in [
        "/policyServer",
        "/failurePolicy",
        "/namespaceSelector",
        "/rules",
        "/matchConditions/0",
        "/matchConditions/1",
    ] {
        assert_eq!(spec.pointer(field).unwrap(), policy["spec"].pointer(field).unwrap());
    }
}

#[test]
fn settings_read_back_the_same() {
    let values = [
        "yes",
        "No",
        "y",
        "on",
        "~",
        "null",
        "",
        "007",
        "1e3",
        "0x1f",
        "1_000",
        "12:30",
        "2024-01-01",
        "$(namespace)",
        "${X}",
        "a: b",
        "a #b",
        " a ",
        "*",
        "- a",
        "\"'\\",
        "a\nb\n",
        "\u{85}\u{2028}",
        "é",
        "<<",
        "=",
        "---",
    ];
    let set: serde_json::Map<_, _> =
        values.iter().enumerate().map(|(at, it)| (at.to_string(), json!(it))).collect();
    let verbs =
        json!({"set": set, "allow": [], "values": {"no": {"min": 0, "max": 65535}, "x*": {"oneOf": values}}});
    let settings = json!({"providers": [], "rules": [{"name": "off", "annotations": verbs}]});
    assert_eq!(specs(&settings.to_string(), "")[0]["settings"], settings);
    assert!(manifest(&settings.to_string(), "").stdout.contains(r#""0": "yes""#));

    let shared = "rules:\n- &a {name: a, labels: {deny: &d [x]}}\n- {<<: *a, name: b}";
    assert_eq!(specs(shared, "")[0]["settings"]["rules"][1], json!({"name": "b", "labels": {"deny": ["x"]}}));
}

#[test]
fn updates_are_skipped_only_if_the_settings_would_pass_them() {
    let names = |settings| each(&specs(settings, "")[0]["matchConditions"], "/name");
    assert_eq!(
        names("{}"),
        json!(["not-the-api-server", "not-the-status-alone", "changes-what-is-read", TO_JUDGE])
    );
    for settings in
        ["existing: enforce", "trackAs: a", "rules: [{name: a, existing: enforce, labels: {deny: [x]}}]"]
    {
        assert_eq!(names(settings), json!(["not-the-api-server", "not-the-status-alone", TO_JUDGE]));
    }
}

/// The expression of the condition of this name, for the mutating policy and for its twin.
fn expressions(settings: &str, name: &str) -> [Option<String>; 2] {
    specs(settings, "").map(|spec| {
        let condition = spec["matchConditions"].as_array().unwrap().iter().find(|it| it["name"] == name)?;
        condition["expression"].as_str().map(str::to_owned)
    })
}

#[test]
fn the_conditions_list_their_reasons_to_send_a_write() {
    let settings = "providers: [aws-lbc]
exempt: {users: [break-glass, 'robot-*'], groups: [\"it's\"], namespaces: [lab]}
roles: {billed: {namespaces: [billing]}}
rules:
- {name: private, maxExposure: private}
- {name: no-debug, labels: {deny: ['debug-*', trace]}}
- {name: cost-centre, roles: [billed], action: warn, labels: {require: [cost-centre]}}";
    let ([first, twin], [exempt, _]) = (expressions(settings, TO_JUDGE), expressions(settings, "not-exempt"));
    expect![[r#"
        request.resource.group != '' || request.resource.resource != 'services' ||
        [object, oldObject].exists(o, o != null && (
          !(o.spec.?type.orValue('ClusterIP') in ['ClusterIP', 'ExternalName', 'NodePort']) ||
          has(o.metadata.finalizers) ||
          has(o.spec.externalIPs) ||
          request.namespace in ['billing'] ||
          has(o.metadata.annotations) && (size(o.metadata.annotations) > 50 || o.metadata.annotations.exists(k,
            !(
              k in [
                'cli-utils.sigs.k8s.io/on-remove', 'client.lifecycle.config.k8s.io/deletion',
                'client.lifecycle.config.k8s.io/mutation', 'config.k8s.io/owning-inventory',
                'config.kubernetes.io/apply-time-mutation', 'config.kubernetes.io/depends-on',
                'fluxcd.io/sync-checksum', 'kubectl.kubernetes.io/last-applied-configuration',
                'kubernetes.io/change-cause', 'workload.cattle.io/targetWorkloadIdNoop',
                'workload.cattle.io/workloadPortBased'] ||
              k.substring(0, k.indexOf('/') + 1) in [
                'argocd.argoproj.io/', 'artifact.spinnaker.io/', 'caching.spinnaker.io/', 'configmanagement.gke.io/',
                'configsync.gke.io/', 'field.cattle.io/', 'helm.sh/', 'helm.toolkit.fluxcd.io/', 'kapp.k14s.io/',
                'kustomize.toolkit.fluxcd.io/', 'meta.helm.sh/', 'moniker.spinnaker.io/', 'objectset.rio.cattle.io/',
                'pulumi.com/', 'strategy.spinnaker.io/', 'traffic.spinnaker.io/']))) ||
          has(o.metadata.labels) && (size(o.metadata.labels) > 50 || o.metadata.labels.exists(k,
            k in ['trace'] ||
            k.substring(0, k.indexOf('/') + 1) in ['service.beta.kubernetes.io/'] ||
            ['debug-'].exists(part, k.contains(part))))))

        request.resource.group != '' || request.resource.resource != 'services' ||
        [object, oldObject].exists(o, o != null && (
          !(o.spec.?type.orValue('ClusterIP') in ['ClusterIP', 'ExternalName', 'NodePort']) ||
          has(o.metadata.finalizers) ||
          has(o.spec.externalIPs) ||
          has(o.metadata.annotations) && (size(o.metadata.annotations) > 50 || o.metadata.annotations.exists(k,
            k in [
              'service.beta.kubernetes.io/aws-load-balancer-attributes',
              'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type',
              'service.beta.kubernetes.io/aws-load-balancer-type',
              'service.beta.kubernetes.io/load-balancer-source-ranges'] ||
            k.substring(0, k.indexOf('/') + 1) in ['service-annotations-policy/'])) ||
          has(o.metadata.labels) && (size(o.metadata.labels) > 50 || o.metadata.labels.exists(k,
            k in ['trace'] ||
            ['debug-'].exists(part, k.contains(part))))))

        !(request.userInfo.?username.orValue('') in ['break-glass']) &&
        !['it\'s'].exists(g, g in request.userInfo.?groups.orValue([])) &&
        !(request.?namespace.orValue('') in ['lab'])"#]].assert_eq(&[first, twin, exempt].map(Option::unwrap).join("\n\n"));
}

#[test]
fn nothing_is_skipped_where_a_rule_concerns_every_service() {
    for verb in [
        "labels: {require: [team]}",
        "labels: {default: {team: a}}",
        "annotations: {set: {team: a}}",
        "annotations: {pairs: {tags: {set: {team: a}}}}",
        "spec: {values: {type: {oneOf: [ClusterIP]}}}",
        "spec: {require: [ports]}",
    ] {
        let [first, twin] = expressions(&format!("rules: [{{name: a, {verb}}}]"), TO_JUDGE);
        assert_eq!(first, None, "{verb}");
        assert_eq!(twin.unwrap(), "request.resource.group == '' && request.resource.resource == 'services'");
    }
}

#[test]
fn the_twin_is_never_called_in_a_trial() {
    assert_eq!(expressions(&format!("{PRIVATE}\nmaxAction: warn"), TO_JUDGE)[1].as_deref(), Some("false"));
}

#[test]
fn a_policys_own_conditions_leave_ours_only_the_room_that_the_api_server_has() {
    let own: Vec<_> = (0..61).map(|n| json!({"name": format!("own-{n}"), "expression": "true"})).collect();
    let policy = json!({"kind": "ClusterAdmissionPolicy", "spec": {"matchConditions": own}});
    let conditions = specs(&policy.to_string(), "")[0]["matchConditions"].as_array().unwrap().clone();
    assert_eq!((conditions.len(), &conditions[3..]), (64, &own[..]));
}

#[test]
fn check_says_when_the_conditions_were_made_for_other_settings() {
    let policies =
        manifest("exempt: {users: [robot]}\nrules: [{name: a, labels: {deny: [team]}}]", "").stdout;
    let service = "{apiVersion: v1, kind: Service, metadata: {name: web}}";
    let said = |policies: &str| {
        run("check --settings p.yaml m.yaml", &[("p.yaml", &policies), ("m.yaml", &service)]).stderr
    };
    assert_eq!(said(&policies), "");
    for (from, to, stale) in [
        ("deny: [team]", "require: [team]", TO_JUDGE),
        ("deny: [team]", "deny: [owner]", TO_JUDGE),
        ("users: [robot]", "users: [other]", "not-exempt"),
        ("  settings:\n", "  settings:\n    trackAs: a\n", "changes-what-is-read"),
    ] {
        let edited = policies.replace(from, to);
        assert!(said(&edited).contains(&format!("{stale} was made for other settings")), "{to}");
        assert_eq!(said(&manifest(&edited, "").stdout), "");
    }
}

#[test]
fn patches_for_kustomize_are_made_only_from_a_valid_policy() {
    let patches = |policy: &str| run("manifest --kustomize --settings p.yaml", &[("p.yaml", &policy)]);
    let policy = std::fs::read_to_string(repository("deploy/policy.yaml")).unwrap();
    let ran = patches(&policy);
    assert_eq!((ran.code, &*ran.stderr, ran.stdout.matches(TO_JUDGE).count()), (0, "", 2));
    assert!(refusal(patches(&policy.replace("maxAction: warn", "maxAction: wran"))).contains("maxAction"));
    assert!(refusal(patches(PRIVATE)).contains("takes deploy/policy.yaml"));
}

#[test]
fn the_status_is_sent_to_both_for_updates_only() {
    let status = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["services/status"], "operations": ["UPDATE"]});
    for settings in ["{}", "existing: enforce", "trackAs: a"] {
        for spec in specs(settings, "") {
            assert_eq!(spec["rules"][1], status);
        }
        let first = manifest(settings, "");
        let again = manifest(&first.stdout, "");
        assert_eq!((&again.stdout, &*again.stderr), (&first.stdout, ""));
    }
}

#[test]
fn check_takes_the_policies_as_its_settings() {
    let policies = manifest("rules: [{name: a, labels: {require: [team]}}]", "").stdout;
    let service = "{apiVersion: v1, kind: Service, metadata: {name: web}}";
    let ran = run("check --settings p.yaml m.yaml", &[("p.yaml", &policies), ("m.yaml", &service)]);
    assert_eq!(ran.code, 1, "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stdout.contains("team"), "{}", ran.stdout);
}

#[test]
fn grants_follow_from_the_settings() {
    let grants = |settings: &str| specs(settings, "")[0]["contextAwareResources"].clone();
    let of = |kind| json!([{"apiVersion": "v1", "kind": kind}]);
    assert_eq!(grants("{}"), Value::Null);
    assert_eq!(grants(&for_kinds("{namespaceSelector: {matchLabels: {a: b}}}")), of("Namespace"));
    assert_eq!(grants("rules: [{name: a, annotations: {unique: [host]}}]"), of("Service"));
}

#[test]
fn built_in_kinds_need_no_resource() {
    let kinds =
        "{kinds: [Endpoints, apps/Deployment, networking.k8s.io/Ingress, networking.k8s.io/NetworkPolicy]}";
    let [spec, _] = specs(&for_kinds(kinds), "--resource v1/services");
    assert_eq!(
        each(&spec["rules"], "/resources/0"),
        json!([
            "services",
            "services/status",
            "endpoints",
            "deployments",
            "ingresses",
            "ingresses/status",
            "networkpolicies"
        ])
    );
    assert_eq!(spec["rules"][3]["apiGroups"], json!(["apps"]));
}

/// Each `GROUP/VERSION/RESOURCE` that is sent.
fn sent(spec: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let of_rule = |rule: &Value| {
        let start = format!("{}/{}", text(&rule["apiGroups"][0]), text(&rule["apiVersions"][0]));
        Vec::from_iter(rule["resources"].as_array().unwrap().iter().map(|it| format!("{start}/{}", text(it))))
    };
    spec["rules"].as_array().unwrap().iter().flat_map(of_rule).collect()
}

#[test]
fn every_entrance_is_sent_and_only_kubernetes_own_have_a_version() {
    let all = sent(&specs(PRIVATE, "")[1]);
    let versioned: Vec<_> = all.iter().filter(|it| !it.contains("/*/")).collect();
    assert_eq!(
        versioned,
        [
            "/v1/services",
            "/v1/services/status",
            "networking.k8s.io/v1/ingresses",
            "networking.k8s.io/v1/ingresses/status"
        ]
    );
    for kind in service_annotations_catalog::entrance_kinds().iter().filter(|it| it.kind != "Ingress") {
        assert!(all.contains(&format!("{}/*/{}", kind.group, kind.plural)), "{}", kind.kind);
    }
    let first = manifest(PRIVATE, "").stdout;
    assert_eq!(manifest(&first, "").stdout, first);
}

#[test]
fn a_role_with_kinds_keeps_the_other_entrances_away() {
    let only = |kind| {
        format!(
            "providers: [gke]\nroles: {{r: {{kinds: [{kind}]}}}}\nrules: [{{name: a, roles: [r], maxExposure: private}}]"
        )
    };
    assert_eq!(sent(&specs(&only("Service"), "")[0]), ["/v1/services", "/v1/services/status"]);
    let routes = only("gateway.networking.k8s.io/HTTPRoute");
    assert_eq!(sent(&specs(&routes, "")[0])[2..], ["gateway.networking.k8s.io/*/httproutes"]);
    // With its version it is audited, and other versions are still sent.
    assert_eq!(
        sent(&specs(&routes, "--resource gateway.networking.k8s.io/v1/httproutes")[0])[2..],
        ["gateway.networking.k8s.io/v1/httproutes", "gateway.networking.k8s.io/*/httproutes"]
    );
}

#[test]
fn a_role_for_some_namespaces_keeps_no_entrance_from_max_exposure() {
    let settings = "providers: [gke]
roles: {r: {kinds: [Pod, networking.k8s.io/Ingress, gateway.networking.k8s.io/Gateway], namespaces: [a]}}
rules: [{name: a, roles: [r], labels: {require: [team]}}, {name: b, maxExposure: private}]";
    assert_eq!(
        specs(settings, "")[0]["matchConditions"][3]["expression"],
        "(request.resource.group != '' || request.resource.resource != 'pods' || request.?namespace.orValue('') in ['a'])"
    );
}

#[test]
fn it_warns_if_entrances_are_covered_and_no_network_is_declared() {
    let said = manifest(PRIVATE, "").stderr;
    assert!(said.contains("`network`") && said.contains("service-annotations init"), "{said}");
    for settings in [&format!("{PRIVATE}\nnetwork: {{ingressClasses: {{nginx: public}}}}"), "{}"] {
        assert_eq!(manifest(settings, "").stderr, "");
    }
}

#[test]
fn no_other_kind_can_be_forgotten() {
    for (kinds, flags, says) in [
        ("'*.k8s.aws/*'", "", "`*.k8s.aws/*` is a pattern"),
        ("'*.k8s.aws/*'", "--resource a.io/v1/buckets", "`*.k8s.aws/*` is a pattern"),
        ("a.io/Cat", "--resource b.io/v1/cats", "give its resource as a.io/VERSION/PLURAL"),
        ("a.io/Cat, a.io/Dog", "--resource a.io/v1/cats --resource a.io/v2/cats", "each of the 2 kinds"),
        ("Deployment", "", "write apps/Deployment"),
        ("a.io/Cat", "--resource a.io/v1/Cat", "is not GROUP/VERSION/PLURAL"),
        ("a.io/Cat", "--resource a.io/v1/*", "is not GROUP/VERSION/PLURAL"),
        ("a.io/Cat", "--resource a.io/cats", "is not GROUP/VERSION/PLURAL"),
    ] {
        let said = refusal(manifest(&for_kinds(&format!("{{kinds: [{kinds}]}}")), flags));
        assert!(said.contains(says), "{said}");
    }
    let [spec, _] = specs(
        &for_kinds("{kinds: ['*.k8s.aws/*', a.io/Cat]}"),
        "--resource s3.k8s.aws/v1/buckets,a.io/v2/cats",
    );
    assert_eq!(each(&spec["rules"], "/apiVersions/0"), json!(["v1", "v1", "v1", "v2"]));
}

#[test]
fn other_kinds_are_sent_only_from_the_namespaces_of_their_roles() {
    let [spec, _] = specs(&for_kinds("{kinds: [Pod, Service], namespaces: [b, a]}"), "");
    assert_eq!(
        spec["matchConditions"][3]["expression"],
        "(request.resource.group != '' || request.resource.resource != 'pods' || request.?namespace.orValue('') in ['a', 'b'])"
    );
    for role in ["{kinds: [Pod]}", "{kinds: [Pod], namespaces: [a, 'b*']}"] {
        assert_eq!(specs(&for_kinds(role), "")[0]["matchConditions"][3]["name"], TO_JUDGE);
        assert!(manifest(&for_kinds(role), "").stderr.contains("every new Pod will wait"));
    }
}

#[test]
fn a_policy_keeps_its_own_fields_and_loses_what_followed_from_other_settings() {
    let first = manifest("rules: [{name: a, annotations: {unique: [host]}}]", "--name ours").stdout;
    assert_eq!(manifest(&first, "").stdout, first);

    let edited =
        (first.replace("unique:", "deny:").replace("  settings:\n", "  settings:\n    trackAs: a\n"))
            .replace("policyServer: default", "policyServer: edge\n  timeoutSeconds: 5")
            .replace("  matchConditions:\n", "  matchConditions:\n    - {name: mine, expression: 'true'}\n");
    let [_, twin] = specs(&edited, "");
    assert_eq!([&twin["policyServer"], &twin["timeoutSeconds"]], [&json!("edge"), &json!(5)]);
    assert_eq!(
        each(&twin["matchConditions"], "/name"),
        json!(["not-the-api-server", "not-the-status-alone", TO_JUDGE, "mine"])
    );
    assert_eq!(twin["contextAwareResources"], Value::Null);
}

#[test]
fn nothing_is_printed_that_would_stop_a_policy_server_or_widen_a_policy() {
    assert!(refusal(manifest("checks:\n  invalid: denny", "")).contains("s.yaml:2: checks.invalid"));
    assert!(refusal(manifest("{}", "--name Ours")).contains("--name: `Ours`"));
    assert!(refusal(manifest("kind: AdmissionPolicy", "")).contains("is for one namespace"));
    assert!(
        refusal(manifest("kind: ClusterAdmissionPolicy\nspec: {mutating: false}", ""))
            .contains("does not mutate")
    );
    for module in ["oci://example.com/a:v1", "policy.wasm", "./a", "registry://", ""] {
        assert!(
            refusal(run(&format!("manifest --settings s.yaml --module={module}"), &[]))
                .contains("is not a URL")
        );
    }
}
