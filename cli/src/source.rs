//! Files, and errors at a line of one.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

/// The text of a file.
#[derive(Debug)]
pub struct Source {
    pub(crate) name: String,
    /// Without any byte order mark.
    pub(crate) text: String,
    pub(crate) has_utf8_mark: bool,
    line_starts: Vec<usize>,
}

/// Something wrong with the input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    /// The file's name.
    pub file: String,
    /// Counted from 1.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
}

/// Everything wrong with the input, one error to a line.
#[derive(Debug, Default)]
pub struct Errors(pub Vec<Error>);

impl Source {
    /// A source that is already text.
    pub fn new(name: &str, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let after_breaks = text.match_indices(['\r', '\n']).map(|(at, _)| at + 1);
        let is_inside_crlf = |at: &usize| text.get(at - 1..=*at) == Some("\r\n");
        let line_starts = [0].into_iter().chain(after_breaks.filter(|at| !is_inside_crlf(at))).collect();
        Self { name: name.to_owned(), text: text.to_owned(), has_utf8_mark: false, line_starts }
    }

    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let (name, bytes) = if path == "-" {
            let mut bytes = Vec::new();
            ("<stdin>".to_owned(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        } else {
            (path.display().to_string(), std::fs::read(path))
        };
        let bytes = bytes.map_err(|error| Error::of_file(&name, error))?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let source =
            Self { has_utf8_mark: bytes.starts_with("\u{feff}".as_bytes()), ..Self::new(&name, &text) };
        match source.text.find(|c| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER)) {
            Some(offset) => Err(source.error(offset, "this is not UTF-8 text; save the file as UTF-8")),
            None => Ok(source),
        }
    }

    /// Reads files, and the YAML and JSON files under folders, in order. Hidden files are left out
    /// of folders, and so are those in `except`.
    pub fn read_all(paths: &[PathBuf], except: &[&Path]) -> Result<Vec<Self>, Errors> {
        let except: Vec<_> = except.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let files = paths.iter().flat_map(|path| match path.is_dir() {
            true => files_under(path, &except),
            false => vec![Ok(path.clone())],
        });
        Errors::gather(files.map(|path| Ok(Self::read(&path?)?)))
    }

    pub(crate) fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    pub(crate) fn error(&self, offset: usize, message: impl fmt::Display) -> Error {
        Error { line: Some(self.line(offset)), ..Error::of_file(&self.name, message) }
    }
}

fn files_under(folder: &Path, except: &[PathBuf]) -> Vec<Result<PathBuf, Error>> {
    let name = folder.display().to_string();
    let is_visible =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let is_manifest = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| ["yaml", "yml", "json"].iter().any(|known| it.eq_ignore_ascii_case(known)))
            && !path.is_dir()
            && !path.canonicalize().is_ok_and(|path| except.contains(&path))
    };
    let entries =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_visible);
    let files: Vec<_> = entries
        .map(|entry| entry.map(DirEntry::into_path).map_err(|error| Error::of_file(&name, error)))
        .filter(|path| path.as_ref().map_or(true, is_manifest))
        .collect();
    if files.is_empty() {
        vec![Err(Error::of_file(&name, "has no .yaml, .yml or .json file"))]
    } else {
        files
    }
}

impl Error {
    pub(crate) fn of_file(file: &str, message: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), line: None, message: message.to_string() }
    }
}

impl Errors {
    /// All the values, or else all the errors.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let mut errors = Vec::new();
        let values = results
            .into_iter()
            .filter_map(|result| result.map_err(|more| errors.extend(more.0)).ok())
            .collect();
        Self(errors).or(values)
    }

    pub(crate) fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(out, "{}{line}: {}", crate::print::inert(&self.file), crate::print::inert(&self.message))
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.iter().map(Error::to_string).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Errors {}
