//! The committed files that repeat what `metadata.yml` says.

use anyhow::Result;
use serde_json::{Value, json};

use crate::Metadata;

const HEADER: &str = "# Written by `make configure` from metadata.yml. Do not edit.\n";

/// Each generated file's path and text, given the metadata and the text of `questions-ui.yml`.
pub fn generated_files(metadata: &Metadata, questions: &str) -> Result<Vec<(&'static str, String)>> {
    [
        ("artifacthub-pkg.yml", artifact_hub_package(metadata, questions)?),
        ("deploy/module.yaml", module_patch(metadata)?),
    ]
    .into_iter()
    .map(|(path, mut content)| {
        content.sort_all_objects();
        Ok((path, format!("{HEADER}{}", serde_saphyr::to_string(&content)?)))
    })
    .collect()
}

/// Unlike `kwctl scaffold artifacthub`, this is repeatable and does not name Kubewarden as the provider.
fn artifact_hub_package(metadata: &Metadata, questions: &str) -> Result<Value> {
    let keywords: Vec<_> =
        metadata.annotation("io.artifacthub.keywords")?.split(',').map(str::trim).collect();
    Ok(json!({
        "name": metadata.policy("title")?,
        "version": metadata.policy("version")?,
        "displayName": metadata.annotation("io.artifacthub.displayName")?,
        "createdAt": metadata.annotation("org.opencontainers.image.created")?,
        "description": metadata.policy("description")?,
        "license": metadata.policy("license")?,
        "homeURL": metadata.policy("source")?,
        "containersImages": [{"name": "policy", "image": metadata.image()?}],
        "keywords": keywords,
        "links": [{"name": "source", "url": metadata.policy("source")?}],
        "annotations": {
            "kubewarden/contextAwareResources": serde_saphyr::to_string(&metadata.context_aware_resources)?,
            "kubewarden/mutation": metadata.mutating.to_string(),
            "kubewarden/resources": metadata.annotation("io.artifacthub.resources")?,
            "kubewarden/rules": serde_saphyr::to_string(&metadata.rules)?,
            "kubewarden/questions-ui": questions,
        },
    }))
}

fn module_patch(metadata: &Metadata) -> Result<Value> {
    Ok(json!([{"op": "add", "path": "/spec/module", "value": format!("registry://{}", metadata.image()?)}]))
}
