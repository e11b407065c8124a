//! Turns `providers/*.toml` into static tables, so that a request parses none of it.

mod exposure;
#[path = "../src/fingerprint.rs"]
mod fingerprint;
mod layout;
mod more;
mod rows;
mod schema;
mod tables;
#[path = "../src/terms.rs"]
mod terms;
mod test;

use std::{env, fs, path::Path};

use anyhow::{Context, Result};

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=providers");
    println!("cargo::rerun-if-changed=first-release.toml");
    let mut providers = Vec::new();
    for file in fs::read_dir("providers")? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            providers.push(read(&path).with_context(|| path.display().to_string())?);
        }
    }
    providers.sort_by(|a, b| a.name.cmp(&b.name));
    schema::check(&providers)?;
    let first_release = schema::first_release(&fs::read_to_string("first-release.toml")?, &providers)?;
    let (exposures, exposure_keys) = exposure::render(&providers)?;
    let tables =
        tables::render(&providers, &first_release, &exposure_keys, &more::Fields::render(&providers)?)
            + &exposures;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("tables.rs"), tables)?)
}

fn read(path: &Path) -> Result<schema::Provider> {
    let name = path.file_stem().context("no file name")?.to_string_lossy().into_owned();
    Ok(schema::Provider { name, ..toml::from_str(&fs::read_to_string(path)?)? }.with_older_spellings())
}
