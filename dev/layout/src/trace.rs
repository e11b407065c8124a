//! Finds out which functions a request calls.
//!
//! The trace is at the start of memory, which is the far end of the stack: a count, and then for each function
//! its turn, or 0 if it was not called.

use anyhow::{Context, Result};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{BlockType, CodeSection, MemArg, Module};
use wasmparser::{FunctionBody, Operator, Parser};

use crate::outline::Outline;

/// A waPC module that does the same work, but replies with a trace.
pub fn traced(linked: &[u8]) -> Result<Vec<u8>> {
    let Outline { imports, functions, .. } = Outline::of(linked)?;
    let respond =
        imports.iter().position(|name| *name == "__guest_response").context("the module never replies")?;
    let mut tracer = Tracer {
        respond: u32::try_from(respond)?,
        next: u32::try_from(imports.len())?,
        trace_bytes: i32::try_from(4 * (1 + functions.len()))?,
    };
    let mut traced = Module::new();
    tracer.parse_core_module(&mut traced, Parser::new(0), linked)?;
    Ok(traced.finish())
}

/// The names of the functions in a trace, in the order of their first calls.
pub fn called_functions(linked: &[u8], trace: &[u8]) -> Result<Vec<String>> {
    let mut names = Outline::of(linked)?.names;
    let turns = trace.as_chunks().0.iter().skip(1).map(|turn| u32::from_le_bytes(*turn));
    let mut called = Vec::from_iter(turns.zip(0..).filter(|(turn, _)| *turn > 0));
    called.sort_unstable();
    called.iter().map(|(_, function)| names.remove(function).context("the module lacks names")).collect()
}

struct Tracer {
    respond: u32,
    next: u32,
    trace_bytes: i32,
}

impl Reencode for Tracer {
    type Error = std::convert::Infallible;

    fn parse_function_body(&mut self, out: &mut CodeSection, body: FunctionBody) -> Result<(), Error> {
        let word = |index: u32| MemArg { offset: 4 * u64::from(index), align: 2, memory_index: 0 };
        let (count, turn) = (word(0), word(1 + self.next));
        self.next += 1;

        let mut function = self.new_function_with_parsed_locals(&body)?;
        let mut code = function.instructions();
        code.i32_const(0).i32_load(turn).i32_eqz().if_(BlockType::Empty);
        code.i32_const(0).i32_const(0).i32_load(count).i32_const(1).i32_add().i32_store(count);
        code.i32_const(0).i32_const(0).i32_load(count).i32_store(turn).end();
        for operator in body.get_operators_reader()? {
            let operator = operator?;
            if operator == (Operator::Call { function_index: self.respond }) {
                function.instructions().drop().drop().i32_const(0).i32_const(self.trace_bytes);
            }
            function.instruction(&self.instruction(operator)?);
        }
        out.function(&function);
        Ok(())
    }
}
