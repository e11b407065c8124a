//! The guest's memory, as a host function sees it.

use wasmtime::{Caller, Extern, Result, format_err};

/// The bytes of the calling instance, and the state of its call.
pub(crate) fn split<'g, T>(guest: &'g mut Caller<'_, T>) -> Result<(&'g mut [u8], &'g mut T)> {
    let memory = guest.get_export("memory").and_then(Extern::into_memory);
    Ok(memory.ok_or_else(|| format_err!("no memory is exported"))?.data_and_store_mut(guest))
}

pub(crate) fn span(bytes: &mut [u8], at: u32, length: usize) -> Result<&mut [u8]> {
    bytes
        .get_mut(at as usize..)
        .and_then(|rest| rest.get_mut(..length))
        .ok_or_else(|| format_err!("the module pointed outside its memory"))
}

pub(crate) fn write(bytes: &mut [u8], at: u32, content: &[u8]) -> Result<()> {
    span(bytes, at, content.len()).map(|place| place.copy_from_slice(content))
}
