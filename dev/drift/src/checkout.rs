//! Works out the strings that a checkout's code can hold.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::syntax::{Expression, Occurrence, Reader};

const NOT_THE_PRODUCT: [&str; 8] =
    ["vendor", "third_party", "target", "testdata", "e2e", "hack", "docs", "examples"];
/// How many names may lead to one another. It also ends cycles, such as `a = a + b`.
const DEPTH: usize = 6;

/// A string in the code, with `*` for what is known only at run time.
pub struct Text {
    pub value: String,
    pub file: PathBuf,
    pub line: usize,
    /// The name that it is assigned to.
    pub name: Option<String>,
}

fn is_code(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "go" || extension == "rs")
}

pub fn texts(root: &Path) -> Result<Vec<Text>> {
    let reader = Reader::new()?;
    let mut files = Vec::new();
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_of_the_product) {
        let entry = entry?;
        if entry.file_type().is_file() && is_code(entry.path()) {
            let bytes = fs::read(entry.path()).with_context(|| entry.path().display().to_string())?;
            let code = String::from_utf8_lossy(&bytes);
            let before_tests = code.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
            files.push((entry.into_path(), reader.read(before_tests)));
        }
    }
    ensure!(!files.is_empty(), "{} holds no Go or Rust", root.display());

    let names = Names::of(&files);
    let mut texts = Vec::new();
    for (file, occurrences) in &files {
        texts.extend(occurrences.iter().map(|Occurrence { expression, line, name }| Text {
            value: names.value(expression, file, DEPTH),
            file: file.clone(),
            line: *line,
            name: name.clone(),
        }));
    }
    texts.retain(|text| !text.value.trim_matches('*').is_empty());
    Ok(texts)
}

fn is_of_the_product(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_test = ["_test.go", "test", "tests"].iter().any(|end| name.ends_with(end));
    entry.depth() == 0 || !(is_test || name.starts_with('.') || NOT_THE_PRODUCT.contains(&&*name))
}

/// Every assignment, by name.
struct Names<'a>(HashMap<&'a str, Vec<(&'a Path, &'a Expression)>>);

impl<'a> Names<'a> {
    fn of(files: &'a [(PathBuf, Vec<Occurrence>)]) -> Self {
        let mut names = Self(HashMap::new());
        for (file, occurrences) in files {
            for Occurrence { expression, name, .. } in occurrences {
                if let Some(name) = name {
                    names.0.entry(name).or_default().push((file, expression));
                }
            }
        }
        names
    }

    /// The first assignment in the package or, since an import can rename one, the only one anywhere.
    fn find(&self, package: Option<&str>, name: &str, from: &Path) -> Option<(&'a Path, &'a Expression)> {
        let all = self.0.get(name)?;
        let is_in_package = |file: &Path| match package {
            Some(package) => file.parent().is_some_and(|directory| directory.ends_with(package)),
            None => file.parent() == from.parent(),
        };
        let renamed = all.first().filter(|_| package.is_some() && all.len() == 1);
        let here = all.iter().find(|(file, _)| package.is_none() && *file == from);
        here.or_else(|| all.iter().find(|(file, _)| is_in_package(file))).or(renamed).copied()
    }

    fn value(&self, expression: &Expression, file: &Path, depth: usize) -> String {
        let unknown = || "*".to_owned();
        match expression {
            Expression::Literal(text) => text.clone(),
            Expression::Name { package, name } => self
                .find(package.as_deref(), name, file)
                .filter(|_| depth > 0)
                .map_or_else(unknown, |(file, assigned)| self.value(assigned, file, depth - 1)),
            Expression::Sum(terms) => terms.iter().map(|term| self.value(term, file, depth)).collect(),
            Expression::Format(format, arguments) => {
                let mut arguments = arguments.iter().map(|argument| self.value(argument, file, depth));
                let mut parts = format.split('%');
                let mut value = parts.next().unwrap_or_default().to_owned();
                for verb_and_text in parts {
                    value += &arguments.next().unwrap_or_else(unknown);
                    value.extend(verb_and_text.chars().skip(1));
                }
                value
            }
        }
    }
}
