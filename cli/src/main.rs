//! The command `service-annotations`.

mod commands;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use commands::console::Console;
use commands::{check, completions, explain, fix, init, manifest, report, test};

/// Shows what service-annotations-policy would do to Kubernetes manifests.
#[derive(Parser)]
#[command(name = "service-annotations", version)]
#[command(after_help = "Exit status: 0 admitted, 1 denied or a test failed, 2 bad usage, settings or input.")]
enum Command {
    /// Show each object's roles, exposure, findings and repairs
    Check(check::Arguments),
    /// Print the repaired manifests, or rewrite them in place
    ///
    /// An object is repaired as if it were new. Applying such a repair to a running load balancer
    /// can replace it: pass the cluster's Services with --old to have their keys left as stored.
    Fix(fix::Arguments),
    /// Sum up a cluster: what is public, who approved it, and what there is to do
    ///
    /// Give it --cluster, or the output of `kubectl get ns,svc,ingress,ingressclass -A -o yaml`.
    Report(report::Arguments),
    /// Print first settings for a cluster, with its network and an approval for all that is public today
    ///
    /// Give it --cluster, or the output of `kubectl get ns,svc,ingress,ingressclass -A -o yaml`.
    Init(init::Arguments),
    /// Test settings against the verdicts and changes that are expected of them
    Test(test::Arguments),
    /// Print the mutating policy and its twin, ready for kubectl apply
    Manifest(manifest::Arguments),
    /// Show what is known of an annotation, a check or a verb
    Explain(explain::Arguments),
    /// Print a shell's completion script
    Completions(completions::Arguments),
}

fn main() -> ExitCode {
    let mut console = Console::new();
    let result = match Command::parse() {
        Command::Check(arguments) => check::run(&arguments, &mut console),
        Command::Fix(arguments) => fix::run(&arguments, &mut console),
        Command::Report(arguments) => report::run(&arguments, &mut console),
        Command::Init(arguments) => init::run(&arguments, &mut console),
        Command::Test(arguments) => test::run(&arguments, &mut console),
        Command::Manifest(arguments) => manifest::run(&arguments, &mut console),
        Command::Explain(arguments) => explain::run(&arguments, &mut console),
        Command::Completions(arguments) => completions::run(&arguments, Command::command(), &mut console),
    };
    console.finish(result)
}
