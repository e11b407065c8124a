//! The waPC edge.
//!
//! Kubewarden's SDK is not used: its helpers build whole JSON trees, and quote the payload in errors.
//! Nor is `wapc-guest`: every request has a new instance, and would pay to fill its table of handlers.
#![expect(unsafe_code, reason = "the host's functions take addresses in our memory")]

use super::heap::Heap;
use super::wire::{Cleanup, validate_and, validate_settings};

#[global_allocator]
static HEAP: Heap = Heap::new();

#[link(wasm_import_module = "wapc")]
unsafe extern "C" {
    fn __guest_request(operation: *mut u8, payload: *mut u8);
    fn __guest_response(reply: *const u8, bytes: usize);
    fn __guest_error(message: *const u8, bytes: usize);
    fn __host_call(
        binding: *const u8,
        binding_bytes: usize,
        namespace: *const u8,
        namespace_bytes: usize,
        operation: *const u8,
        operation_bytes: usize,
        payload: *const u8,
        payload_bytes: usize,
    ) -> u32;
    safe fn __host_response_len() -> usize;
    fn __host_response(answer: *mut u8);
    safe fn __host_error_len() -> usize;
    fn __host_error(message: *mut u8);
}

/// Returns whether there is a reply.
#[unsafe(no_mangle)]
extern "C" fn __guest_call(operation_bytes: usize, payload_bytes: usize) -> bool {
    // A policy server drops the instance after one call. Any other host loses the memory of one request.
    let cleanup = if HEAP.wake() { Cleanup::Skip } else { Cleanup::Free };
    let (mut operation, mut payload) = (vec![0; operation_bytes], vec![0; payload_bytes]);
    // SAFETY: the host writes as many bytes as it named.
    unsafe { __guest_request(operation.as_mut_ptr(), payload.as_mut_ptr()) };
    let reply = match &*operation {
        b"validate" => validate_and(cleanup, &payload, &read_cluster),
        b"validate_settings" => validate_settings(&payload),
        b"protocol_version" => br#""v1""#.to_vec(),
        _ => {
            let message = "no such operation";
            // SAFETY: the host only reads these bytes.
            unsafe { __guest_error(message.as_ptr(), message.len()) };
            return false;
        }
    };
    // SAFETY: the host only reads these bytes.
    unsafe { __guest_response(reply.as_ptr(), reply.len()) };
    true
}

fn read_cluster(operation: &str, query: &[u8]) -> Result<Vec<u8>, String> {
    let (binding, namespace) = ("kubewarden", "kubernetes");
    // SAFETY: the host only reads these bytes.
    let status = unsafe {
        __host_call(
            binding.as_ptr(),
            binding.len(),
            namespace.as_ptr(),
            namespace.len(),
            operation.as_ptr(),
            operation.len(),
            query.as_ptr(),
            query.len(),
        )
    };
    if status == 1 {
        let mut answer = vec![0; __host_response_len()];
        // SAFETY: the host writes as many bytes as it named.
        unsafe { __host_response(answer.as_mut_ptr()) };
        Ok(answer)
    } else {
        let mut message = vec![0; __host_error_len()];
        // SAFETY: likewise.
        unsafe { __host_error(message.as_mut_ptr()) };
        Err(String::from_utf8_lossy(&message).into_owned())
    }
}
