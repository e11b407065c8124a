//! Runs the binary on files, with the PATH that the test target chooses.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const SETTINGS: &str = "rules: [{name: a, annotations: {strip: [junk], deny: [bad], set: {ttl: '60'}}}]";
pub const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\n";

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}", self.stderr))
    }

    /// One field of each item of a list in the JSON output.
    pub fn each(&self, list: &str, field: &str) -> Vec<serde_json::Value> {
        self.json().pointer(list).unwrap().as_array().unwrap().iter().map(|it| it[field].clone()).collect()
    }
}

pub type Files<'f> = &'f [(&'f str, &'f dyn AsRef<[u8]>)];

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}

pub fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_service-annotations"));
    command.current_dir(folder).args(arguments.split(' ')).env("PATH", crate::path());
    command
}

/// A file named `stdin`, if there is one, is the standard input.
pub fn run_in(folder: &Path, arguments: &str) -> Ran {
    let stdin = fs::File::open(folder.join("stdin")).map_or(Stdio::null(), Stdio::from);
    Ran::of(command(folder, arguments).stdin(stdin))
}

pub fn run(arguments: &str, files: Files) -> Ran {
    run_in(folder(files).path(), arguments)
}

/// These files, with `SETTINGS` in `s.yaml` unless they have their own.
pub fn folder(files: Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("s.yaml"), SETTINGS).unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

/// A Service, from `NAMESPACE/NAME` and the members of three maps.
pub fn service(name: &str, metadata: &str, spec: &str, ingress: &str) -> String {
    let (namespace, name) = name.split_once('/').unwrap();
    format!(
        "---\napiVersion: v1\nkind: Service\nmetadata: {{name: {name}, namespace: {namespace}, {metadata}}}\n\
         spec: {{ports: [{{port: 80}}], {spec}}}\nstatus: {{loadBalancer: {{ingress: [{ingress}]}}}}\n"
    )
}

/// An Ingress, or a kind of Gateway API, from `NAMESPACE/NAME` and the members of three maps.
pub fn object(kind: &str, name: &str, annotations: &str, spec: &str, status: &str) -> String {
    let (namespace, name) = name.split_once('/').unwrap();
    let group = if kind == "Ingress" { "networking.k8s.io" } else { "gateway.networking.k8s.io" };
    format!(
        "---\napiVersion: {group}/v1\nkind: {kind}\nmetadata:\n  name: {name}\n  namespace: {namespace}\n  \
         annotations: {{{annotations}}}\nspec: {{{spec}}}\nstatus: {{{status}}}\n"
    )
}

/// An object of any kind, from `GROUP/Kind`, `NAME` or `NAMESPACE/NAME`, and its other members.
pub fn custom(kind: &str, name: &str, members: &str) -> String {
    let (group, kind) =
        kind.rsplit_once('/').map_or((String::new(), kind), |(group, kind)| (format!("{group}/"), kind));
    let name = name
        .split_once('/')
        .map_or(name.to_owned(), |(namespace, name)| format!("{name}, namespace: {namespace}"));
    format!("---\n{{apiVersion: {group}v1, kind: {kind}, metadata: {{name: {name}}}, {members}}}\n")
}

pub fn annotated(lines: &str) -> String {
    format!(
        "{SERVICE}  annotations:\n{}",
        lines.lines().map(|line| format!("    {line}\n")).collect::<String>()
    )
}
