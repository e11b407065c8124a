//! Data flows one way: no two files of the engine import each other, however indirectly.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A file's module path, such as `rules::set`.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

fn sources(folder: &Path, module: &[String], found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let inner = if name == "mod" || name == "lib" { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            sources(&path, &inner, found);
        } else if !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            found.insert(inner, code.filter(|line| !line.trim_start().starts_with("//")).collect());
        }
    }
}

/// Every `a::b::c` in the code, with `a::{b, c}` as `a::b` and `a::c`.
fn paths(code: &str) -> Vec<Vec<&str>> {
    // A macro's `$crate` paths belong to the files that use it.
    let is_in_path = |c: char| c.is_alphanumeric() || "_:$".contains(c);
    let starts = ["crate::", "super::"].into_iter().flat_map(|root| code.match_indices(root));
    let starts = starts.map(|(at, _)| code.split_at(at)).filter(|(before, _)| !before.ends_with(is_in_path));
    let expand = |(_, rest)| {
        let (path, after) = str::split_at(rest, str::find(rest, |c| !is_in_path(c)).unwrap());
        let group = after.strip_prefix('{').map_or("", |group| group.split('}').next().unwrap());
        group.split(',').map(move |item| {
            path.split("::").chain(item.trim().split("::")).filter(|it| !it.is_empty()).collect()
        })
    };
    starts.flat_map(expand).collect()
}

/// A path leads to the innermost file that it names, and a file imports the modules that it declares.
fn imports(sources: &BTreeMap<Module, String>) -> Imports {
    let of = |(module, code): (&Module, &String)| {
        let file = |path: Vec<&str>| {
            let mut target = module.clone();
            for step in path {
                match step {
                    "crate" => target.clear(),
                    "super" => drop(target.pop()),
                    name => target.push(name.to_owned()),
                }
            }
            while !sources.contains_key(&target) {
                target.pop();
            }
            target
        };
        let children = sources.keys().filter(|other| other.starts_with(module)).cloned();
        let all = paths(code).into_iter().map(file).chain(children);
        (module.clone(), all.filter(|other| other != module).collect())
    };
    sources.iter().map(of).collect()
}

/// The files that are left once all that import nothing, or that nothing imports, are taken away.
fn circles(mut imports: Imports) -> Vec<String> {
    loop {
        let before = imports.clone();
        imports.retain(|module, of| {
            of.iter().any(|it| before.contains_key(it)) && before.values().any(|it| it.contains(module))
        });
        if imports.len() == before.len() {
            return imports.keys().map(|module| module.join("::")).collect();
        }
    }
}

fn engine() -> BTreeMap<Module, String> {
    let mut found = BTreeMap::new();
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut found);
    found
}

#[test]
fn no_files_import_each_other() {
    assert_eq!(circles(imports(&engine())), [""; 0]);
}

#[test]
fn a_circle_would_be_seen() {
    let mut sources = engine();
    sources.get_mut(&vec!["text".to_owned()]).unwrap().push_str("use crate::{json::parse, shown};");
    assert!(circles(imports(&sources)).contains(&"json".to_owned()));
}

#[test]
fn the_settings_know_nothing_of_objects() {
    let shared = ["settings", "keys", "budget", "fallible", "shown", "text"];
    for (module, imported) in
        imports(&engine()).iter().filter(|(it, _)| it.starts_with(&["settings".to_owned()]))
    {
        assert!(imported.iter().all(|it| shared.contains(&&*it[0])), "{module:?} imports {imported:?}");
    }
}
