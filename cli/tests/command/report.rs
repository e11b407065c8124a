//! `report`.

use serde_json::json;

use crate::{Ran, run, service};

const BALANCER: &str = "type: LoadBalancer";
const INTERNAL: &str = "annotations: {service.beta.kubernetes.io/do-loadbalancer-network: INTERNAL}";
const SETTINGS: &str = "providers: [digitalocean]
rules:
  - {name: private, maxExposure: private}
  - {name: tidy, annotations: {strip: [junk], deny: [bad], unique: [host]}}
";

pub fn report(flags: &str, settings: &str, objects: &str) -> Ran {
    run(
        format!("report --settings s.yaml m.yaml {flags}").trim(),
        &[("s.yaml", &settings), ("m.yaml", &objects)],
    )
}

fn cluster() -> String {
    [
        service("shop/clean", "", "", ""),
        service("shop/junk", "annotations: {junk: x}", "", ""),
        service("shop/bad", "annotations: {bad: x}", "", ""),
        service("web/open", "", BALANCER, "{ip: 203.0.113.1}"),
        service("web/inner", INTERNAL, BALANCER, "{ip: 10.0.0.1}"),
        service("web/own", "", "type: LoadBalancer, loadBalancerClass: example.com/own", ""),
    ]
    .concat()
}

#[test]
fn it_counts_by_exposure_namespace_and_rule() {
    let ran = report("--format json", SETTINGS, &cluster());
    assert_eq!(ran.json()["exposure"], json!({"public": 1, "unknown": 1, "restricted": 0, "private": 4}));
    assert_eq!(ran.each("/namespaces", "name"), ["web", "shop"]);
    assert_eq!(ran.each("/namespaces", "private"), [1, 3]);
    assert_eq!(ran.each("/exposed", "name"), ["open", "own"]);
    assert_eq!(
        ran.json()["findings"],
        json!([{"source": "rule private", "findings": 2, "objects": 2}, {"source": "rule tidy", "findings": 2, "objects": 2}])
    );
    assert_eq!((ran.code, report("", "", &cluster()).code), (1, 0));
}

#[test]
fn worklists_say_what_it_takes_and_what_the_next_write_does() {
    for (more, is_acted_on) in
        [("", false), ("existing: enforce", true), ("existing: enforce\nmaxAction: warn", true)]
    {
        let ran = report("--format json", &format!("{SETTINGS}{more}"), &cluster());
        assert_eq!(ran.each("/worklists/repaired", "name"), ["junk"]);
        assert_eq!(ran.each("/worklists/person", "name"), ["bad", "own"]);
        assert_eq!(ran.each("/worklists/recreate", "name"), ["open"]);
        assert_eq!(ran.each("/worklists/repaired", "actedOn"), [is_acted_on]);
        assert_eq!(ran.each("/worklists/person", "actedOn"), [is_acted_on, false]);
        assert_eq!(ran.each("/worklists/person", "blocksIfEnforced"), [true, false]);
        assert_eq!(ran.json()["trial"], more.contains("warn"));
        let text = report("", &format!("{SETTINGS}{more}"), &cluster()).stdout;
        assert_eq!(text.contains("once `existing: enforce` is set"), !is_acted_on);
    }
}

#[test]
fn no_repair_is_promised_that_would_not_be_made() {
    let settings = "providers: [digitalocean]\nexisting: enforce\nrules:
      - {name: a, roles: [LoadBalancer], annotations: {set: {service.beta.kubernetes.io/do-loadbalancer-network: INTERNAL}}}
      - {name: b, annotations: {strip: [junk], deny: [bad]}}
      - {name: c, action: warn, annotations: {strip: [old]}}";
    let objects = [
        service("a/both", "annotations: {junk: x, bad: x}", "", ""),
        service("a/live", "", BALANCER, ""),
        service("a/warned", "annotations: {old: x}", "", ""),
    ];
    let ran = report("--format json", settings, &objects.concat());
    assert_eq!(ran.json()["worklists"]["repaired"], json!([]));
    assert_eq!(ran.each("/worklists/person", "name"), ["both", "warned"]);
    assert_eq!(ran.each("/worklists/recreate", "name"), ["live"]);
}

#[test]
fn values_that_are_not_unique_are_found_though_an_update_would_pass() {
    let objects = ["a/one", "b/two"].map(|name| service(name, "annotations: {host: example.com}", "", ""));
    let ran = report("--format json", SETTINGS, &objects.concat());
    assert_eq!(ran.each("/worklists/person", "name"), ["one", "two"]);
    assert_eq!(ran.each("/worklists/person", "blocksIfEnforced"), [false, false]);
}

#[test]
fn a_policy_in_monitor_mode_is_looked_past_but_keeps_its_reach() {
    let policy = "kind: ClusterAdmissionPolicy\nspec:\n  mode: monitor\n  settings: {rules: [{name: a, labels: {set: {a: b}}}]}
  namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [web]}]}";
    let ran = report("--format json", policy, &cluster());
    assert_eq!(ran.each("/worklists/repaired", "name"), ["bad", "clean", "junk"]);
    assert_eq!(ran.each("/exposed", "namespace"), ["web", "web"]);
}

#[test]
fn an_address_in_status_outranks_the_inference() {
    let own = "type: LoadBalancer, loadBalancerClass: example.com/own";
    for (metadata, spec, ingress, level, disagrees) in [
        (INTERNAL, BALANCER, "{ip: 203.0.113.1}", "public", true),
        (INTERNAL, BALANCER, "{ip: 10.0.0.1}, {ip: '2001:db8::1'}", "public", true),
        (INTERNAL, BALANCER, "{ip: 100.64.0.1}, {ip: 'fd00::1'}", "private", false),
        (INTERNAL, BALANCER, "{hostname: lb.example.com}", "private", false),
        ("", BALANCER, "{ip: 192.168.0.1}", "private", true),
        ("", BALANCER, "{hostname: internal-a-1.eu-west-1.elb.amazonaws.com}", "private", true),
        ("", BALANCER, "{ip: 10.0.0.1}, {hostname: lb.example.com}", "public", false),
        ("", BALANCER, "", "public", false),
        ("", "type: LoadBalancer, externalIPs: [203.0.113.1]", "{ip: 10.0.0.1}", "public", false),
        (
            "",
            "type: LoadBalancer, loadBalancerSourceRanges: [203.0.113.0/24]",
            "{ip: 203.0.113.1}",
            "restricted",
            false,
        ),
        ("", own, "{ip: 203.0.113.1}", "public", false),
        ("", own, "{ip: 10.0.0.1}", "private", false),
        ("", own, "{ip: 0.0.0.0}", "unknown", false),
    ] {
        let ran = report("--format json", SETTINGS, &service("a/a", metadata, spec, ingress));
        assert_eq!(ran.json()["exposure"][level], 1, "{spec} {ingress}");
        assert_eq!(ran.each("/disagreements", "level").len(), usize::from(disagrees), "{spec} {ingress}");
    }
    let text = report("", SETTINGS, &service("a/a", INTERNAL, BALANCER, "{ip: 203.0.113.1}")).stdout;
    assert!(text.contains("the public address 203.0.113.1, but it reads as private"), "{text}");
    assert!(text.contains("Needs a person (1)") && text.contains("look at its load balancer"), "{text}");
}

#[test]
fn without_listed_providers_it_goes_by_those_of_one_cloud_and_says_so() {
    let ran = report("--format json", "{}", &cluster());
    assert_eq!(
        [&ran.json()["providers"], &ran.json()["providersSeen"]],
        [&json!(["digitalocean"]), &json!(true)]
    );
    assert!(ran.json()["exposed"][0]["reason"].as_str().unwrap().contains("DigitalOcean"));
    assert!(
        report("", "{}", &service("a/a", "", BALANCER, ""))
            .stdout
            .contains("No provider of load balancers is known")
    );
}

#[test]
fn two_thousand_services_take_one_screen() {
    let kinds = [
        ("annotations: {junk: x}", "", ""),
        ("annotations: {bad: x}", "", ""),
        ("", BALANCER, ""),
        (INTERNAL, BALANCER, "{ip: 203.0.113.1}"),
    ];
    let objects = kinds.iter().cycle().take(2000).enumerate();
    let objects: String =
        objects.map(|(at, it)| service(&format!("n{}/s{at}", at % 97), it.0, it.1, it.2)).collect();
    let text = report("", SETTINGS, &objects).stdout;
    assert!(text.lines().count() < 50 && text.lines().all(|line| line.len() <= 160), "{text}");
    assert!(text.starts_with("2000 Services in 97 namespaces: 1000 public"));
    assert!(
        text.contains("Not approved (1000): the first") && text.contains("Needs to be recreated (500)"),
        "{text}"
    );
    let whole = report("--all", SETTINGS, &objects).stdout;
    let (_, to_recreate) = whole.split_once("Needs to be recreated (500)\n").unwrap();
    assert_eq!(to_recreate.lines().filter(|line| line.starts_with("  n")).count(), 500);
}

#[test]
fn the_worklists_say_each_thing_once() {
    let settings = format!("{SETTINGS}  - {{name: again, maxExposure: private}}\n");
    let objects = cluster() + &service("web/second", "", BALANCER, "{ip: 203.0.113.2}");
    let (text, json) =
        (report("--all", &settings, &objects).stdout, report("--format json", &settings, &objects).json());
    let (above, worklists) = text.split_once("Repaired on the next write").unwrap();
    for entrance in json["exposed"].as_array().unwrap() {
        let reason = entrance["reason"].as_str().unwrap();
        assert!(above.contains(reason) && !worklists.contains(reason), "{text}");
    }
    assert_eq!(worklists.matches("approve it, or recreate it as private").count(), 1, "{text}");
    assert!(worklists.contains("web/open") && worklists.contains("web/second"), "{text}");
}

#[test]
fn a_list_gives_what_its_items_give_however_it_is_saved() {
    let documents = cluster() + &service("web/odd", "annotations: {bad: '  x'}", "", "");
    let items: Vec<serde_json::Value> = serde_saphyr::from_multiple(&documents).unwrap();
    let list = json!({"apiVersion": "v1", "items": items, "kind": "List"});
    let yaml = serde_saphyr::to_string(&list).unwrap();
    let expected = report("--all", SETTINGS, &documents).stdout;
    let nested = json!({"apiVersion": "v1", "kind": "List", "items": [list]}).to_string();
    for text in [format!("{list:#}"), format!("\u{feff}{}", yaml.replace('\n', "\r\n")), yaml.clone(), nested]
    {
        assert_eq!(report("--all", SETTINGS, &text).stdout, expected, "{text}");
    }
    let pretty = format!("{list:#}");
    let line = report("--format json", SETTINGS, &pretty).json()["exposed"][0]["line"].as_u64().unwrap();
    assert_eq!(pretty.lines().nth(line as usize - 1), Some("    {"));

    // kubectl prints a List's kind last, so one that is cut short has none.
    let ran = report("--format json", SETTINGS, yaml.trim_end().trim_end_matches("kind: List"));
    assert_eq!((ran.code, &ran.json()["kinds"]), (2, &json!({})));
}

#[test]
fn it_names_the_kinds_that_it_was_not_given() {
    let ran = report("--format json", SETTINGS, &service("a/a", "", "", ""));
    let unseen = ran.json()["unseenKinds"].as_array().unwrap().clone();
    assert!(unseen.contains(&json!("networking.k8s.io/Ingress")) && !unseen.contains(&json!("Service")));
    let text = report("", SETTINGS, &service("a/a", "", "", "")).stdout;
    assert!(
        text.contains("not vouched for (--cluster reads them): Ingress, Gateway, ")
            && text.contains("CloudEndpoint."),
        "{text}"
    );
}

#[test]
fn settings_with_a_control_character_are_taken_as_check_takes_them() {
    let settings =
        r#"{providers: [aws-lbc], rules: [{name: private, maxExposure: private, message: "don\x92t"}]}"#;
    let ran = report("", settings, &service("a/a", "", "", ""));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
}

#[test]
fn what_users_wrote_stays_text() {
    let settings = r#"rules: [{name: a, message: "<b>|`` @all [x](y)", annotations: {deny: [bad]}}]"#;
    let objects = service(r#"a/"x|`y\e[2J\n# z""#, "annotations: {bad: x}", "", "");
    let markdown = report("--format markdown", settings, &objects).stdout;
    assert!(markdown.contains(r"| `` a/x\|`y\u{1b}[2J\n# z `` | denied if enforced | ``` "), "{markdown}");
    assert!(markdown.contains(r"<b>\|`` @all [x](y)"), "{markdown}");
    assert!(!report("", settings, &objects).stdout.contains('\u{1b}'));
}

#[test]
fn a_report_on_part_of_the_input_says_so() {
    let ran = report("", SETTINGS, &(cluster() + "---\napiVersion: v1\nkind: Service\nmetadata: ["));
    assert!(ran.code == 2 && ran.stdout.contains("Incomplete: the input has 1 error."), "{}", ran.stdout);
    let ran = run("report nowhere.yaml", &[]);
    assert_eq!((ran.code, &*ran.stdout), (2, ""));
}

#[test]
fn a_trial_run_does_not_hide_that_namespaces_are_missing() {
    let settings = "maxAction: warn\nrules: [{name: a, labels: {set: {team: $(namespace.labels.team)}}}]";
    let ran = report("", settings, &cluster());
    assert!(ran.code == 2 && ran.stdout.contains("Incomplete: the input has 6 errors."), "{}", ran.stdout);
    assert!(
        ran.stderr.contains(r#"Namespace "shop""#) && ran.stderr.contains("and 1 more"),
        "{}",
        ran.stderr
    );

    let namespace = |name| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"team": "a"}}});
    let list = json!({"apiVersion": "v1", "kind": "List", "items": [namespace("shop"), namespace("web")]});
    let ran = report("--format json", settings, &format!("{}---\n{list}", cluster()));
    assert_eq!((ran.code, ran.each("/worklists/repaired", "name").len()), (0, 6));
}
