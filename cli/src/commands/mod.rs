//! One file for each subcommand. They share `options` for what they read, and `console` for what they write.

pub mod check;
mod cluster;
pub mod completions;
pub mod console;
pub mod explain;
pub mod fix;
pub mod init;
pub mod manifest;
mod options;
pub mod report;
pub mod test;
