//! The last step of the module's build. It changes no result, only what a new instance costs.
//!
//! `docs/performance.md` has what each part saves.

mod direct_calls;
mod order;
mod outline;
mod trace;

use anyhow::{Context, Result};

pub use trace::{called_functions, traced};

/// The module with the named functions first, in that order, and with no table and no custom sections.
pub fn lay_out(linked: &[u8], first: &[&str]) -> Result<Vec<u8>> {
    let module = direct_calls::without_table(&order::reordered(linked, first)?)?;
    // This also refuses a module that has any other use for its table.
    wasmparser::validate(&module).context("the module is not valid without its table")?;
    Ok(module)
}
