//! The manual's YAML is valid, and its reference leaves no setting out.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{policy, yaml};

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn schema() -> Value {
    serde_json::from_str(&fs::read_to_string(path("settings.schema.json")).unwrap()).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(path("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|page| page.extension().unwrap() == "md")
        .chain([path("README.md"), path("CONTRIBUTING.md")])
        .collect()
}

#[test]
fn every_block_of_settings_is_valid() {
    let (schema, mut checked) = (schema(), 0);
    for page in pages() {
        for block in fs::read_to_string(&page).unwrap().split("```yaml\n").skip(1) {
            let block = block.split_once("```").unwrap().0;
            // A `network` by itself is to be added to the README's settings.
            let providers = if block.starts_with("network:") { "providers: [aws-lbc]\n" } else { "" };
            let block = yaml(&format!("{providers}{block}"));
            let has_a_setting = block
                .as_object()
                .into_iter()
                .flat_map(|it| it.keys())
                .any(|key| schema["properties"].get(key).is_some());
            if has_a_setting || page.ends_with("settings.md") {
                assert_eq!(
                    policy().validate_settings(&block).unwrap().message,
                    None,
                    "{}: {block}",
                    page.display()
                );
                checked += 1;
            }
        }
    }
    assert!(checked >= 5, "only {checked} blocks");
}

#[test]
fn the_reference_names_every_setting() {
    fn names(schema: &Value) -> Vec<String> {
        let own = schema["properties"].as_object().into_iter().flat_map(|fields| fields.keys().cloned());
        own.chain(schema.as_object().into_iter().flat_map(|members| members.values().flat_map(names)))
            .collect()
    }
    let reference = fs::read_to_string(path("docs/settings.md")).unwrap();
    let missing: Vec<_> =
        names(&schema()).into_iter().filter(|name| !reference.contains(&format!("`{name}`"))).collect();
    assert_eq!(missing, [""; 0]);
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let outside_code = page.split("```").step_by(2).flat_map(str::lines);
    let headings = outside_code.filter(|line| line.starts_with('#'));
    let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
    let words = |heading: &str| heading.chars().filter(is_kept).collect::<String>();
    headings.map(|heading| words(heading).trim().to_lowercase().replace(' ', "-")).collect()
}

#[test]
fn links_lead_to_a_file_and_a_heading_that_exist() {
    let elsewhere =
        ["SECURITY.md", "catalog/README.md", "dev/clouds/README.md", "tests/acceptance/README.md"];
    let mut broken = Vec::new();
    for page in pages().into_iter().chain(elsewhere.map(path)) {
        for link in fs::read_to_string(&page).unwrap().split("](").skip(1) {
            let link = link.split(')').next().unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchors(&fs::read_to_string(&target).unwrap()).iter().any(|it| it == anchor);
            if !(link.contains("://") || target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}
