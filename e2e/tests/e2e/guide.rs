//! docs/operating.md, followed with the commands that are on the page.

use std::fs;

use anyhow::{Context, Result};
use e2e::{Cluster, Controller, Output, Program, repository, run};
use serde_json::{Value, json};

use crate::map::fill;
use crate::world::{Kubectl, SCHEME, World, annotations, assert_denial, ingress, service};

const INTERNAL: &str = "service.beta.kubernetes.io/aws-load-balancer-internal";
const RETIRED: &str = "mesh.example.com/inject";
const DEBUG: &str = "debug.example.com/port";

/// The fenced blocks of one section, in order.
fn blocks<const N: usize>(heading: &str, language: &str) -> Result<[String; N]> {
    let page = fs::read_to_string(repository("docs/operating.md"))?;
    let section = page.split("\n## ").find(|section| section.lines().next() == Some(heading));
    let fenced = section.with_context(|| format!("no section {heading:?}"))?.split("```").skip(1).step_by(2);
    let blocks = fenced.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'));
    let blocks: Vec<_> = blocks.map(str::to_owned).collect();
    blocks.try_into().ok().with_context(|| format!("{heading:?} should have {N} blocks of {language}"))
}

/// Somebody at a shell, with a cluster that has Kubewarden in it.
struct Reader<'c> {
    cluster: &'c Cluster,
    controller: Controller<'c>,
    /// The line that names the module. `artifact` tests the push that comes before it.
    module: String,
}

impl<'c> Reader<'c> {
    fn new(cluster: &'c Cluster) -> Result<Self> {
        let [install] = blocks("Install", "sh")?;
        let module = install.lines().find(|line| line.starts_with("MODULE=")).context("no MODULE")?;
        Ok(Self { cluster, controller: Controller::start(cluster)?, module: module.to_owned() })
    }

    /// Runs each line, which must succeed but for the last. Its output is returned.
    fn enter(&mut self, block: &str) -> Result<Output> {
        let mut last: Option<Output> = None;
        for line in block.lines() {
            last.map(Output::succeeded).transpose()?;
            let script = format!("set -uo pipefail\n{}\n{line}", self.module);
            last = Some(run(self.cluster.command(Program::SHELL)?.args(["-c", &script]), "")?);
            self.controller.reconcile()?;
        }
        last.context("the block is empty")
    }

    /// Replaces the one line of the settings that starts so.
    fn edit(&self, start: &str, new: &str) -> Result<()> {
        let sandbox = &self.cluster.sandbox;
        let settings = fs::read_to_string(sandbox.path("settings.yaml"))?;
        let lines = || settings.split_inclusive('\n');
        assert_eq!(lines().filter(|line| line.starts_with(start)).count(), 1, "{start} in\n{settings}");
        let edited: String = lines().map(|line| if line.starts_with(start) { new } else { line }).collect();
        sandbox.write("settings.yaml", edited).map(drop)
    }
}

fn public(name: &str) -> Value {
    service(name, "LoadBalancer", json!({SCHEME: "internet-facing"}))
}

fn undecided(name: &str) -> Value {
    service(name, "LoadBalancer", Value::Null)
}

fn route(name: &str, gateway: &str) -> Value {
    json!({
        "apiVersion": "gateway.networking.k8s.io/v1",
        "kind": "HTTPRoute",
        "metadata": {"name": name},
        "spec": {"parentRefs": [{"namespace": "edge", "name": gateway}]},
    })
}

pub fn from_a_running_cluster_to_an_enforced_policy(world: &World) -> Result<()> {
    let cluster = world.empty_cluster()?;
    fill(&cluster)?;
    let (shop, edge) = (Kubectl::new(&cluster, "shop")?, Kubectl::new(&cluster, "edge")?);
    shop.send("apply", &service("database", "LoadBalancer", json!({SCHEME: "internal", INTERNAL: "true"})))?;
    shop.send("apply", &service("cart", "ClusterIP", json!({RETIRED: "true", "team": "a"})))?;
    shop.send("apply", &service("search", "ClusterIP", json!({DEBUG: "5005"})))?;

    let mut reader = Reader::new(&cluster)?;
    survey_and_write_settings(&mut reader)?;
    fill_in_the_owners(&mut reader)?;
    roll_out(&mut reader, &shop)?;
    only_what_is_approved_may_be_public(&shop, &edge)?;
    bring_into_line(&mut reader, &shop, &edge)?;
    test_settings(&mut reader)
}

fn survey_and_write_settings(reader: &mut Reader) -> Result<()> {
    let ([survey], [init]) = (blocks("Survey the cluster", "sh")?, blocks("Write the settings", "sh")?);
    let report = reader.enter(&survey)?.succeeded()?.stdout;
    for public in ["payments/db", "Ingress shop/www", "Gateway edge/public", "HTTPRoute shop/api"] {
        assert!(report.contains(public), "{public} in\n{report}");
    }
    assert!(!report.contains("shop/database") && !report.contains("wiki/wiki"), "{report}");
    reader.enter(&init)?.succeeded().map(drop)
}

fn fill_in_the_owners(reader: &mut Reader) -> Result<()> {
    let section = "Fill in the owners";
    let ([approval, rules], [review]) = (blocks(section, "yaml")?, blocks(section, "sh")?);
    reader.edit("  - {kind: Ingress, namespace: shop, name: www,", &approval)?;
    reader.edit("  - {kind: Ingress, namespace: shop, name: admin,", "")?;
    reader.edit("rules:", &rules)?;
    let reviewed = reader.enter(&review)?;
    for said in ["Not approved (1)", "Ingress shop/admin", "has no owner yet", "shop/cart", "shop/search"] {
        assert!(reviewed.stdout.contains(said), "{said} in\n{}", reviewed.stdout);
    }
    reviewed.failed().map(drop)
}

fn roll_out(reader: &mut Reader, shop: &Kubectl) -> Result<()> {
    let [warn, probe, enforce, confirm] = blocks("Roll out", "sh")?;
    reader.edit("# maxAction: warn", "maxAction: warn\n")?;
    reader.enter(&warn)?.succeeded().map(drop)?;
    let probed = reader.enter(&probe)?.succeeded()?;
    assert!(probed.stderr.contains(SCHEME) && !probed.stdout.contains(SCHEME), "{probed:?}");
    shop.send("create --dry-run=server", &public("admin"))?;
    assert!(!reader.enter(&confirm)?.stdout.contains("The policy is in force"));

    reader.edit("maxAction:", "")?;
    reader.enter(&enforce)?.succeeded().map(drop)?;
    let probed = reader.enter(&probe)?.succeeded()?.stdout;
    assert!(probed.contains(&format!("{SCHEME}: internal")), "{probed}");
    let confirmed = reader.enter(&format!("{} --all", confirm.trim_end()))?.stdout;
    assert!(confirmed.contains("The policy is in force") && confirmed.contains("team-shop"), "{confirmed}");
    assert_eq!(
        annotations(&shop.patch("cart", json!({"metadata": {"labels": {"a": "b"}}}))?)[RETIRED],
        "true"
    );
    Ok(())
}

fn only_what_is_approved_may_be_public(shop: &Kubectl, edge: &Kubectl) -> Result<()> {
    assert_denial(&shop.refusal("create", &public("admin"))?, &["internet-facing"]);
    assert_denial(&edge.refusal("create", &public("second"))?, &["internet-facing"]);
    assert_denial(&shop.refusal("create", &ingress("stats", "nginx", "/"))?, &["nginx-internal"]);
    assert_denial(&shop.refusal("create", &route("stats", "public"))?, &["edge/public"]);
    assert_eq!(annotations(&shop.send("create", &undecided("queue"))?)[SCHEME], "internal");
    shop.send("create", &ingress("stats", "nginx-internal", "/"))?;
    shop.send("create", &route("stats", "internal"))?;

    // What lost its approval goes on working, but only what has one can be installed again.
    shop.run("label ingress admin team=shop", "")?.succeeded().map(drop)?;
    shop.run("delete ingress/www ingress/admin httproute/api", "")?.succeeded().map(drop)?;
    shop.send("create", &ingress("www", "nginx", "/"))?;
    shop.send("create", &route("api", "public"))?;
    assert_denial(&shop.refusal("create", &ingress("admin", "nginx", "/"))?, &["nginx"]);
    Ok(())
}

fn bring_into_line(reader: &mut Reader, shop: &Kubectl, edge: &Kubectl) -> Result<()> {
    let section = "Bring existing Services into line";
    let ([existing], [preview, sweep, relax]) = (blocks(section, "yaml")?, blocks(section, "sh")?);
    reader.edit("rules:", &format!("{existing}rules:\n"))?;
    let previewed = reader.enter(&preview)?;
    assert!(previewed.stdout.contains(DEBUG) && previewed.stdout.contains(RETIRED), "{previewed:?}");
    previewed.failed()?;
    shop.patch("search", json!({"metadata": {"annotations": {DEBUG: null}}}))?;
    reader.enter(&preview)?.succeeded().map(drop)?;

    // Nothing else may change: not a live load balancer, nor kubectl's record of the last apply.
    let all = || anyhow::Ok([shop.get("cart")?, shop.get("database")?, edge.get("nginx")?]);
    let mut expected = all()?;
    reader.enter(&sweep)?.succeeded().map(drop)?;
    let swept = all()?;
    expected[0]["metadata"]["annotations"].as_object_mut().unwrap().remove(RETIRED).unwrap();
    expected[0]["metadata"]["resourceVersion"] = swept[0]["metadata"]["resourceVersion"].clone();
    assert_eq!(swept, expected);

    reader.edit("existing:", "")?;
    reader.enter(&relax)?.succeeded().map(drop)?;
    assert_denial(&shop.refusal("create", &public("admin"))?, &["internet-facing"]);
    reader.controller.stop_policy_server();
    shop.patch("cart", json!({})).context("an unchanged Service should be skipped again").map(drop)
}

fn test_settings(reader: &mut Reader) -> Result<()> {
    let [test] = blocks("Change the settings later", "sh")?;
    let sandbox = &reader.cluster.sandbox;
    sandbox.write("manifests.yaml", serde_saphyr::to_string(&undecided("queue"))?)?;
    reader.enter(&test)?.succeeded().map(drop)?;
    assert!(fs::read_to_string(sandbox.path("expected.yaml"))?.contains(SCHEME));
    Ok(())
}
