//! Puts functions in a given order. Wasmtime keeps it, so the code that a request runs lies together.

use std::collections::btree_map::{BTreeMap, IntoValues};

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{CodeSectionReader, CustomSectionReader, FunctionSectionReader, Parser};

use crate::outline::Outline;

/// A name that the module lacks is passed over. The names go, with the other custom sections.
pub fn reordered(module: &[u8], first: &[&str]) -> Result<Vec<u8>> {
    let Outline { imports, functions, names, .. } = Outline::of(module)?;
    let turns: BTreeMap<&str, usize> = first.iter().copied().zip(0..).collect();
    let turn = |function: &u32| {
        names.get(function).and_then(|name| turns.get(&**name)).map_or(first.len(), |it| *it)
    };
    let imports = u32::try_from(imports.len())?;
    let mut defined = Vec::from_iter(imports..u32::try_from(functions.len())?);
    defined.sort_by_key(turn);

    let mut reordered = Module::new();
    Order { new_indices: defined.into_iter().zip(imports..).collect() }.parse_core_module(
        &mut reordered,
        Parser::new(0),
        module,
    )?;
    Ok(reordered.finish())
}

struct Order {
    /// By their old ones. Imported functions stay.
    new_indices: BTreeMap<u32, u32>,
}

impl Order {
    /// From one item for each defined function, the same in the new order.
    fn arrange<T>(&self, items: impl IntoIterator<Item = T>) -> IntoValues<u32, T> {
        let placed: BTreeMap<u32, T> = self.new_indices.values().copied().zip(items).collect();
        placed.into_values()
    }
}

impl Reencode for Order {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new_indices.get(&old).copied().unwrap_or(old))
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        types: FunctionSectionReader,
    ) -> Result<(), Error> {
        for ty in self.arrange(types) {
            out.function(ty?);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, bodies: CodeSectionReader) -> Result<(), Error> {
        self.arrange(bodies).try_for_each(|body| self.parse_function_body(out, body?))
    }

    fn parse_custom_section(&mut self, _: &mut Module, _: CustomSectionReader) -> Result<(), Error> {
        Ok(())
    }
}
