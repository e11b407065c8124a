//! YAML and JSON as kubectl reads them, with the place of every value; and how to write and edit them.

pub mod emit;
mod fault;
mod line_breaks;
mod node;
mod outline;
mod reader;
pub mod rewrite;
mod scalar;
mod stream;

pub use fault::Fault;
pub use line_breaks::BREAKS;
pub use node::{Form, Member, Node, Value};
pub use outline::outline;
pub use reader::{Document, TOO_MANY_ALIASES, documents, documents_in, documents_with, json_values};
pub use scalar::stays_text;
pub use stream::concatenate;
