//! The command's library, for the page in `web/`. Each function returns JSON, whose types
//! are in `web/engine/protocol.ts`.

pub mod catalog;
pub mod check;
pub mod export;
pub mod work;
