//! `init`.

use std::io::Write;

use clap::Args;
use clap::builder::PossibleValuesParser;

use super::cluster::{ClusterObjects, Deployment};
use super::console::{Console, Failure, Status};

const NONE: &str = "none";

#[derive(Args)]
pub struct Arguments {
    /// What builds the cluster's load balancers, such as aws-lbc or gke, or none [default: what the objects show]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = providers(), hide_possible_values = true)]
    providers: Option<Vec<String>>,
    #[command(flatten)]
    objects: ClusterObjects,
}

fn providers() -> PossibleValuesParser {
    PossibleValuesParser::new(service_annotations_catalog::providers().iter().map(|it| it.name).chain([NONE]))
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Status, Failure> {
    let (inputs, reading) = arguments.objects.read(&[], Deployment::Skip)?;
    // What was skipped has no approval, and may be why no provider is seen.
    arguments.objects.files.log_skips(inputs.skips(), console);
    let mut providers = arguments.providers.clone();
    providers.iter_mut().for_each(|names| names.retain(|name| name != NONE));
    let settings = inputs.first_settings(providers.as_deref(), reading.as_ref())?;
    console.out.write_all(settings.text.as_bytes())?;
    settings.flaws.iter().for_each(|flaw| console.say("error", flaw));
    Ok(if settings.flaws.is_empty() { Status::Passed } else { Status::BadInput })
}
