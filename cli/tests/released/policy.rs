//! Every public item of the policy's library.

use std::error::Error;
use std::fmt::{Debug, Display};

use service_annotations_policy::{
    Change, Field, Object, Outcome, Report, Request, Settings, SettingsError, SettingsErrors, Step,
    Unreadable, Verdict, judge, validate, validate_settings,
};

fn signatures<'a: 'r, 'r>() {
    let _: for<'j> fn(&'j Settings<'j>, &'j Request<'j>) -> Verdict<'j> = judge;
    let _: [fn(&[u8]) -> Vec<u8>; 2] = [validate, validate_settings];

    let _: fn(&'a str) -> Result<Settings<'a>, SettingsErrors> = Settings::from_json;
    let _: fn(&Settings<'a>) -> bool = Settings::can_repair;
    let _: fn(&SettingsErrors) -> &[SettingsError] = SettingsErrors::as_slice;
    let _: fn(&SettingsErrors) -> usize = SettingsErrors::more;
    let _: fn(&SettingsError) -> &[Step] = SettingsError::path;

    let _: fn(&'a str) -> Result<Object<'a>, Unreadable> = Object::from_json;
    let _: fn(Object<'a>) -> Request<'a> = Request::create;
    let _: fn(Object<'a>, Object<'a>) -> Request<'a> = Request::update;
    let _: fn(Request<'a>, &'a str) -> Request<'a> = Request::or_namespace;

    let _: fn(&Verdict<'a>) -> bool = Verdict::admitted;
    let _: fn(&'r Verdict<'a>) -> &'r [&'a str] = Verdict::roles;
    let _: fn(&'r Verdict<'a>) -> &'r [Report<'a>] = Verdict::reports;
    let _: fn(&'r Verdict<'a>) -> Option<Change<'r>> = |verdict| verdict.changes().next();
    let _: fn(&Verdict<'a>) -> Option<String> = Verdict::patched_json;

    let _: fn(&Report<'a>) -> Outcome = Report::outcome;
    let _: fn(&Report<'a>) -> Field = Report::field;
    let _: fn(&'r Report<'a>) -> &'r str = Report::key;
    let _: fn(&'r Report<'a>) -> Option<&'r str> = Report::rule;
    let _: fn(&Report<'a>) -> Option<&'static str> = Report::check;

    // One `Settings` serves many shorter-lived requests.
    let _: fn(&'r Settings<'a>, &'r Request<'a>) -> Verdict<'r> =
        |settings, request| judge(settings, request);
}

#[test]
fn items_keep_their_shape() {
    signatures();
    variants!(Field: Annotations, Labels);
    variants!(Outcome: Repaired, Denied, Warned);
    let _ = |step: Step| match step {
        Step::Key(key) => drop::<String>(key),
        Step::Index(index) => assert_ne!(index, usize::MAX),
    };
    fields!(Change { field: Field, key: &str, before: Option<&str>, after: Option<&str> });
    assert_eq!(Field::ALL.map(Field::name as fn(Field) -> &'static str), ["annotations", "labels"]);

    implements!(Field: Copy + Debug + Ord + Send + Sync);
    implements!(Outcome: Copy + Debug + Eq + Send + Sync);
    implements!(Change: Copy + Debug + Eq + Send + Sync);
    implements!(Step: Clone + Debug + Eq + Send + Sync);
    implements!(Unreadable: Copy + Eq + Error + Send + Sync);
    implements!(SettingsError: Clone + Debug + Display + Eq + Send + Sync);
    implements!(SettingsErrors: Clone + Default + Eq + Error + Send + Sync);
    implements!(Settings: Debug + Default);
    implements!(Object: Debug);
    implements!(Request: Debug);
    implements!(Verdict: Debug);
    implements!(Report: Debug + Display);
}
