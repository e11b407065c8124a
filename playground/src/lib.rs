//! The command's library, for the page in `web/`. Each function returns JSON, whose types
//! are in `web/engine/protocol.ts`.

mod approval;
pub mod catalog;
pub mod check;
pub mod export;
mod policy;
mod prose;
mod unmatched;
pub mod work;
