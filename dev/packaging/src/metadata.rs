//! Reading and updating `metadata.yml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The content of `metadata.yml`. Kubewarden ignores a misspelt key; this type does not.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Metadata {
    /// The requests that the policy is meant for.
    pub rules: Value,
    /// Whether the policy may change objects.
    pub mutating: bool,
    background_audit: bool,
    execution_mode: String,
    /// The kinds that the policy may want to read.
    pub context_aware_resources: Value,
    host_capabilities: Vec<String>,
    annotations: BTreeMap<String, String>,
}

impl Metadata {
    /// Reads the text of `metadata.yml`.
    pub fn parse(text: &str) -> Result<Self> {
        serde_saphyr::from_str(text).context("metadata.yml is not valid")
    }

    /// The value of an annotation that has to be there.
    pub fn annotation(&self, key: &str) -> Result<&str> {
        self.annotations.get(key).map(String::as_str).with_context(|| format!("metadata.yml lacks {key}"))
    }

    /// The value of `io.kubewarden.policy.<name>`.
    pub fn policy(&self, name: &str) -> Result<&str> {
        self.annotation(&format!("io.kubewarden.policy.{name}"))
    }

    /// The address and tag of this version in its registry.
    pub fn image(&self) -> Result<String> {
        Ok(format!("{}:v{}", self.policy("ociUrl")?, self.policy("version")?))
    }
}

/// What changes in `metadata.yml` from one release or publisher to the next.
#[derive(Debug)]
pub struct Release<'a> {
    /// The version in Cargo.toml.
    pub version: &'a str,
    /// A new registry, such as `registry.example.com/policies`.
    pub registry: Option<&'a str>,
    /// A new address of the source.
    pub repository: Option<&'a str>,
}

impl Release<'_> {
    /// The text of `metadata.yml` with these values, its comments and order kept.
    pub fn written_into(&self, text: &str) -> Result<String> {
        let mut text = with_value(text, "version", self.version)?;
        if let Some(registry) = self.registry {
            ensure!(
                is_registry(registry),
                "REGISTRY is {registry:?}; give a host and a path in lower case, without a scheme or a tag, \
                 as in registry.example.com/policies"
            );
            let image =
                format!("{}/{}", registry.trim_end_matches('/'), Metadata::parse(&text)?.policy("title")?);
            text = with_value(&text, "ociUrl", &image)?;
        }
        if let Some(repository) = self.repository {
            ensure!(
                repository.starts_with("https://"),
                "REPOSITORY is {repository:?}; give an https:// address"
            );
            text = with_value(&text, "source", repository)?;
        }
        Ok(text)
    }
}

fn is_registry(address: &str) -> bool {
    let made_of = |text: &str, marks: &str| {
        text.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || marks.contains(c))
    };
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    !host.is_empty() && made_of(host, ".-:") && made_of(path, "._-/") && !address.contains("//")
}

fn with_value(text: &str, name: &str, value: &str) -> Result<String> {
    let key = format!("io.kubewarden.policy.{name}:");
    let line = text.lines().map(str::trim).find(|line| line.starts_with(&key));
    let updated = text.replacen(
        line.with_context(|| format!("metadata.yml lacks {key}"))?,
        &format!("{key} {value}"),
        1,
    );
    let survives = Metadata::parse(&updated).is_ok_and(|metadata| metadata.policy(name).ok() == Some(value));
    ensure!(survives, "{value:?} cannot be the policy's {name}");
    Ok(updated)
}
