//! The command, whose path is the argument, on many Services.

use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

fn main() -> Result<()> {
    let program = env::args_os().nth(1).context("name the command")?;
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("settings.json"), benches::settings()?.to_string())?;
    let (_, request) = benches::requests()?.pop().context("no request")?;
    let mut service = request.get("object").context("no object")?.clone();
    // kubectl and charts leave this out.
    service
        .get_mut("metadata")
        .and_then(|it| it.as_object_mut())
        .context("no metadata")?
        .remove("managedFields");
    let service = serde_saphyr::to_string(&service)?;

    println!("| Input | Services | Command | Median of 3 | Peak memory |\n|---|--:|---|--:|--:|");
    for (form, count) in
        [("documents", 1_000), ("documents", 10_000), ("one List", 1_000), ("one List", 10_000)]
    {
        let named = (0..count).map(|number| service.replace("orders-int", &format!("orders-{number}")));
        let text: String = match form {
            "documents" => named.map(|service| format!("---\n{service}")).collect(),
            _ => ["apiVersion: v1\nkind: List\nitems:\n".to_owned()]
                .into_iter()
                .chain(named.map(as_item))
                .collect(),
        };
        fs::write(folder.path().join("services.yaml"), text)?;
        for verb in ["check", "fix"] {
            let run = || {
                let (mut command, start) = (Command::new(&program), Instant::now());
                command.current_dir(&folder).args([verb, "--settings", "settings.json", "services.yaml"]);
                let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
                ensure!(ended.status.success(), "{verb} ended with {}", ended.status);
                Ok((start.elapsed(), ended.rusage.maxrss >> 20))
            };
            let mut runs = [run()?, run()?, run()?];
            runs.sort_unstable();
            let [_, (time, memory), _] = runs;
            println!("| {form} | {count} | {verb} | {:.2} s | {memory} MiB |", time.as_secs_f64());
        }
    }
    Ok(())
}

fn as_item(service: String) -> String {
    format!("- {}\n", service.trim_end().replace('\n', "\n  "))
}
