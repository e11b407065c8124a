//! The top-level modules of `src/` form no cycle: each uses only those listed before it.

use std::fs;
use std::path::Path;

const LAYERS: [&str; 21] = [
    "budget",
    "date",
    "fallible",
    "escape",
    "keys",
    "settings",
    "limits",
    "object",
    "context",
    "roles",
    "exposure",
    "finding",
    "state",
    "rules",
    "checks",
    "inspect",
    "safeguards",
    "verdict",
    "message",
    "engine",
    "kubewarden",
];

fn code(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn a_module_uses_only_those_below_it() {
    let import = regex_lite::Regex::new(r"\bcrate::(\w+|\{[^}]*\})").unwrap();
    for path in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(|it| it.unwrap().path())
    {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name == "lib" {
            continue;
        }
        let above = &LAYERS[LAYERS.iter().position(|layer| *layer == name).expect(name) + 1..];
        for found in import.captures_iter(&code(&path)) {
            let mut used = found[1].split(|c: char| !c.is_alphanumeric() && c != '_');
            assert_eq!(used.find(|word| above.contains(word)), None, "{name}");
        }
    }
}
