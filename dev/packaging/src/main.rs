//! The program behind `make annotated-policy.wasm` and `make configure`. Run it in the repository's root.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use packaging::{Metadata, Release, annotate, generated_files};

#[derive(Parser)]
enum Command {
    /// Copy a module, adding metadata.yml to it
    Annotate { module: PathBuf, output: PathBuf },
    /// Put the version and addresses into metadata.yml, and rewrite the files that follow from it
    Configure {
        #[arg(long)]
        registry: Option<String>,
        #[arg(long)]
        repository: Option<String>,
    },
}

fn main() -> Result<()> {
    let command = Command::parse();
    let metadata = read("metadata.yml")?;
    match command {
        Command::Annotate { module, output } => {
            let bytes = fs::read(&module).with_context(|| format!("cannot read {}", module.display()))?;
            write(output, annotate(&bytes, &Metadata::parse(&metadata)?)?)
        }
        Command::Configure { registry, repository } => {
            let (registry, repository) = (registry.as_deref(), repository.as_deref());
            let metadata = Release { version: env!("CARGO_PKG_VERSION"), registry, repository }
                .written_into(&metadata)?;
            let files = generated_files(&Metadata::parse(&metadata)?, &read("questions-ui.yml")?)?;
            write("metadata.yml", metadata)?;
            files.into_iter().try_for_each(|(path, text)| write(path, text))
        }
    }
}

fn read(path: &str) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {path}"))
}

fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(&path, content).with_context(|| format!("cannot write {}", path.as_ref().display()))
}
