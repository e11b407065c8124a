//! `explain`.

use std::io::Write;

use clap::Args;
use service_annotations::explain;

use super::console::{Console, Failure, Status};

#[derive(Args)]
pub struct Arguments {
    /// An annotation's key or part of one, a check such as misplaced, or a verb such as strip
    name: String,
}

pub fn run(arguments: &Arguments, console: &mut Console) -> Result<Status, Failure> {
    let text = explain(&arguments.name);
    writeln!(console.out, "{}", text.as_ref().unwrap_or_else(|near| near))?;
    Ok(Status::passed_if(text.is_ok()))
}
