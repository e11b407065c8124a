//! Every public item of the command's library.

use std::fmt::{Debug, Display};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use service_annotations::{
    Change, Checker, Error, Errors, Finding, Fixed, Judgement, Manifest, Operation, Outcome, Printer,
    SettingsFile, Source, Stored, Summary, concatenate, explain, facts, manifests, repaired,
};
use service_annotations_catalog::{Entry, Key};
use service_annotations_policy::Settings;

fn signatures<'a: 'r, 'r>() {
    let _: fn(&str) -> Result<String, String> = explain;
    let _: fn(&Key, &Entry) -> Vec<(&'static str, String)> = facts;
    let _: fn(&Source, &[Judgement]) -> Result<String, Error> = repaired;
    let _: fn(&[(&Source, String)]) -> String = concatenate;
    let _: fn(&Source, &str, &mut dyn FnMut(Manifest) -> Result<u8, Error>) -> Result<Vec<u8>, Errors> =
        |source, namespace, each| manifests(source, namespace, each);

    let _: fn(&str, &str) -> Source = Source::new;
    let _: fn(&Path) -> Result<Source, Error> = Source::read;
    let _: fn(&[PathBuf], &[&Path]) -> Result<Vec<Source>, Errors> = Source::read_all;
    let _: fn(Vec<Result<u8, Errors>>) -> Result<Vec<u8>, Errors> = Errors::gather;

    let _: fn(&'a Source) -> Result<SettingsFile<'a>, Errors> = SettingsFile::new;
    let _: fn(&'r SettingsFile<'a>) -> &'r str = SettingsFile::json;
    let _: fn(&'r SettingsFile<'a>) -> Result<Settings<'r>, Errors> = SettingsFile::settings;
    let _: fn(&[Source], &str) -> Result<Stored, Errors> = Stored::read;
    let _: for<'s> fn(&'s Stored, &Manifest) -> Option<&'s str> = Stored::of;
    let _: fn(&Checker<'a>, &Source) -> Result<Vec<Judgement>, Errors> = Checker::check;
    let _: fn(&Checker<'a>, &Source) -> Result<Fixed, Errors> = Checker::fix;

    let _: fn(&Manifest, Operation) -> Judgement = Judgement::passing;
    let _: fn(&'a [Judgement]) -> Summary = Summary::of;
    let _: fn(&io::Stdout) -> Printer = Printer::for_stream;
    let _: fn(Printer, &mut dyn Write, &Judgement) -> io::Result<()> = Printer::print;

    // These two have private fields as well, so a user reads and assigns the public ones.
    let _: fn(Manifest) -> (serde_json::Value, String) = |it| (it.object, it.namespace);
    let _: fn(Judgement) -> [String; 5] = |it| [it.file, it.api_version, it.kind, it.namespace, it.name];
    let _: fn(Judgement) -> (usize, Operation, Vec<String>, bool, Vec<Finding>, Vec<Change>) =
        |it| (it.line, it.operation, it.roles, it.admitted, it.findings, it.changes);
}

#[test]
fn items_keep_their_shape() {
    signatures();
    variants!(Operation: Create, Update);
    variants!(Outcome: Repaired, Denied, Warned);

    fields!(Checker { settings: &'static Settings<'static>, stored: &'static Stored, namespace: &'static str });
    fields!(Fixed { judgements: Vec<Judgement>, text: Result<String, Error> });
    fields!(Change { field: &'static str, key: String, before: Option<String>, after: Option<String> });
    fields!(Summary { objects: usize, unchanged: usize, repaired: usize, denied: usize, warnings: usize });
    fields!(Printer { colour: bool, brief: bool });
    fields!(Error { file: String, line: Option<usize>, message: String });
    fields!(Finding {
        outcome: Outcome,
        rule: Option<String>,
        check: Option<&'static str>,
        field: &'static str,
        key: String,
        message: String,
    });
    let _: fn(Vec<Error>) -> Errors = Errors;

    implements!(Stored: Debug + Default + Send + Sync);
    implements!(Checker: Debug);
    implements!(Fixed: Debug + Send + Sync);
    implements!(Manifest: Debug + Send + Sync);
    implements!(Source: Debug + Send + Sync);
    implements!(SettingsFile: Debug + Send + Sync);
    implements!(Judgement: Debug + Serialize + Send + Sync);
    implements!(Finding: Debug + Serialize + Send + Sync);
    implements!(Change: Debug + Eq + Serialize + Send + Sync);
    implements!(Operation: Copy + Debug + Eq + Serialize);
    implements!(Outcome: Copy + Debug + Eq + Serialize);
    implements!(Summary: Copy + Debug + Display + Serialize);
    implements!(Printer: Copy + Debug + Default);
    implements!(Error: Clone + Debug + Display + Eq + Serialize + Send + Sync);
    implements!(Errors: Default + std::error::Error + From<Error> + Send + Sync);
}
