//! What `report` says of approvals.

use serde_json::json;

use crate::init_network::gateway_at;
use crate::report::report;
use crate::{Ran, repository, run_in, service};

const RULE: &str = "providers: [azure]\nrules: [{name: private, maxExposure: private}]";

fn of_fixtures(flags: &str) -> Ran {
    let arguments = format!("report --settings settings.yaml --today 2027-06-15 cluster.yaml {flags}");
    run_in(&repository("cli/tests/fixtures"), arguments.trim())
}

fn public(name: &str) -> String {
    service(name, "", "type: LoadBalancer", "{ip: 203.0.113.1}")
}

#[test]
fn each_entrance_that_is_not_private_shows_its_way_and_its_approval() {
    let ran = of_fixtures("--format json");
    assert_eq!(
        ran.each("/exposed", "name"),
        ["blog", "nginx", "public", "envoy-edge-public-1a2b3c4d", "db", "admin", "api", "www"]
    );
    assert_eq!(
        ran.each("/exposed", "approvalState"),
        ["expired", "approved", "approved", "approved", "none", "none", "approved", "approved"]
    );
    assert_eq!(ran.each("/restricted", "approvalState"), ["approved"]);
    let www = &ran.json()["exposed"][7];
    assert_eq!(
        [&www["hosts"], &www["through"], &www["leadsTo"]],
        [&json!(["www.example.com"]), &json!(["Service edge/nginx"]), &json!(["Service shop/web"])]
    );
    assert_eq!(
        [&www["approval"]["owner"], &www["approval"]["reason"], &www["approval"]["until"]],
        ["team-shop", "SEC-101", "2027-06-30"]
    );
    for format in ["text --all", "markdown"] {
        let text = of_fixtures(&format!("--format {format}")).stdout;
        for part in [
            "3 not approved, 6 approved.",
            "team-shop, until 2027-06-30: SEC-101",
            "expired after 2027-03-31: marketing",
        ] {
            assert!(text.contains(part), "{part}: {text}");
        }
    }
}

#[test]
fn approvals_that_need_attention_are_listed() {
    let concerns = of_fixtures("--format json").each("/approvals", "concerns");
    assert_eq!(
        json!(concerns),
        json!([[], [], [], ["endsSoon"], [], ["noOwner"], ["expired"], ["coversNothing"]])
    );

    let settings = format!(
        "{RULE}\napprovals:\n- {{namespace: a, name: inner, owner: a, reason: b}}\n- {{kind: Ingress, namespace: a, name: b, owner: a, reason: b}}"
    );
    let inner = service("a/inner", "", "", "");
    let ran = report("--format json", &settings, &inner);
    assert_eq!(json!(ran.each("/approvals", "concerns")), json!([["coversOnlyPrivate"], []]));
    assert_eq!([ran.code, report("--fail-on warning", &settings, &inner).code], [0, 1]);
}

#[test]
fn the_approval_that_goes_high_enough_and_ends_last_is_shown() {
    let approval = |owner, more| format!("{{namespace: a, name: '*', owner: {owner}, reason: b, {more}}}");
    let [low, old, long] =
        [("low", "upTo: restricted"), ("old", "until: '2020-01-01'"), ("long", "until: '2999-01-01'")]
            .map(|(owner, more)| approval(owner, more));
    for (approvals, state, owner) in [
        (low.clone(), "tooLow", "low"),
        (format!("{low}, {old}"), "expired", "old"),
        (format!("{old}, {long}, {low}"), "approved", "long"),
    ] {
        let ran = report("--format json", &format!("{RULE}\napprovals: [{approvals}]"), &public("a/a"));
        let shown = &ran.json()["exposed"][0];
        assert_eq!([&shown["approvalState"], &shown["approval"]["owner"]], [state, owner]);
        assert_eq!(ran.code, i32::from(state != "approved"));
    }
}

#[test]
fn an_excepted_namespace_is_told_from_an_accident() {
    let settings = "providers: [azure]\nroles: {edge: {namespaces: [edge]}}\nrules: [{name: a, exceptRoles: [edge], maxExposure: private}]";
    let objects = public("edge/a") + &public("shop/a");
    assert_eq!(
        report("--format json", settings, &objects).each("/exposed", "approvalState"),
        ["notRequired", "none"]
    );
    assert_eq!(report("--format json", "{}", &objects).each("/exposed", "approvalState"), ["none", "none"]);
}

#[test]
fn an_approved_gateway_whose_service_has_no_approval_is_flagged() {
    let objects = gateway_at("edge/a", "gatewayClassName: web", "203.0.113.1") + &public("edge/a-istio");
    for (name, flagged) in [("a", 1), ("a*", 0)] {
        let settings = format!(
            "{RULE}\nnetwork: {{gateways: {{edge/a: public}}}}\napprovals: [{{namespace: edge, name: {name}, owner: a, reason: b}}]"
        );
        assert_eq!(
            report("--format json", &settings, &objects).each("/unapprovedGatewayServices", "service").len(),
            flagged
        );
        assert_eq!(
            report("", &settings, &objects).stdout.matches("its Service edge/a-istio is not").count(),
            flagged
        );
    }
}

/// In a `console` block, `...` stands for lines that are left out, or for the rest of a line.
#[test]
fn the_manuals_examples_are_what_the_command_prints() {
    let page = std::fs::read_to_string(repository("docs/report.md")).unwrap();
    let blocks: Vec<_> = page.split("```console\n$ service-annotations ").skip(1).collect();
    assert_eq!(blocks.len(), 2);
    for block in blocks {
        let (arguments, shown) = block.split("```").next().unwrap().split_once('\n').unwrap();
        let printed = run_in(&repository("cli/tests/fixtures"), arguments).stdout;
        let mut lines = printed.lines();
        for line in shown.lines() {
            let is_it = |it: &str| line.strip_suffix("...").map_or(it == line, |start| it.starts_with(start));
            assert!(line == "..." || lines.any(is_it), "{line}\nis not in its place in\n{printed}");
        }
    }
}
