//! Runs the manual's worked examples on the module, and holds each page to what kubectl would print.
//!
//! A `yaml` block counts by its first line. `# settings.yaml` deploys those settings, `# Stored ...` puts an object
//! in the cluster unjudged, and `# NAME.yaml` is a file for `-f`. In a `console` block, each line that starts
//! with `$` is run, and `make generate` writes the other lines. Each heading starts with an empty cluster.

mod kubectl;

use std::fs;
use std::path::Path;

use crate::support::yaml;
use kubectl::Kubectl;

/// The page with the output that its commands have now.
fn with_output(page: &str) -> String {
    let (mut kubectl, mut parts) = (Kubectl::default(), Vec::new());
    for (index, part) in page.split("```").enumerate() {
        match part.split_once('\n').filter(|_| index % 2 == 1) {
            Some(("console", block)) => {
                let commands = block.lines().filter_map(|line| line.strip_prefix("$ "));
                let session: String = commands.map(|it| format!("$ {it}\n{}", kubectl.run(it))).collect();
                parts.push(format!("console\n{session}"));
                continue;
            }
            Some(("yaml", block)) => match block.lines().next().unwrap().strip_prefix("# ") {
                Some("settings.yaml") => kubectl.deploy(yaml(block)),
                Some(file) if file.ends_with(".yaml") => kubectl.save(file, yaml(block)),
                Some(comment) if comment.starts_with("Stored") => kubectl.store(yaml(block)),
                _ => {}
            },
            None if part.contains("\n#") => kubectl.empty_the_cluster(),
            _ => {}
        }
        parts.push(part.to_owned());
    }
    parts.join("```")
}

#[test]
fn each_page_shows_what_its_commands_print() {
    for name in ["updates", "exposure", "entrances", "tenants", "kyverno-and-gatekeeper", "day-two"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/{name}.md"));
        let page = fs::read_to_string(&path).unwrap();
        assert!(page.contains("```console\n$ kubectl"), "{name} has no example");
        expect_test::expect_file![path].assert_eq(&with_output(&page));
    }
}
