//! The program behind `make playground`. Run it in the repository's root.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use tower_http::services::ServeDir;

const GENERATED: &str = "playground/generated";
const DIST: &str = "playground/dist";

#[derive(Parser)]
enum Command {
    /// Write the engine and its JavaScript bindings to playground/generated
    Bind { module: PathBuf },
    /// Serve playground/dist on 127.0.0.1; port 0 takes any free one
    Serve { port: u16 },
}

#[tokio::main]
async fn main() -> Result<()> {
    match Command::parse() {
        Command::Bind { module } => bind(&module),
        Command::Serve { port } => {
            let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
            let listener = listener
                .with_context(|| format!("cannot listen on port {port}; choose another with PORT="))?;
            println!("The playground is at http://{}/", listener.local_addr()?);
            Ok(axum::serve(listener, axum::Router::new().fallback_service(ServeDir::new(DIST))).await?)
        }
    }
}

fn bind(module: &Path) -> Result<()> {
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .typescript(true)
        .generate(GENERATED)
}
