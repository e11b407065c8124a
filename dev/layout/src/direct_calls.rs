//! Does away with the table of functions. Each instance would make its own, and fill a slot at its first call.
//!
//! Each type that `call_indirect` names gets a dispatcher: a function that takes the same operands, and calls
//! what was in the slot. Like the instruction, it traps for a slot that holds no function of that type.

use std::collections::BTreeSet;

use anyhow::Result;
use wasm_encoder::reencode::{Error, Reencode, utils};
use wasm_encoder::{
    BlockType, CodeSection, ElementSection, Function, FunctionSection, Instruction, Module, TableSection,
    TypeSection, ValType,
};
use wasmparser::{
    CodeSectionReader, ElementSectionReader, FuncType, FunctionSectionReader, Operator, Parser, Payload,
    TableSectionReader, TypeSectionReader,
};

use crate::outline::Outline;

pub fn without_table(module: &[u8]) -> Result<Vec<u8>> {
    let outline = Outline::of(module)?;
    let mut direct = Module::new();
    DirectCalls { called: indirectly_called(module)?, outline }.parse_core_module(
        &mut direct,
        Parser::new(0),
        module,
    )?;
    Ok(direct.finish())
}

/// Indices of types, sorted.
fn indirectly_called(module: &[u8]) -> Result<Vec<u32>> {
    let mut called = BTreeSet::new();
    for payload in Parser::new(0).parse_all(module) {
        let Payload::CodeSectionEntry(body) = payload? else { continue };
        for operator in body.get_operators_reader()? {
            if let Operator::CallIndirect { type_index, .. } = operator? {
                called.insert(type_index);
            }
        }
    }
    Ok(Vec::from_iter(called))
}

/// The dispatchers and their types follow all others, in the order of `called`.
struct DirectCalls<'a> {
    outline: Outline<'a>,
    called: Vec<u32>,
}

impl DirectCalls<'_> {
    fn called_types(&self) -> impl Iterator<Item = &FuncType> {
        self.called.iter().filter_map(|index| self.outline.types.get(*index as usize))
    }

    fn dispatcher(&self, ty: &FuncType) -> Function {
        let of_type =
            self.outline.table.iter().filter(|(_, function)| self.outline.type_of(**function) == Some(ty));
        let (slots, functions): (Vec<u32>, Vec<u32>) = of_type.unzip();
        let (cases, parameters) = (slots.len() as u32, ty.params().len() as u32);
        let (first, end) = (slots.first().map_or(0, |it| *it), slots.last().map_or(0, |it| it + 1));
        // Leaving the nth block leads to the nth case, and leaving the last one to the trap.
        let labels = (first..end).map(|slot| slots.binary_search(&slot).map_or(cases, |case| case as u32));

        let mut dispatcher = Function::new([]);
        let mut code = dispatcher.instructions();
        for _ in 0..=cases {
            code.block(BlockType::Empty);
        }
        code.local_get(parameters).i32_const(first.cast_signed()).i32_sub().br_table(labels, cases).end();
        for function in functions {
            for parameter in 0..parameters {
                code.local_get(parameter);
            }
            code.call(function).return_().end();
        }
        code.unreachable().end();
        dispatcher
    }
}

impl Reencode for DirectCalls<'_> {
    type Error = std::convert::Infallible;

    fn instruction<'a>(&mut self, operator: Operator<'a>) -> Result<Instruction<'a>, Error> {
        match operator {
            Operator::CallIndirect { type_index, table_index: 0 } => {
                let earlier = self.called.partition_point(|other| *other < type_index);
                Ok(Instruction::Call((self.outline.functions.len() + earlier) as u32))
            }
            other => utils::instruction(self, other),
        }
    }

    fn parse_type_section(&mut self, out: &mut TypeSection, types: TypeSectionReader) -> Result<(), Error> {
        utils::parse_type_section(self, out, types)?;
        for ty in self.called_types() {
            let ty = wasm_encoder::FuncType::try_from(ty.clone())?;
            out.ty().function([ty.params(), &[ValType::I32]].concat(), ty.results().to_vec());
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        types: FunctionSectionReader,
    ) -> Result<(), Error> {
        utils::parse_function_section(self, out, types)?;
        for index in (self.outline.types.len() as u32..).take(self.called.len()) {
            out.function(index);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, out: &mut CodeSection, bodies: CodeSectionReader) -> Result<(), Error> {
        utils::parse_code_section(self, out, bodies)?;
        for ty in self.called_types() {
            out.function(&self.dispatcher(ty));
        }
        Ok(())
    }

    fn parse_table_section(&mut self, _: &mut TableSection, _: TableSectionReader) -> Result<(), Error> {
        Ok(())
    }

    fn parse_element_section(
        &mut self,
        _: &mut ElementSection,
        _: ElementSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}
