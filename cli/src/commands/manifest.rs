//! `manifest`.

use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use service_annotations::{NoteKind, PolicyOptions, kustomize_patches};

use super::console::{Console, Failure, Status};
use super::options::read_settings;

#[derive(Args)]
pub struct Arguments {
    /// The settings, bare or in a ClusterAdmissionPolicy, whose own fields are kept
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    settings: PathBuf,
    /// Where the policy server finds the module, such as registry://HOST/PATH:TAG
    #[arg(long, value_name = "URL", required_unless_present = "kustomize")]
    module: Option<String>,
    /// A resource to send to the policy, for a kind that is a pattern or not built in. It must be installed,
    /// or the audit scanner leaves the whole policy out. May be repeated
    #[arg(long, value_name = "GROUP/VERSION/PLURAL", value_delimiter = ',')]
    resource: Vec<String>,
    /// The policy's name, to which the twin's adds -twin [default: service-annotations]
    #[arg(long)]
    name: Option<String>,
    /// Print deploy/derived.yaml instead, given deploy/policy.yaml as the settings
    #[arg(long, conflicts_with_all = ["module", "name"])]
    kustomize: bool,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Status, Failure> {
    let settings = read_settings(&arguments.settings, false, console)?;
    let resources = arguments.resource.clone();
    let policies = match arguments.module.clone() {
        Some(module) => {
            PolicyOptions { module, resources, name: arguments.name.clone() }.generate(&settings)?
        }
        None => kustomize_patches(&settings, &resources)?,
    };
    for note in &policies.notes {
        console.say(if note.kind == NoteKind::Advice { "advice" } else { "note" }, note);
    }
    console.out.write_all(policies.text.as_bytes())?;
    Ok(Status::Passed)
}
