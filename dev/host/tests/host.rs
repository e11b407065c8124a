//! The host against modules small enough to know what they must do.
#![allow(clippy::unwrap_used, clippy::indexing_slicing)]

use policy_host::{MEMORY_LIMIT, Policy, payload, request};
use serde_json::json;

/// A module whose `__guest_call` has this body, with the operation at 0 and the payload at 100.
fn module(body: &str) -> Vec<u8> {
    wat::parse_str(format!(
        r#"(module
            (import "wapc" "__guest_request" (func $request (param i32 i32)))
            (import "wapc" "__guest_response" (func $respond (param i32 i32)))
            (import "wapc" "__guest_error" (func $fail (param i32 i32)))
            (import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
            (memory (export "memory") 1)
            (global $log (mut i32) (i32.const 0))
            (func $note (param i32) (global.set $log (i32.add (i32.mul (global.get $log) (i32.const 10)) (local.get 0))))
            (func (export "wapc_init") (call $note (i32.const 2)))
            (func (export "_start") (call $note (i32.const 1)))
            (func (export "__guest_call") (param $operation i32) (param $payload i32) (result i32)
                (call $request (i32.const 0) (i32.const 100))
                {body}))"#
    ))
    .unwrap()
}

const ECHO: &str = "(call $respond (i32.const 100) (local.get $payload)) (i32.const 1)";

fn error_of(body: &str) -> String {
    format!("{:#}", Policy::from_bytes(&module(body)).unwrap().call("validate", b"why").unwrap_err())
}

#[test]
fn the_payload_goes_in_and_the_reply_comes_out() {
    for policy in [Policy::from_bytes(&module(ECHO)), Policy::unmetered(&module(ECHO))] {
        let call = policy.unwrap().call("validate", b"hello").unwrap();
        assert_eq!((call.reply.as_slice(), call.memory), (b"hello".as_slice(), 65_536));
    }
}

#[test]
fn every_call_gets_a_fresh_instance_initialised_in_order() {
    let body = "(i32.store8 (i32.const 0) (global.get $log)) (call $respond (i32.const 0) (i32.const 1)) (i32.const 1)";
    let policy = Policy::from_bytes(&module(body)).unwrap();
    for _ in 0..2 {
        assert_eq!(policy.call("validate", b"").unwrap().reply, [12]);
    }
}

#[test]
fn instructions_are_counted_exactly() {
    let count =
        |body: &str| Policy::from_bytes(&module(body)).unwrap().call("validate", b"").unwrap().instructions;
    assert_eq!(count(&format!("{ECHO} (i32.const 1) (i32.add)")) - count(ECHO), 2);
}

#[test]
fn memory_stops_growing_at_the_limit() {
    let body =
        format!("(loop $more (br_if $more (i32.ne (memory.grow (i32.const 1)) (i32.const -1)))) {ECHO}");
    assert_eq!(
        Policy::from_bytes(&module(&body)).unwrap().call("validate", b"").unwrap().memory,
        MEMORY_LIMIT
    );
}

#[test]
fn wasi_works() {
    let body = "(drop (call $random (i32.const 0) (i32.const 16))) (call $respond (i32.const 0) (i32.const 16)) (i32.const 1)";
    let policy = Policy::from_bytes(&module(body)).unwrap();
    assert_ne!(policy.call("", b"").unwrap().reply, policy.call("", b"").unwrap().reply);
}

#[test]
fn traps_and_failures_are_errors() {
    assert!(error_of("unreachable").contains("unreachable"));
    assert!(
        error_of("(call $respond (i32.const 65535) (i32.const 2)) (i32.const 1)")
            .contains("outside its memory")
    );
    assert_eq!(error_of("(call $fail (i32.const 100) (i32.const 3)) (i32.const 0)"), "validate failed: why");
}

#[test]
fn a_request_takes_its_kind_and_operation_from_the_objects() {
    let bucket =
        json!({"apiVersion": "s3.services.k8s.aws/v1alpha1", "kind": "Bucket", "metadata": {"name": "logs"}});
    let (create, update) = (request(&bucket, None), request(&bucket, Some(&bucket)));
    assert_eq!(
        create["kind"],
        json!({"group": "s3.services.k8s.aws", "version": "v1alpha1", "kind": "Bucket"})
    );
    assert_eq!((&create["operation"], create.get("oldObject")), (&json!("CREATE"), None));
    assert_eq!((&update["operation"], update.get("oldObject")), (&json!("UPDATE"), Some(&bucket)));
}

#[test]
fn a_payload_is_compact_and_sorted() {
    assert_eq!(payload(&json!({"b": 1, "a": 2}), &json!({})), br#"{"request":{},"settings":{"a":2,"b":1}}"#);
}
