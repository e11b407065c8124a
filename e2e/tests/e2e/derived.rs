//! `deploy/` with the `derived.yaml` that `manifest --kustomize` writes.

use std::fs;

use anyhow::Result;
use e2e::{Deployment, Output, Pair, Program, read_yaml, repository, run};
use serde_json::{Value, json};

use crate::world::{World, manifest};

/// Runs a line in the folder of a copy of `deploy/`.
fn shell(world: &World, pair: &Pair, line: &str) -> Result<Output> {
    run(world.cluster.sandbox.command(Program::SHELL)?.current_dir(&pair.folder).args(["-c", line]), "")
}

fn derive(world: &World, pair: &Pair) -> Result<()> {
    let shipped = fs::read_to_string(repository("deploy/derived.yaml"))?;
    let line = shipped.lines().find_map(|line| line.strip_prefix("#   ")).unwrap().replace("deploy/", "");
    shell(world, pair, &line)?.succeeded().map(drop)
}

fn edit(pair: &Pair, from: &str, to: &str) -> Result<()> {
    let path = pair.folder.join("policy.yaml");
    let text = fs::read_to_string(&path)?;
    assert!(text.contains(from), "{text}");
    Ok(fs::write(path, text.replacen(from, to, 1))?)
}

pub fn kustomize_gives_the_policies_of_manifest(world: &World) -> Result<()> {
    let files =
        ["e2e/fixtures/entrances.yaml", "e2e/fixtures/reads.yaml", "examples/crossplane/settings.yaml"];
    let shipped = read_yaml("deploy/policy.yaml")?["spec"]["settings"].clone();
    let all = files.map(read_yaml).into_iter().chain([Ok(shipped), Ok(json!({"existing": "enforce"}))]);
    for (index, settings) in all.enumerate() {
        let settings = settings?;
        let pair = Pair::render(&world.cluster.sandbox, &format!("derived{index}"), &settings, &[])?;
        derive(world, &pair)?;
        let built = shell(world, &pair, "kubectl kustomize .")?.succeeded()?.stdout;
        let unnamed = |text: &str| -> Result<_> {
            Ok(Deployment::read_pair(text)?.map(|mut policy| {
                policy.id.clear();
                policy
            }))
        };
        assert_eq!(unnamed(&built)?, unnamed(&manifest(&world.cluster, &settings)?)?);
    }
    Ok(())
}

pub fn kustomize_fails_until_it_is_written_again(world: &World) -> Result<()> {
    let mut settings = read_yaml("e2e/fixtures/private.yaml")?;
    settings["exempt"] = Value::Null;
    settings["rules"][0]["message"] = Value::Null;
    let pair = Pair::render(&world.cluster.sandbox, "stale", &settings, &[])?;
    let approval = "{namespace: shop, name: www, owner: team-shop, reason: SEC-101, until: 2027-06-30}";
    edit(&pair, "  settings:\n", &format!("  settings:\n    approvals: [{approval}]\n"))?;
    derive(world, &pair)?;
    let build = || shell(world, &pair, "kubectl kustomize .");

    edit(&pair, "2027-06-30", "2028-06-30")?;
    assert_eq!(build()?.succeeded()?.stdout.matches("2028-06-30").count(), 2);
    for (from, to, field) in [
        ("  settings:\n", "  settings:\n    existing: enforce\n", "settings"),
        ("system:apiserver", "system:other", "matchConditions"),
        ("httpproxies", "others", "rules"),
    ] {
        edit(&pair, from, to)?;
        let refusal = build()?.failed()?;
        assert!(refusal.contains(&format!("testing value /spec/{field} failed")), "{refusal}");
        derive(world, &pair)?;
        build()?.succeeded().map(drop)?;
    }
    Ok(())
}
