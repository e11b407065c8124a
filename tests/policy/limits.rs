//! Bad and huge input. The host caps memory at 64 MiB and turns a trap into an error.

use policy_host::{Reply, SettingsReply, payload, request};
use serde_json::{Value, json};

use crate::support::{object, policy, yaml};

/// The work budget, and reading the largest request. It takes about 0.7 s, and a host allows at least one.
/// Unlike a time, a count is the same on every machine. `make bench` times the worst cases.
const MAX_INSTRUCTIONS: u64 = 7_000_000_000;
const TOO_COSTLY: &str = "too costly";

fn call<T: serde::de::DeserializeOwned>(operation: &str, payload: &[u8]) -> T {
    let call = policy().call(operation, payload).unwrap();
    println!("{operation}: {} instructions, {} KiB", call.instructions, call.memory >> 10);
    assert!(call.instructions < MAX_INSTRUCTIONS, "{} instructions", call.instructions);
    serde_json::from_slice(&call.reply).unwrap()
}

fn denial(payload: &[u8]) -> String {
    let reply: Reply = call("validate", payload);
    assert!(!reply.accepted && reply.mutated_object.is_none());
    reply.message.unwrap()
}

fn refusal(settings: &[u8]) -> String {
    let reply: SettingsReply = call("validate_settings", settings);
    assert!(!reply.valid);
    reply.message.unwrap()
}

fn judge(settings: &Value, service: &Value, stored: Option<&Value>) -> Reply {
    assert_eq!(call::<SettingsReply>("validate_settings", settings.to_string().as_bytes()).message, None);
    call("validate", &payload(settings, &request(service, stored)))
}

fn annotated(count: usize, entry: impl Fn(usize) -> (String, String)) -> Value {
    let mut service = object("{}");
    service["metadata"]["annotations"] =
        (0..count).map(entry).map(|(key, value)| (key, json!(value))).collect();
    service
}

fn rules(count: usize, verbs: impl Fn(usize) -> Value) -> Value {
    json!({"rules": (0..count).map(|index| json!({"name": format!("r{index}"), "annotations": verbs(index)})).collect::<Vec<_>>()})
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn an_unreadable_request_is_denied_without_being_quoted() {
    let good = json!({"request": request(&object("annotations: {secret: secret}"), None), "settings": {"trackAs": "secret"}});
    let whole = good.to_string().into_bytes();
    let mut payloads = vec![
        vec![],
        b"null".to_vec(),
        b"{}".to_vec(),
        whole[..whole.len() / 2].to_vec(),
        [&whole[..40], b"\xff", &whole[40..]].concat(),
    ];
    for (pointer, value) in [
        ("/request/operation", json!(1)),
        ("/request/operation", json!("UPDATE")),
        ("/request/object", Value::Null),
        ("/request/object/kind", Value::Null),
        ("/request/object/metadata", json!("secret")),
        ("/request/object/metadata/name", json!(["secret"])),
        ("/request/object/metadata/annotations/secret", json!(true)),
    ] {
        let mut bad = good.clone();
        *bad.pointer_mut(pointer).unwrap() = value;
        payloads.push(bad.to_string().into_bytes());
    }
    for payload in payloads {
        let message = denial(&payload);
        assert!(message.starts_with("cannot read the request: ") && !message.contains("secret"), "{message}");
    }
}

#[test]
fn invalid_settings_at_request_time_are_not_quoted_either() {
    for settings in [
        json!({"secret": 1}),
        json!({"rules": [{"roles": ["secret"]}]}),
        json!({"trackAs": "a".repeat(600_000)}),
    ] {
        let message = denial(&payload(&settings, &request(&object("{}"), None)));
        assert_eq!(message, "the policy's settings are invalid; an administrator must correct them");
    }
}

#[test]
fn unreadable_settings_are_invalid() {
    assert_eq!(refusal(b""), "settings: are not valid JSON: EOF while parsing a value at line 1 column 0");
    assert_eq!(
        refusal(b"{\"rules\": ["),
        "settings: are not valid JSON: EOF while parsing a list at line 1 column 11"
    );
    assert_eq!(refusal(b"{\"\xff\": 1}"), "the settings are not UTF-8");
    assert_eq!(
        refusal(format!("{{\"trackAs\": {}}}", nested(200_000)).as_bytes()),
        "trackAs: must be text, not a list"
    );
}

#[test]
fn settings_past_a_limit_are_invalid() {
    let roles: Value = (0..1001).map(|index| (format!("r{index}"), json!({"names": ["a"]}))).collect();
    assert_eq!(refusal(json!({"roles": roles}).to_string().as_bytes()), "roles: has more than 1000 roles");
    assert_eq!(
        refusal(rules(1001, |_| json!({"deny": ["a"]})).to_string().as_bytes()),
        "rules: has more than 1000 rules"
    );
    assert_eq!(
        refusal(json!({"trackAs": "a".repeat(512 << 10)}).to_string().as_bytes()),
        "settings: are larger than 512 KiB"
    );
}

#[test]
fn a_flood_of_mistakes_is_counted() {
    for flood in [json!({"rules": vec![0; 260_000]}), json!({"rules": [{"roles": vec!["x"; 130_000]}]})] {
        assert!(refusal(flood.to_string().as_bytes()).ends_with(" more"));
    }
}

#[test]
fn a_repair_keeps_deep_nesting_as_far_as_the_host_itself_reads() {
    let settings = yaml("rules: [{name: a, labels: {set: {a: b}}}]");
    let text =
        String::from_utf8(payload(&settings, &request(&object("spec: {future: NESTED}"), None))).unwrap();
    let of_depth = |depth| text.replace("\"NESTED\"", &nested(depth)).into_bytes();
    let reply: Reply = call("validate", &of_depth(120));
    assert_eq!(reply.mutated_object.unwrap()["spec"]["future"].to_string(), nested(120));
    assert!(denial(&of_depth(200_000)).starts_with("cannot read the request: "));
}

#[test]
fn no_shape_of_json_uses_up_the_memory() {
    let settings = yaml("rules: [{name: a, labels: {set: {a: b}}}]");
    for (item, places) in [
        (json!(0), "future"),
        (json!([0]), "future"),
        (json!({"a": 0}), "future"),
        (json!({"port": 1}), "ports"),
        (json!(""), "externalIPs"),
    ] {
        let with = |count: usize| {
            let mut service = object("{}");
            service["spec"][places] = vec![item.clone(); count].into();
            payload(&settings, &request(&service, None))
        };
        let most = (4 << 20) / (item.to_string().len() + 1) - 1000;
        assert_eq!(denial(&with(most)), "the request holds too many JSON values to be read");
        // Just under the limit is the worst case, wherever that lies for this shape.
        let is_read = |count| call::<Reply>("validate", &with(count)).accepted;
        assert!([330_000, 165_000, 66_000].into_iter().any(is_read), "{item}");
    }
    let commas = annotated(1, |_| ("a".into(), r#"{"a",\"#.repeat(400_000)));
    assert!(judge(&settings, &commas, None).accepted);
}

#[test]
fn a_request_may_be_four_mebibytes_and_no_more() {
    let settings = yaml("rules: [{name: a, labels: {set: {a: b}}}]");
    let of_size = |size: usize| {
        let with = |length| request(&annotated(1, |_| ("a".into(), "x".repeat(length))), None);
        payload(&settings, &with(size - with(0).to_string().len()))
    };
    assert!(call::<Reply>("validate", &of_size(4 << 20)).mutated_object.is_some());
    for size in [(4 << 20) + 1, 20 << 20] {
        assert_eq!(denial(&of_size(size)), "the request is larger than 4 MiB");
    }
}

#[test]
fn the_longest_value_meets_every_kind_of_constraint() {
    let constraint = json!({"regex": "[0-9.,]+", "within": ["10.0.0.0/8"]});
    let settings = rules(1, |_| json!({"values": {"*": constraint}}));
    let service =
        annotated(1, |_| ("metallb.io/loadBalancerIPs".into(), vec!["10.0.0.1"; (256 << 10) / 9].join(",")));
    assert_eq!(judge(&settings, &service, None).message, None);
}

#[test]
fn thousands_of_keys_meet_a_thousand_rules() {
    let service =
        annotated(5000, |index| (format!("team{}.example.com/key{index}", index % 2000), "a".into()));
    let kept = |reply: Reply| {
        reply.mutated_object.unwrap()["metadata"]["annotations"].as_object().map_or(0, |it| it.len())
    };
    let of_team = |index| format!("team{index}.example.com/*");

    assert_eq!(kept(judge(&rules(1000, |index| json!({"strip": [of_team(index)]})), &service, None)), 2000);
    assert_eq!(
        kept(judge(
            &rules(1000, |index| json!({"allow": [of_team(index)], "unlisted": "strip"})),
            &service,
            None
        )),
        3000
    );
    assert_eq!(
        kept(judge(
            &rules(1000, |index| json!({"default": {format!("k{index}"): "a"}, "strip": ["x*"]})),
            &service,
            None
        )),
        6000
    );
    assert_eq!(kept(judge(&rules(1000, |_| json!({"strip": ["*"]})), &service, None)), 0);
    let denying = rules(1000, |index| json!({"deny": [of_team(index)]}));
    assert!(
        judge(&denying, &service, None)
            .message
            .unwrap()
            .starts_with("ClusterIP Service shop/app has 3000 problems:\n- annotation team0.")
    );
    assert!(judge(&denying, &service, Some(&service)).accepted);
    // A pattern that starts with a star is tried on every key.
    let service = annotated(1000, |index| (format!("team{index}.example.com/key{index}"), "a".into()));
    for inner in ["*/other{}*", "*-{}"] {
        let settings = rules(1000, |index| json!({"deny": [inner.replace("{}", &index.to_string())]}));
        assert_eq!(judge(&settings, &service, None).message, None, "{inner}");
    }
}

#[test]
fn patterns_and_regexes_that_make_others_backtrack_are_linear() {
    let settings =
        rules(1, |_| json!({"deny": ["*a".repeat(100) + "*b"], "values": {"*": {"regex": "(a+)+(a|aa)*b"}}}));
    let message =
        judge(&settings, &annotated(1, |_| ("a".repeat(250), "a".repeat(50_000))), None).message.unwrap();
    assert!(message.ends_with("use a value that matches `(a+)+(a|aa)*b`. [rule r0]"), "{message}");
}

#[test]
fn work_past_the_budget_is_a_clear_denial_but_leaves_no_object_stuck() {
    let keys = annotated(20_000, |index| (format!("{}{index}", "a".repeat(50)), "a".into()));
    let value = annotated(1, |_| ("a".into(), "a".repeat(256 << 10)));
    for (settings, service) in [
        (rules(1000, |_| json!({"deny": ["*"]})), &keys),
        (rules(1000, |_| json!({"deny": ["*a".repeat(20) + "*b*"]})), &keys),
        (rules(1000, |_| json!({"values": {"*": {"regex": "a*"}}})), &value),
        (rules(1, |_| json!({"values": {"*": {"regex": "((a?){30}){30}.*"}}})), &value),
    ] {
        assert!(judge(&settings, service, None).message.unwrap().contains(TOO_COSTLY));
        let unchanged = judge(&settings, service, Some(service));
        assert!(unchanged.accepted && unchanged.warnings[0].contains(TOO_COSTLY));
    }
}

#[test]
fn the_most_keys_that_are_read_fit_in_memory() {
    let filled = |count, value: &str| {
        let mut service = annotated(count, |index| (format!("{index:x}"), value.into()));
        service["metadata"]["labels"] = service["metadata"]["annotations"].clone();
        service
    };
    let verbs = json!({"strip": ["1*", "2*", "3*"], "deny": ["4*", "5*"], "immutable": ["6*"]});
    let settings = json!({"trackAs": "a", "rules": [{"name": "a", "annotations": verbs, "labels": verbs}]});
    let message = judge(&settings, &filled(65_536, "\n"), Some(&filled(65_536, "\t"))).message.unwrap();
    assert!(message.contains(TOO_COSTLY), "{message:.200}");
    assert!(denial(&payload(&settings, &request(&filled(65_537, ""), None))).starts_with("cannot read"));
}

#[test]
fn a_counted_repeat_costs_only_the_states_that_are_active() {
    let values = annotated(4, |index| (format!("k{index}"), "x".repeat(800)));
    let long = annotated(2, |index| (format!("k{index}"), "x".repeat(100_000)));
    for regex in [".{0,1000}", "(?:xx|yy){1,500}", "x{10}[a-z]{0,990}"] {
        let settings = rules(1, |_| json!({"values": {"*": {"regex": regex}}}));
        assert_eq!(judge(&settings, &values, None).message, None, "{regex}");
        assert!(
            judge(&settings, &long, None).message.unwrap().contains("use a value that matches"),
            "{regex}"
        );
    }
}

#[test]
fn a_warn_rule_that_is_too_costly_leaves_the_others_their_budget() {
    let settings = yaml(
        "rules:
          - {name: trial, action: warn, annotations: {values: {'*': {regex: '((a?){30}){30}.*'}}}}
          - {name: team, labels: {default: {team: a}}}",
    );
    let reply = judge(&settings, &annotated(1, |_| ("a".into(), "a".repeat(200_000))), None);
    assert_eq!(reply.mutated_object.unwrap()["metadata"]["labels"], json!({"team": "a"}));
    assert!(reply.warnings[1].contains("the rules that only warn, because that is too costly"));
}

fn with_roles(count: usize, role: impl Fn(usize) -> Value) -> Value {
    let rule = |index| json!({"name": format!("r{index}"), "roles": [format!("r{index}")], "labels": {"require": [format!("k{index}")]}});
    let roles: Value = (0..count).map(|index| (format!("r{index}"), role(index))).collect();
    json!({"roles": roles, "rules": (0..count).map(rule).collect::<Vec<_>>()})
}

#[test]
fn ports_are_read_once_for_all_roles() {
    let mut service = object("{}");
    service["spec"]["ports"] =
        (1..=10_000).map(|port| json!({"name": format!("p{port}"), "port": port})).collect();
    let settings = with_roles(1000, |index| json!({"ports": [10_000 + index]}));
    assert_eq!(
        judge(&settings, &service, None).message.unwrap(),
        "ClusterIP Service shop/app: label k0 is required. To fix: add it. [rule r0]"
    );
}

#[test]
fn a_huge_selector_hides_no_role() {
    let settings =
        with_roles(9, |index| json!({"podSelector": {"matchLabels": {format!("role{index}"): "yes"}}}));
    for keys in [10_000, 70_000] {
        let mut stored = object("{}");
        let padding = "v".repeat(800_000 / keys);
        stored["spec"]["selector"] = (0..keys).map(|index| (format!("k{index}"), json!(padding))).collect();
        let mut gaining = stored.clone();
        gaining["spec"]["selector"]["role8"] = "yes".into();
        let message = judge(&settings, &gaining, Some(&stored)).message.unwrap();
        assert_eq!(message, "ClusterIP Service shop/app: label k8 is required. To fix: add it. [rule r8]");
    }
}

#[test]
fn the_module_and_the_library_agree_on_the_size_of_a_regex() {
    for (copies, is_valid) in [(45, true), (81, true), (99, true), (101, false)] {
        let settings = rules(1, |_| json!({"values": {"k": {"regex": format!("(?:a{{100}}){{{copies}}}")}}}));
        assert_eq!(policy().validate_settings(&settings).unwrap().valid, is_valid, "{copies}");
        assert_eq!(
            service_annotations_policy::Settings::from_json(&settings.to_string()).is_ok(),
            is_valid,
            "{copies}"
        );
    }
}

#[test]
fn a_list_of_services_may_be_sixteen_mebibytes() {
    let settings = rules(1, |_| json!({"unique": ["host"]}));
    let with_rivals = |count: usize| {
        let rival = |index| json!({"metadata": {"namespace": "a", "name": format!("s{index}"), "annotations": {"host": format!("h{index}"), "pad": "x".repeat(400)}}});
        let list = json!({"items": (0..count).map(rival).collect::<Vec<_>>()}).to_string().into_bytes();
        let policy = policy().reading(move |_, _| Ok(list.clone()));
        policy
            .validate(&settings, &request(&object("annotations: {host: h7}"), None))
            .unwrap()
            .message
            .unwrap()
    };
    assert!(with_rivals(34_000).contains("which the Service a/s7 already has"));
    assert!(with_rivals(36_000).contains("Services is larger than 16 MiB"));
}

#[test]
fn exposure_pays_only_for_the_values_that_bear_on_it() {
    let ceilings: Vec<_> =
        (0..10).map(|index| json!({"name": format!("r{index}"), "maxExposure": "private"})).collect();
    let settings = json!({"providers": ["aws-lbc", "azure", "gke"], "rules": ceilings});
    let tags = format!("a={}", "x".repeat(250_000));
    let service =
        object(&format!("{{type: LoadBalancer, annotations: {{$aws-additional-resource-tags: {tags}}}}}"));
    assert_eq!(judge(&settings, &service, None).message, None);
}

#[test]
fn work_that_grows_with_both_the_object_and_the_settings_is_bounded() {
    let with_ports = |mut service: Value| {
        service["spec"] = json!({"type": "LoadBalancer", "ports": (1..=20_000).map(|port| json!({"port": port})).collect::<Value>()});
        service
    };
    let aws = "service.beta.kubernetes.io/aws-load-balancer-";
    let per_port = |value: &'static str| {
        annotated(20_000, move |port| (format!("{aws}target-group-attributes.{port}"), value.into()))
    };
    let own = annotated(40_000, |index| (format!("service-annotations-policy/{index}"), "a".into()));
    let plain = annotated(30_000, |index| (format!("k{index}"), "a".into()));
    let list = annotated(1, |_| {
        ("a".into(), (0..30_000).map(|index| format!("{index}=a")).collect::<Vec<_>>().join(","))
    });
    let record = json!({"annotations": plain["metadata"]["annotations"]}).to_string();
    let mut tracked = plain.clone();
    tracked["metadata"]["annotations"]["service-annotations-policy/added.a"] = record.into();
    let warning = |mut settings: Value| {
        settings["rules"].as_array_mut().unwrap().iter_mut().for_each(|rule| rule["action"] = "warn".into());
        settings
    };
    let keys = |index: usize| (0..30).map(|at| format!("k{}", 30 * index + at)).collect::<Vec<_>>();
    let ceiling = json!({"providers": ["aws-lbc", "azure", "gke"], "rules": [{"name": "a", "maxExposure": "restricted"}]});
    for (settings, stored, submitted) in [
        (ceiling, with_ports(per_port("a=b")), with_ports(per_port("a=c"))),
        (warning(rules(1000, |_| json!({"allow": []}))), own.clone(), own),
        (rules(1000, |index| json!({"require": keys(index)})), plain.clone(), object("{}")),
        (rules(1000, |_| json!({"immutable": ["other"]})), plain.clone(), object("{}")),
        (rules(1000, |index| json!({"allow": keys(index), "scope": ["*"]})), object("{}"), per_port("")),
        (
            rules(1000, |index| json!({"pairs": {"a": {"strip": [format!("x{index}")]}}})),
            object("{}"),
            list.clone(),
        ),
        (rules(1000, |_| json!({"values": {"a": {"each": true, "regex": ".*"}}})), object("{}"), list),
        (
            json!({"trackAs": "a", "rules": [{"name": "a", "annotations": {"require": ["k1"]}}]}),
            tracked.clone(),
            tracked,
        ),
    ] {
        let reply = judge(&settings, &submitted, Some(&stored));
        assert_eq!(reply.code, None, "{:?}", reply.message);
    }
}

#[test]
fn large_entrances_under_a_large_network_are_bounded() {
    let many = |count: usize, item: &dyn Fn(usize) -> Value| (0..count).map(item).collect::<Value>();
    let named = |count: usize, value: Value| {
        (0..count).map(|index| (format!("n/{index}"), value.clone())).collect::<Value>()
    };
    let network = json!({
        "gateways": named(5_000, json!("public")),
        "pools": named(3_000, json!({"level": "public", "serviceSelector": {"matchExpressions": [{"key": "a", "operator": "DoesNotExist"}]}})),
        "privateRanges": many(100, &|index| json!(format!("11.{index}.0.0/16"))),
    });
    let limits = json!([{"name": "a", "maxExposure": "private"}, {"name": "b", "maxExposure": "restricted", "action": "warn"}]);
    let settings =
        json!({"providers": ["aws-lbc", "azure", "gke", "metallb"], "network": network, "rules": limits});
    let address = |index: usize| format!("12.0.{}.{}", index / 256, index % 256);
    let gateway_api = "gateway.networking.k8s.io/v1";
    for (api_version, kind, spec) in [
        (
            gateway_api,
            "HTTPRoute",
            json!({"parentRefs": many(20_000, &|index| json!({"namespace": "n", "name": index.to_string()}))}),
        ),
        (gateway_api, "HTTPRoute", json!({"hostnames": many(100_000, &|index| json!(index.to_string()))})),
        (
            gateway_api,
            "Gateway",
            json!({"addresses": many(20_000, &|index| json!({"value": address(index)}))}),
        ),
        (
            "networking.k8s.io/v1",
            "Ingress",
            json!({"rules": [{"http": {"paths": many(20_000, &|index| json!({"path": format!("/{index}")}))}}]}),
        ),
        (
            "networking.istio.io/v1",
            "VirtualService",
            json!({"gateways": many(100_000, &|index| json!(format!("a/{index}")))}),
        ),
        (
            "v1",
            "Service",
            json!({"type": "LoadBalancer", "externalIPs": many(50_000, &|index| json!(address(index)))}),
        ),
    ] {
        let stored = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", "namespace": "a"}, "spec": spec});
        let mut submitted = stored.clone();
        submitted["metadata"]["annotations"] =
            json!({"kubernetes.io/ingress.class": "azure/application-gateway"});
        assert_eq!(judge(&settings, &submitted, Some(&stored)).code, None, "{kind}");
        assert_eq!(judge(&settings, &submitted, None).code, None, "{kind}");
    }
}
