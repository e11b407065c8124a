//! The real binary.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod check;
mod examples;
mod fix;
mod input;
mod library;
mod reference;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SETTINGS: &str = "rules: [{name: a, annotations: {strip: [junk], deny: [bad], set: {ttl: '60'}}}]";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n";

struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

/// A file named `stdin`, if there is one, is the standard input.
fn run_in(folder: &Path, arguments: &str) -> Ran {
    let stdin = fs::File::open(folder.join("stdin")).map_or(Stdio::null(), Stdio::from);
    let mut command = Command::new(env!("CARGO_BIN_EXE_service-annotations"));
    let output = command.current_dir(folder).args(arguments.split(' ')).stdin(stdin).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code().unwrap(), stdout, stderr }
}

/// Runs among these files, with `SETTINGS` in `s.yaml` unless they have their own.
fn run(arguments: &str, files: &[(&str, &dyn AsRef<[u8]>)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.yaml"), SETTINGS).unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    run_in(folder.path(), arguments)
}

fn annotated(lines: &str) -> String {
    format!(
        "{SERVICE}  annotations:\n{}",
        lines.lines().map(|line| format!("    {line}\n")).collect::<String>()
    )
}
