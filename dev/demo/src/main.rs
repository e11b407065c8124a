//! `make demo`: runs manifests through `policy.wasm` in wasmtime, and shows what its replies say.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use clap::Parser;
use policy_host::{Policy, Reply, request};
use serde_json::Value;
use service_annotations::{
    Change, Errors, Finding, Judgement, Manifest, Operation, Outcome, Printer, SettingsFile,
};
use service_annotations::{Source, Stored, Summary, manifests};

const EXAMPLES: [&str; 5] = ["arangodb", "minecraft", "open-liberty", "crossplane", "ack"];
const NAMESPACE: &str = "default";

/// Without arguments, it runs the five main examples.
#[derive(Parser)]
struct Files {
    /// Default: none, which leaves the built-in checks
    #[arg(long, requires = "manifests")]
    settings: Option<PathBuf>,
    #[arg(long)]
    manifests: Option<PathBuf>,
    /// Stored objects; their manifests are judged as updates
    #[arg(long, requires = "manifests")]
    old: Option<PathBuf>,
}

fn main() -> ExitCode {
    let files = Files::parse();
    let result = if files.manifests.is_some() { show(&files) } else { show_examples() };
    result.map_or_else(
        |error| {
            format!("{error:#}").lines().for_each(|line| eprintln!("error: {line}"));
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn show(files: &Files) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", Summary::of(&run(files)?))?)
}

fn show_examples() -> Result<()> {
    let mut judgements = Vec::new();
    for name in EXAMPLES {
        env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name))?;
        let settings = fs::read_to_string("settings.yaml")?;
        writeln!(
            io::stdout(),
            "== examples/{name}: {}",
            settings.lines().next().unwrap_or_default().trim_start_matches("# ")
        )?;
        let existing = |name| Some(PathBuf::from(name)).filter(|path| path.exists());
        let files = Files {
            settings: existing("settings.yaml"),
            manifests: existing("manifests.yaml"),
            old: existing("stored.yaml"),
        };
        judgements.extend(run(&files)?);
        writeln!(io::stdout())?;
    }
    Ok(writeln!(
        io::stdout(),
        "{}\nTry your own: make demo SETTINGS=file MANIFESTS=file",
        Summary::of(&judgements)
    )?)
}

fn run(files: &Files) -> Result<Vec<Judgement>> {
    let settings = files
        .settings
        .as_deref()
        .map_or_else(|| Ok(Source::new("", "")), Source::read)
        .map_err(Errors::from)?;
    let settings = SettingsFile::new(&settings)?;
    // The module would refuse the same settings, but could not give the lines.
    settings.settings()?;
    let settings: Value = serde_json::from_str(settings.json())?;
    let stored = Stored::read(&Source::read_all(files.old.as_slice(), &[])?, NAMESPACE)?;
    let except: Vec<_> = [&files.settings, &files.old].into_iter().flatten().map(PathBuf::as_path).collect();
    let sources = Source::read_all(files.manifests.as_slice(), &except)?;
    let objects = Errors::gather(sources.iter().map(|source| manifests(source, NAMESPACE, Ok)))?;

    let printer = Printer { brief: true, ..Printer::for_stream(&io::stdout()) };
    let judge = |manifest: &Manifest| {
        let old: Option<Value> = stored.of(manifest).map(serde_json::from_str).transpose()?;
        let mut request = request(&manifest.object, old.as_ref());
        request
            .as_object_mut()
            .context("a request is an object")?
            .insert("namespace".into(), manifest.namespace.clone().into());
        let operation = if old.is_some() { Operation::Update } else { Operation::Create };
        let judgement = read_reply(manifest, operation, Policy::built()?.validate(&settings, &request)?);
        printer.print(&mut io::stdout(), &judgement)?;
        Ok(judgement)
    };
    objects.iter().flatten().map(judge).collect()
}

fn read_reply(manifest: &Manifest, operation: Operation, reply: Reply) -> Judgement {
    let changes =
        reply.mutated_object.as_ref().map(|after| changes(&manifest.object, after)).unwrap_or_default();
    let repairs: Vec<_> = reply.audit_annotations.values().flat_map(|repairs| repairs.lines()).collect();
    let finding = |outcome, line: &str| {
        let names = |change: &&Change| {
            let noun = change.field.trim_end_matches('s');
            let mention = line.split_once(&format!(" {noun} {}", change.key));
            mention.is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with([' ', ':', ',', ';']))
        };
        let (field, key) =
            changes.iter().find(names).map(|it| (it.field, it.key.clone())).unwrap_or_default();
        Finding { outcome, rule: None, check: None, field, key, message: line.to_owned() }
    };
    // Several denials come as a count and then a list.
    let denial = reply.message.unwrap_or_default();
    let denials =
        denial.lines().skip(usize::from(denial.contains('\n'))).map(|line| line.trim_start_matches("- "));
    let warnings = reply.warnings.iter().filter(|line| !repairs.contains(&line.as_str()));
    let findings = (repairs.iter().map(|line| finding(Outcome::Repaired, line)))
        .chain(denials.map(|line| finding(Outcome::Denied, line)))
        .chain(warnings.map(|line| finding(Outcome::Warned, line)));

    let mut judgement = Judgement::passing(manifest, operation);
    judgement.findings = findings.collect();
    (judgement.admitted, judgement.changes) = (reply.accepted, changes);
    judgement
}

fn changes(before: &Value, after: &Value) -> Vec<Change> {
    let of_field = |field: &'static str| {
        let maps = [before, after].map(|object| object.get("metadata")?.get(field)?.as_object());
        let keys: BTreeSet<_> = maps.iter().flatten().flat_map(|map| map.keys()).collect();
        keys.into_iter().map(move |key| {
            let [before, after] =
                maps.map(|map| Some(map?.get(key)?.as_str().unwrap_or_default().to_owned()));
            Change { field, key: key.clone(), before, after }
        })
    };
    ["annotations", "labels"]
        .into_iter()
        .flat_map(of_field)
        .filter(|change| change.before != change.after)
        .collect()
}
