//! The host's half of the waPC protocol.
//!
//! Kubewarden gets this from `wasmtime-provider`, which keeps its store private and so hides the
//! fuel and memory that the benchmarks report.

use wasi_common::WasiCtx;
use wasi_common::sync::WasiCtxBuilder;
use wasmtime::{Caller, Engine, Extern, Linker, Memory, Result, StoreLimits, format_err};

const NO_CAPABILITIES: &[u8] = b"this host grants no capabilities";

/// The state of one call.
pub(crate) struct Exchange {
    operation: String,
    payload: Vec<u8>,
    /// The guest's response, or its error text.
    pub(crate) output: Vec<u8>,
    pub(crate) limits: StoreLimits,
    wasi: WasiCtx,
}

impl Exchange {
    pub(crate) fn new(operation: &str, payload: &[u8], limits: StoreLimits) -> Self {
        Self {
            operation: operation.to_owned(),
            payload: payload.to_vec(),
            output: Vec::new(),
            limits,
            wasi: WasiCtxBuilder::new().inherit_stderr().build(),
        }
    }
}

type Guest<'a> = Caller<'a, Exchange>;

/// The imports that policy-server offers: waPC's nine functions and WASI preview 1.
pub(crate) fn linker(engine: &Engine) -> Result<Linker<Exchange>> {
    let mut linker = Linker::new(engine);
    wasi_common::sync::add_to_linker(&mut linker, |exchange: &mut Exchange| &mut exchange.wasi)?;
    linker
        .func_wrap("wapc", "__guest_request", hand_over_request)?
        .func_wrap("wapc", "__guest_response", take_output)?
        .func_wrap("wapc", "__guest_error", take_output)?
        .func_wrap("wapc", "__console_log", |_: u32, _: u32| ())?
        .func_wrap("wapc", "__host_call", |_: u32, _: u32, _: u32, _: u32, _: u32, _: u32, _: u32, _: u32| 0)?
        .func_wrap("wapc", "__host_response_len", || 0)?
        .func_wrap("wapc", "__host_response", |_: u32| ())?
        .func_wrap("wapc", "__host_error_len", || NO_CAPABILITIES.len() as u32)?
        .func_wrap("wapc", "__host_error", hand_over_refusal)?;
    Ok(linker)
}

fn hand_over_request(mut guest: Guest<'_>, operation_at: u32, payload_at: u32) -> Result<()> {
    let (bytes, exchange) = memory(&mut guest)?.data_and_store_mut(&mut guest);
    for (at, input) in [(operation_at, exchange.operation.as_bytes()), (payload_at, &exchange.payload)] {
        span(bytes, at, input.len())?.copy_from_slice(input);
    }
    Ok(())
}

fn take_output(mut guest: Guest<'_>, at: u32, length: u32) -> Result<()> {
    let (bytes, exchange) = memory(&mut guest)?.data_and_store_mut(&mut guest);
    exchange.output = span(bytes, at, length as usize)?.to_vec();
    Ok(())
}

fn hand_over_refusal(mut guest: Guest<'_>, at: u32) -> Result<()> {
    Ok(memory(&mut guest)?.write(&mut guest, at as usize, NO_CAPABILITIES)?)
}

fn memory(guest: &mut Guest<'_>) -> Result<Memory> {
    guest
        .get_export("memory")
        .and_then(Extern::into_memory)
        .ok_or_else(|| format_err!("no memory is exported"))
}

fn span(bytes: &mut [u8], at: u32, length: usize) -> Result<&mut [u8]> {
    bytes
        .get_mut(at as usize..)
        .and_then(|rest| rest.get_mut(..length))
        .ok_or_else(|| format_err!("the module pointed outside its memory"))
}
