//! The annotated module in a registry and in kwctl, and `deploy/` against Kubewarden's CRD.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use anyhow::Result;
use e2e::{Client, Program, Sandbox, free_ports, read_yaml, repository, run, wait_until};
use policy_host::{Policy, request};
use serde_json::{Value, json};

use crate::world::{SCHEME, World, service};

/// Starts a registry, runs `make push` at it, and returns its host and the image's reference.
fn push(sandbox: &Sandbox, program: &str) -> Result<(String, String)> {
    let [port] = free_ports()?;
    let host = format!("127.0.0.1:{port}");
    let storage = json!({"filesystem": {"rootdirectory": sandbox.path(&format!("registry-{program}"))}});
    let config = sandbox.write(
        "registry.yml",
        json!({"version": "0.1", "storage": storage, "http": {"addr": host}}).to_string(),
    )?;
    sandbox.serve("registry", sandbox.command(Program::REGISTRY)?.arg("serve").arg(config), || {
        Client::plain(port).answers("/v2/")
    })?;

    let mut make = sandbox.command(Program::MAKE)?;
    make.arg("-C").arg(repository(".")).args(["--assume-old=annotated-policy.wasm", "push", "PLAIN_HTTP=1"]);
    run(make.args([format!("REGISTRY={host}/team"), format!("PUSH_WITH={program}")]), "")?
        .succeeded()
        .map(drop)?;
    let image = format!("{host}/team/service-annotations-policy:v{}", env!("CARGO_PKG_VERSION"));

    let manifest =
        run(sandbox.command(Program::ORAS)?.args(["manifest", "fetch", "--plain-http", &image]), "")?
            .succeeded()?;
    let manifest: Value = serde_json::from_str(&manifest.stdout)?;
    assert_eq!(manifest["config"]["mediaType"], "application/vnd.wasm.config.v1+json");
    let layers: Vec<_> =
        manifest["layers"].as_array().unwrap().iter().map(|layer| &layer["mediaType"]).collect();
    assert_eq!(layers, ["application/vnd.wasm.content.layer.v1+wasm"]);
    Ok((host, image))
}

fn is_the_module_and_runs(pulled: &Path) -> Result<()> {
    assert!(fs::read(pulled)? == fs::read(repository("annotated-policy.wasm"))?);
    let settings = read_yaml("e2e/fixtures/settings.yaml")?;
    let reply = Policy::from_file(pulled)?
        .validate(&settings, &request(&service("web", "LoadBalancer", Value::Null), None))?;
    assert_eq!(reply.mutated_object.unwrap()["metadata"]["annotations"], json!({SCHEME: "internal"}));
    Ok(())
}

fn kwctl(sandbox: &Sandbox, arguments: &str, paths: &[&dyn AsRef<OsStr>]) -> Result<String> {
    Ok(run(sandbox.command(Program::KWCTL)?.args(arguments.split(' ')).args(paths), "")?.succeeded()?.stdout)
}

pub fn pushed_and_pulled_with_oras(world: &World) -> Result<()> {
    let sandbox = &world.cluster.sandbox;
    let (_, image) = push(sandbox, "oras")?;
    run(sandbox.command(Program::ORAS)?.args(["pull", "--plain-http", "--output=pulled", &image]), "")?
        .succeeded()
        .map(drop)?;
    is_the_module_and_runs(&sandbox.path("pulled/annotated-policy.wasm"))
}

pub fn pushed_and_pulled_with_kwctl(world: &World) -> Result<()> {
    let sandbox = &world.cluster.sandbox;
    for pusher in ["kwctl", "oras"] {
        let (host, image) = push(sandbox, pusher)?;
        sandbox.write("sources.yml", json!({"insecure_sources": [host]}).to_string())?;
        kwctl(
            sandbox,
            &format!("pull --sources-path sources.yml -o from-{pusher}.wasm registry://{image}"),
            &[],
        )?;
        is_the_module_and_runs(&sandbox.path(&format!("from-{pusher}.wasm")))?;
    }
    Ok(())
}

pub fn kwctl_runs_inspects_annotates_and_scaffolds(world: &World) -> Result<()> {
    let (sandbox, module) = (&world.cluster.sandbox, repository("annotated-policy.wasm"));
    let settings = repository("examples/arangodb/settings.yaml");
    // Without a trust file, kwctl asks Sigstore's public servers for one.
    sandbox.write("no-trust.json", "{}")?;
    let run = "run --sigstore-trust-config no-trust.json -s";
    let response =
        kwctl(sandbox, run, &[&settings, &"-r", &repository("examples/arangodb/request.json"), &module])?;
    let response: Value = serde_json::from_str(&response)?;
    assert!(
        response["allowed"] == true
            && response["patch"].is_string()
            && response["warnings"].to_string().contains(SCHEME),
        "{response}"
    );

    kwctl(
        sandbox,
        "annotate -o by-kwctl.wasm -m",
        &[&repository("metadata.yml"), &repository("policy.wasm")],
    )?;
    let [ours, mut theirs] = [module.clone(), sandbox.path("by-kwctl.wasm")].map(|module| {
        serde_saphyr::from_str::<Value>(&kwctl(sandbox, "inspect -o yaml", &[&module]).unwrap()).unwrap()
    });
    theirs["annotations"].as_object_mut().unwrap().remove("io.kubewarden.kwctl");
    assert_eq!((&ours, &ours["protocolVersion"]), (&theirs, &json!("v1")));

    let manifest: Value = serde_saphyr::from_str(&kwctl(
        sandbox,
        "scaffold manifest -t ClusterAdmissionPolicy -s",
        &[&settings, &module],
    )?)?;
    assert_eq!(
        (&manifest["spec"]["mutating"], &manifest["spec"]["rules"]),
        (&json!(true), &read_yaml("metadata.yml")?["rules"])
    );
    Ok(())
}

/// kwctl has no cluster here, so only the replay file can answer.
pub fn kwctl_replays_a_read(world: &World) -> Result<()> {
    let sandbox = &world.cluster.sandbox;
    sandbox.write("no-trust.json", "{}")?;
    let [settings, request, replay] = ["settings.yaml", "request.json", "replay.yaml"]
        .map(|file| repository("examples/approval-by-label").join(file));
    let module = repository("annotated-policy.wasm");
    let respond = |grant: &str| {
        let run = format!(
            "run --sigstore-trust-config no-trust.json {grant}--replay-host-capabilities-interactions"
        );
        let response = kwctl(sandbox, &run, &[&replay, &"-s", &settings, &"-r", &request, &module])?;
        anyhow::Ok(serde_json::from_str::<Value>(&response)?)
    };
    let (granted, ungranted) = (respond("--allow-context-aware ")?, respond("")?);
    assert_eq!(granted["allowed"], true, "{granted}");
    assert!(
        ungranted["status"]["message"].as_str().unwrap().contains("contextAwareResources"),
        "{ungranted}"
    );
    Ok(())
}

pub fn the_crd_accepts_the_deployment(world: &World) -> Result<()> {
    let kubectl = world.kubectl("default")?;
    kubectl
        .run("create -f -", &fs::read_to_string(std::env::var("KUBEWARDEN_CRD")?)?)?
        .succeeded()
        .map(drop)?;
    wait_until("policies are served", || {
        Ok(kubectl.run("get clusteradmissionpolicies", "")?.succeeded().is_ok())
    })?;

    let apply = |folder: &Path| {
        let mut command = world.cluster.command(Program::KUBECTL)?;
        let applied = run(
            command.args(["apply", "--validate=strict", "--dry-run=server", "-o", "json", "-k"]).arg(folder),
            "",
        )?;
        anyhow::Ok(serde_json::from_str::<Value>(&applied.succeeded()?.stdout)?["items"].clone())
    };
    assert_eq!(apply(&repository("deploy"))?.as_array().unwrap().len(), 2);
    for pair in world.pairs.values() {
        let stored = apply(&pair.folder)?;
        let mut twin_settings = pair.mutating.settings.clone();
        twin_settings["maxAction"] = "deny".into();
        assert_eq!(
            [&stored[0]["spec"]["settings"], &stored[1]["spec"]["settings"]],
            [&pair.mutating.settings, &twin_settings]
        );
    }
    Ok(())
}
