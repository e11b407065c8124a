//! Why an object could not be judged, and who can mend that.

use super::parts::Message;
use crate::context::{Abort, Pass};
use crate::escape::Escaped;
use crate::object::ReadFailure;
use crate::settings::Read;

pub fn message(abort: Abort, pass: Pass, failure: Option<ReadFailure>, namespace: &str) -> Message {
    let (cause, fix) = match abort {
        Abort::NeedsClusterData(need) => failed_read(need.read(), failure, namespace),
        Abort::TooCostly => (
            "that is too costly to finish in time".to_owned(),
            "make it smaller, or ask an administrator to use fewer patterns and regexes".to_owned(),
        ),
    };
    let unchecked = if pass == Pass::Warning {
        "was not checked against the rules that only warn"
    } else {
        "could not be checked"
    };
    Message::of_object(format!("{unchecked}, because {cause}")).fix(fix)
}

fn failed_read(read: Read, failure: Option<ReadFailure>, namespace: &str) -> (String, String) {
    let what = match read {
        Read::Namespace => format!("the Namespace {}", Escaped::bare(namespace)),
        Read::Services => "the list of Services".to_owned(),
    };
    let grant =
        format!("list {{apiVersion: v1, kind: {}}} in the policy's contextAwareResources", read.kind());
    match failure {
        Some(ReadFailure::NotGranted) => {
            (format!("the policy may not read {what}"), format!("an administrator must {grant}"))
        }
        Some(ReadFailure::NotFound) => (format!("{what} does not exist"), "create that first".to_owned()),
        Some(ReadFailure::TooLarge) => (
            format!("{what} is larger than 16 MiB"),
            "an administrator must drop the rule that reads it".to_owned(),
        ),
        Some(ReadFailure::Other) => (
            format!("the policy failed to read {what}"),
            "try again, or ask an administrator to look for the cause in the policy server's log".to_owned(),
        ),
        Some(ReadFailure::NoCluster) | None => (
            format!("the policy has no cluster from which to read {what}"),
            format!("connect it to one, and {grant}"),
        ),
    }
}
