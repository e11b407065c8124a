//! The command, whose path is the first argument, on many Services. A second argument, `cluster`, leaves out
//! `check` and `fix`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::net::Ipv4Addr;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fmt};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;
use wait4::Wait4;

const SCHEME: &str = "/metadata/annotations/service.beta.kubernetes.io~1aws-load-balancer-scheme";
const SERVICES_IN_A_NAMESPACE: u32 = 20;
/// One Service in so many is public.
const PUBLIC_SHARE: u32 = 40;

struct Bench {
    program: OsString,
    folder: TempDir,
}

/// A List is laid out as kubectl prints it.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Documents,
    List,
    JsonList,
}

fn main() -> Result<()> {
    let program = env::args_os().nth(1).context("name the command")?;
    let bench = Bench { program, folder: tempfile::tempdir()? };
    if env::args().all(|argument| argument != "cluster") {
        bench.check_and_fix()?;
    }
    bench.init_and_report()
}

impl Bench {
    fn check_and_fix(&self) -> Result<()> {
        fs::write(self.folder.path().join("settings"), benches::settings()?.to_string())?;
        println!("| Input | Services | Command | Median of 3 | Peak memory |\n|---|--:|---|--:|--:|");
        for (form, count) in
            [(Form::Documents, 1_000), (Form::Documents, 10_000), (Form::List, 1_000), (Form::List, 10_000)]
        {
            let service = form.item(&object_of("repair")?)?;
            self.write(
                form,
                (0..count).map(|number| service.replace("orders-int", &format!("orders-{number}"))),
            )?;
            for verb in ["check", "fix"] {
                println!(
                    "| {form} | {count} | {verb} | {} |",
                    self.measure(&[verb, "--settings", "settings"], "output", 3)?
                );
            }
        }
        println!();
        Ok(())
    }

    fn init_and_report(&self) -> Result<()> {
        println!("| Input | Services | Command | One run | Peak memory |\n|---|--:|---|--:|--:|");
        for (form, count) in [(Form::List, 10_000), (Form::List, 100_000), (Form::JsonList, 100_000)] {
            self.write(form, cluster(form, count)?)?;
            if form == Form::List {
                println!("| {form} | {count} | init | {} |", self.measure(&["init"], "settings", 1)?);
            }
            println!(
                "| {form} | {count} | report | {} |",
                self.measure(&["report", "--settings", "settings"], "output", 1)?
            );
        }
        Ok(())
    }

    fn write(&self, form: Form, items: impl Iterator<Item = String>) -> Result<()> {
        let (head, between, tail) = match form {
            Form::Documents => ("", "", ""),
            Form::List => ("apiVersion: v1\nitems:\n", "", "kind: List\n"),
            Form::JsonList => (
                "{\n    \"apiVersion\": \"v1\",\n    \"items\": [",
                ",",
                "\n    ],\n    \"kind\": \"List\"\n}\n",
            ),
        };
        let mut file = BufWriter::new(File::create(self.folder.path().join("objects"))?);
        for (index, item) in items.enumerate() {
            write!(file, "{}{item}", if index == 0 { head } else { between })?;
        }
        file.write_all(tail.as_bytes())?;
        Ok(file.flush()?)
    }

    /// The time and the memory of the median run, as two cells.
    fn measure(&self, arguments: &[&str], output: &str, runs: usize) -> Result<String> {
        let run = |_| {
            let (mut command, start) = (Command::new(&self.program), Instant::now());
            command.current_dir(&self.folder).args(arguments).arg("objects");
            let output = File::create(self.folder.path().join(output))?;
            let ended = command.stdout(output).stderr(Stdio::null()).spawn()?.wait4()?;
            ensure!(ended.status.success(), "{arguments:?} ended with {}", ended.status);
            Ok((start.elapsed(), ended.rusage.maxrss >> 20))
        };
        let mut all = (0..runs).map(run).collect::<Result<Vec<_>>>()?;
        all.sort_unstable();
        let (time, memory) = all.get(runs / 2).context("no run")?;
        Ok(format!("{:.2} s | {memory} MiB", time.as_secs_f64()))
    }
}

fn object_of(request: &str) -> Result<Value> {
    let (_, request) =
        benches::requests()?.into_iter().find(|(name, _)| *name == request).context("no request")?;
    let mut object = request.get("object").context("no object")?.clone();
    // kubectl and charts leave this out.
    object.get_mut("metadata").and_then(Value::as_object_mut).context("no metadata")?.remove("managedFields");
    Ok(object)
}

/// Namespaces and their Services, all of which are load balancers.
fn cluster(form: Form, count: u32) -> Result<impl Iterator<Item = String>> {
    let mut service = object_of("create")?;
    for (pointer, value) in [
        ("/metadata/name", json!("orders-NUMBER")),
        ("/metadata/namespace", json!("team-TEAM")),
        (SCHEME, json!("SCHEME")),
        ("/status", json!({"loadBalancer": {"ingress": [{"ip": "ADDRESS"}]}})),
    ] {
        *service.pointer_mut(pointer).context(pointer)? = value;
    }
    let namespace = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "team-TEAM"}});
    let (namespace, service) = (form.item(&namespace)?, form.item(&service)?);
    let namespaces =
        (0..count / SERVICES_IN_A_NAMESPACE).map(move |team| namespace.replace("TEAM", &team.to_string()));
    Ok(namespaces.chain((0..count).map(move |number| {
        let (scheme, first_address) = match number % PUBLIC_SHARE {
            0 => ("internet-facing", Ipv4Addr::new(198, 18, 0, 0)),
            _ => ("internal", Ipv4Addr::new(10, 0, 0, 0)),
        };
        service
            .replace("NUMBER", &number.to_string())
            .replace("TEAM", &(number / SERVICES_IN_A_NAMESPACE).to_string())
            .replace("SCHEME", scheme)
            .replace("ADDRESS", &Ipv4Addr::from_bits(first_address.to_bits() + number).to_string())
    })))
}

impl Form {
    fn item(self, object: &Value) -> Result<String> {
        Ok(match self {
            Self::Documents => format!("---\n{}", serde_saphyr::to_string(object)?),
            Self::List => {
                format!("- {}\n", serde_saphyr::to_string(object)?.trim_end().replace('\n', "\n  "))
            }
            Self::JsonList => format!("\n{object:#}").replace("  ", "    ").replace('\n', "\n        "),
        })
    }
}

impl fmt::Display for Form {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Documents => "documents",
            Self::List => "one List",
            Self::JsonList => "one List in JSON",
        })
    }
}
