//! The command's reading of YAML, against the real kubectl's.

use anyhow::{Result, ensure};
use serde_json::Value;
use service_annotations::{Input, Inputs, SourceFile};

use crate::world::{Kubectl, World};

const SERVICE: &str = "\
apiVersion: v1
kind: Service
metadata:
  name: db
  annotations:
    example.com/a: b
    owner: shop
  labels:
    app: db
    tier: back
spec:
  selector:
    app: db
  type: LoadBalancer
  ports:
    - port: 5432
      name: sql
  loadBalancerSourceRanges:
    - 10.0.0.0/8
  externalTrafficPolicy: Local
";

/// Parted by bars and line breaks.
const VALUES: &str = r#"yes | No | y | oN | ~ | Null | nULL | 017 | 019 | 0o17 | 0x1F | 0b11 | -0x1f | +1 | 1_000 | 1e3 | 1e
1. | .5 | 80.0 | 1.2.3 | 1:30 | 2026-01-01 | .inf | -.INF | .nan | inf | = | << | "a\x85\u00e9"
'a''b' | a#b | !!int "80" | !!int 1.5 | !!float 1 | !!bool "on" | !!bool 1 | !!null "" | !!str 5
!!binary aGk= | !!binary @ | !custom 5 | ! 5 | {a: 1, <<: {a: 2}} | {<<: {a: 2}, a: 1}
{<<: [{a: 1}, {a: 2}]} | {<<: {a: 1}, <<: {a: 2}} | {"<<": {a: 1}} | {<<: a} | {<<: ~} | {a: 1, a: 2}
{1: a, yes: b, 0x10: c} | {~: a} | {a, b: } | [&a {b: c}, *a]"#;

/// The one object of a text, or None if it is refused.
fn ours(text: &str) -> Result<Option<Value>> {
    let input = Input::new(SourceFile::new("m", text));
    let object = input.resources().first().filter(|_| input.errors().is_empty());
    Ok(object.map(|it| serde_json::from_str(it.json())).transpose()?)
}

/// `patch --local` prints what it read, whatever the fields.
fn theirs(kubectl: &Kubectl, text: &str) -> Result<Option<Value>> {
    let output = kubectl.run("patch --local --type=merge --patch={} -o json -f -", text)?;
    Ok(output.succeeded().ok().map(|it| serde_json::from_str(&it.stdout)).transpose()?)
}

pub fn values_are_read_as_kubectl_reads_them(world: &World) -> Result<()> {
    let kubectl = world.kubectl("reading")?;
    let mut differences = Vec::new();
    for text in VALUES.split(['|', '\n']).map(|value| format!("{SERVICE}extra: {}\n", value.trim())) {
        let (ours, theirs) = (ours(&text)?, theirs(&kubectl, &text)?);
        if ours != theirs {
            let [ours, theirs] = [ours, theirs].map(|object| object.map(|it| it["extra"].to_string()));
            differences
                .push(format!("{:?} is {ours:?} to us, and {theirs:?} to kubectl", text.lines().last()));
        }
    }
    ensure!(differences.is_empty(), "{}", differences.join("\n"));
    Ok(())
}

/// Each line is moved both ways, alone and with the lines under it.
pub fn misindented_lines_are_refused_as_kubectl_refuses_them(world: &World) -> Result<()> {
    let kubectl = world.kubectl("reading")?;
    let lines: Vec<_> = SERVICE.lines().collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut texts = std::collections::BTreeSet::new();
    for (first, shift) in (0..lines.len()).flat_map(|first| [-4, -2, 2, 4].map(|shift| (first, shift))) {
        let under = lines[first + 1..].iter().take_while(|line| indent(line) > indent(lines[first])).count();
        for moved in [first..=first, first..=first + under] {
            let shifted = lines.iter().enumerate().map(|(index, line)| {
                let indent =
                    indent(line).checked_add_signed(if moved.contains(&index) { shift } else { 0 })?;
                Some(format!("{}{}\n", " ".repeat(indent), line.trim_start()))
            });
            texts.extend(shifted.collect::<Option<String>>());
        }
    }

    let mut differences = Vec::new();
    for text in &texts {
        let refusal = kubectl.run("apply --dry-run=server --validate=strict -f -", text)?.failed().ok();
        // Whether a value is a valid name, label or range is the API server's business.
        let is_unreadable = refusal
            .as_ref()
            .is_some_and(|refusal| !refusal.contains(" is invalid: ") || refusal.contains("unknown field"));
        let agrees = match ours(text)? {
            None => refusal.is_some(),
            ours => !is_unreadable && ours == theirs(&kubectl, text)?,
        };
        differences.extend((!agrees).then(|| format!("{text}kubectl: {refusal:?}")));
    }
    ensure!(
        differences.is_empty(),
        "{} of {}:\n{}",
        differences.len(),
        texts.len(),
        differences.join("\n\n")
    );
    Ok(())
}

pub fn a_repair_changes_nothing_else_for_kubectl(world: &World) -> Result<()> {
    let kubectl = world.kubectl("reading")?;
    let settings = SourceFile::new(
        "s",
        r#"rules: [{name: a, labels: {strip: [tier]}, annotations: {set: {added: "on\x85"}}}]"#,
    );
    let shared = SERVICE.replace("labels:", "labels: &labels").replace("  type:", "    <<: *labels\n  type:");
    let in_braces = r#"{apiVersion: v1, kind: Service, metadata: {name: a, labels: {app: db, tier: a}, annotations: {a: "\x85"}}, spec: {ports: [{port: !!int "80"}]}}"#;
    for text in [shared, format!("# YAML, not JSON\n{in_braces}")] {
        let mut inputs = Inputs::default();
        inputs.manifests.push(Input::new(SourceFile::new("m", &text)));
        let repaired = inputs.review(&settings)?.repaired()?.unwrap();
        let mut expected = theirs(&kubectl, &text)?.unwrap();
        expected["metadata"]["labels"] = serde_json::json!({"app": "db"});
        expected["metadata"]["annotations"]["added"] = "on\u{85}".into();
        ensure!(theirs(&kubectl, &repaired)? == Some(expected), "{repaired}");
    }
    Ok(())
}
