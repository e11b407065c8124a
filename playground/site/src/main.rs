//! The program behind `make playground`. Run it in the repository's root.

use std::fs;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use serde_json::{Map, Value, json};
use tower_http::services::ServeDir;

const DIST: &str = "playground/dist";

#[derive(Parser)]
enum Command {
    /// Write the static site to playground/dist
    Build { module: PathBuf },
    /// Serve it on 127.0.0.1; port 0 takes any free one
    Serve { port: u16 },
}

#[tokio::main]
async fn main() -> Result<()> {
    match Command::parse() {
        Command::Build { module } => build(&module),
        Command::Serve { port } => {
            let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
            let listener = listener
                .with_context(|| format!("cannot listen on port {port}; choose another with PORT="))?;
            println!("The playground is at http://{}/", listener.local_addr()?);
            Ok(axum::serve(listener, axum::Router::new().fallback_service(ServeDir::new(DIST))).await?)
        }
    }
}

fn build(module: &Path) -> Result<()> {
    let dist = Path::new(DIST);
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .omit_default_module_path(false)
        .remove_name_section(true)
        .typescript(true)
        .generate(dist)?;
    for file in fs::read_dir("playground/web")? {
        let file = file?;
        fs::copy(file.path(), dist.join(file.file_name()))?;
    }
    Ok(fs::write(dist.join("examples.json"), examples()?.to_string())?)
}

fn examples() -> Result<Value> {
    let mut examples = Map::new();
    for folder in fs::read_dir("examples")? {
        let folder = folder?;
        if !folder.path().is_dir() {
            continue;
        }
        let text = |name: &str| fs::read_to_string(folder.path().join(name));
        let stored = folder.path().join("stored.yaml").exists().then(|| text("stored.yaml")).transpose()?;
        let texts = json!({"settings": text("settings.yaml")?, "manifests": text("manifests.yaml")?, "stored": stored.unwrap_or_default()});
        examples.insert(folder.file_name().display().to_string(), texts);
    }
    examples.sort_keys();
    Ok(examples.into())
}
