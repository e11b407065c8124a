//! The output of `report`.

pub mod html;
pub mod markdown;
mod page;
mod sentences;
pub mod text;
mod words;

pub use page::Page;
