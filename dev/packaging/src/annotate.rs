//! What `kwctl annotate` does, without kwctl.

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;
use wasm_encoder::{CustomSection, Section};
use wasmparser::{Parser, Payload};

use crate::Metadata;

/// The custom section without which policy-server refuses a module.
pub const SECTION: &str = "io.kubewarden.metadata";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Embedded<'a> {
    protocol_version: &'static str,
    #[serde(flatten)]
    metadata: &'a Metadata,
}

/// The module followed by its metadata. The same input gives the same bytes.
pub fn annotate(module: &[u8], metadata: &Metadata) -> Result<Vec<u8>> {
    // Readers take the first section, so a second one would be ignored.
    ensure!(embedded_metadata(module)?.is_none(), "the module is already annotated");
    let data = serde_json::to_vec(&Embedded { protocol_version: "v1", metadata })?;
    let mut annotated = module.to_vec();
    CustomSection { name: SECTION.into(), data: data.into() }.append_to(&mut annotated);
    Ok(annotated)
}

/// The metadata that Kubewarden would find in a module.
pub fn embedded_metadata(module: &[u8]) -> Result<Option<Value>> {
    for payload in Parser::new(0).parse_all(module) {
        if let Payload::CustomSection(section) = payload.context("not a WebAssembly module")?
            && section.name() == SECTION
        {
            return Ok(Some(serde_json::from_slice(section.data())?));
        }
    }
    Ok(None)
}
