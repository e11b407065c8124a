//! `completions`.

use std::io::Write;

use clap::{Args, Command};
use clap_complete::Shell;

use super::console::{Console, Failure, Status};

#[derive(Args)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut command: Command, console: &mut Console) -> Result<Status, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "service-annotations", &mut script);
    // For bash, clap_complete 4.6 spells the hyphen in two ways, so that no subcommand's options would complete.
    let script = String::from_utf8(script)?.replace("service__subcmd__annotations", "service__annotations");
    console.out.write_all(script.as_bytes())?;
    Ok(Status::Passed)
}
