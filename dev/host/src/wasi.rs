//! As much of WASI preview 1 as policy-server gives a use: clocks, random bytes and a log.
//!
//! A full implementation needs wasmtime's component model, which adds minutes to a first build.

use std::io::{self, Write};
use std::time::UNIX_EPOCH;

use wasmtime::{Caller, ExternType, Linker, Module, Result, Val, bail};

use crate::memory::{span, split, write};

const WASI: &str = "wasi_snapshot_preview1";
const SUCCESS: i32 = 0;
const BAD_DESCRIPTOR: i32 = 8;
const NOT_SUPPORTED: i32 = 52;

/// Defines every WASI function that `module` imports. Those that a policy has no use for return an error code.
pub(crate) fn link<T: 'static>(linker: &mut Linker<T>, module: &Module) -> Result<()> {
    linker.allow_shadowing(true);
    for import in module.imports().filter(|import| import.module() == WASI) {
        let ExternType::Func(signature) = import.ty() else { continue };
        // A C library looks for directories until it meets a bad descriptor.
        let code = if import.name().starts_with("fd_") { BAD_DESCRIPTOR } else { NOT_SUPPORTED };
        linker.func_new(WASI, import.name(), signature, move |_, _, results| {
            results.fill(Val::I32(code));
            Ok(())
        })?;
    }
    linker
        .func_wrap(WASI, "args_sizes_get", empty_list::<T>)?
        .func_wrap(WASI, "args_get", |_: u32, _: u32| SUCCESS)?
        .func_wrap(WASI, "environ_sizes_get", empty_list::<T>)?
        .func_wrap(WASI, "environ_get", |_: u32, _: u32| SUCCESS)?
        .func_wrap(WASI, "clock_time_get", time::<T>)?
        .func_wrap(WASI, "random_get", random::<T>)?
        .func_wrap(WASI, "fd_write", log::<T>)?
        .func_wrap(WASI, "sched_yield", || SUCCESS)?
        .func_wrap(WASI, "proc_exit", |status: i32| -> Result<()> {
            bail!("the module exited with {status}")
        })?;
    Ok(())
}

fn empty_list<T>(mut guest: Caller<'_, T>, count_at: u32, size_at: u32) -> Result<i32> {
    let (bytes, _) = split(&mut guest)?;
    write(bytes, count_at, &[0; 4])?;
    write(bytes, size_at, &[0; 4])?;
    Ok(SUCCESS)
}

fn time<T>(mut guest: Caller<'_, T>, _clock: u32, _precision: u64, at: u32) -> Result<i32> {
    let nanoseconds = u64::try_from(UNIX_EPOCH.elapsed()?.as_nanos())?;
    write(split(&mut guest)?.0, at, &nanoseconds.to_le_bytes())?;
    Ok(SUCCESS)
}

fn random<T>(mut guest: Caller<'_, T>, at: u32, length: u32) -> Result<i32> {
    fastrand::fill(span(split(&mut guest)?.0, at, length as usize)?);
    Ok(SUCCESS)
}

/// A panic's message arrives here.
fn log<T>(
    mut guest: Caller<'_, T>,
    descriptor: u32,
    pieces_at: u32,
    count: u32,
    written_at: u32,
) -> Result<i32> {
    if !matches!(descriptor, 1 | 2) {
        return Ok(BAD_DESCRIPTOR);
    }
    let (bytes, _) = split(&mut guest)?;
    let pieces = span(bytes, pieces_at, count as usize * 8)?.to_vec();
    let mut text = Vec::new();
    for &[at, length] in pieces.as_chunks::<4>().0.as_chunks::<2>().0 {
        text.extend_from_slice(span(bytes, u32::from_le_bytes(at), u32::from_le_bytes(length) as usize)?);
    }
    io::stderr().write_all(&text)?;
    write(bytes, written_at, &u32::try_from(text.len())?.to_le_bytes())?;
    Ok(SUCCESS)
}
