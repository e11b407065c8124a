//! Small modules, run before and after the layout.
#![cfg(test)]

use layout::{called_functions, lay_out, traced};
use policy_host::Policy;

/// It calls the slot that the payload's length names, less two, as the type that the operation's length names.
const MODULE: &str = r#"(module
    (type $binary (func (param i32 i64) (result i32)))
    (type $same_again (func (param i32 i64) (result i32)))
    (type $nullary (func (result i32)))
    (type $of_no_function (func (param f32) (result i32)))
    (import "wapc" "__guest_response" (func $reply (param i32 i32)))
    (import "wapc" "__host_error_len" (func $imported (type $nullary)))
    (memory (export "memory") 1)
    (table 10 10 funcref)
    (elem (i32.const 1) $subtract $seven $multiply $imported)
    (elem (i32.const 7) $subtract $nested)
    (func $subtract (type $binary) (i32.sub (local.get 0) (i32.wrap_i64 (local.get 1))))
    (func $seven (type $nullary) (i32.const 7))
    (func $multiply (type $same_again) (i32.mul (local.get 0) (i32.wrap_i64 (local.get 1))))
    (func $nested (type $nullary) (call_indirect (type $binary) (call $seven) (i64.const 6) (i32.const 3)))
    (func $pick (param $type i32) (param $slot i32) (result i32)
        (if (i32.eq (local.get $type) (i32.const 1))
            (then (return (call_indirect (type $binary) (i32.const 9) (i64.const 4) (local.get $slot)))))
        (if (i32.eq (local.get $type) (i32.const 2))
            (then (return (call_indirect (type $nullary) (local.get $slot)))))
        (call_indirect (type $of_no_function) (f32.const 0) (local.get $slot)))
    (func $entry (export "__guest_call") (param i32 i32) (result i32)
        (i32.store (i32.const 1000) (call $pick (local.get 0) (i32.sub (local.get 1) (i32.const 2))))
        (call $reply (i32.const 1000) (i32.const 1))
        (i32.const 1))
)"#;

/// The type, the slot and the result of each call that does not trap.
fn results(module: &[u8]) -> Vec<(usize, usize, u8)> {
    let policy = Policy::from_bytes(module).unwrap();
    let calls = (1..=3).flat_map(|ty| (0..15).map(move |length| (ty, length)));
    let result = |(ty, length)| {
        let call = policy.call(&"x".repeat(ty), &vec![0; length]).ok()?;
        Some((ty, length - 2, call.reply[0]))
    };
    calls.filter_map(result).collect()
}

#[test]
fn every_call_gives_the_same_result_or_trap_in_any_order() {
    let linked = wat::parse_str(MODULE).unwrap();
    let expected = [(1, 1, 5), (1, 3, 36), (1, 7, 5), (2, 2, 7), (2, 4, 0), (2, 8, 42)];
    assert_eq!(results(&linked), expected);
    for first in
        [&[][..], &["entry", "pick", "nested", "multiply", "seven"], &["gone", "reply", "seven", "seven"]]
    {
        assert_eq!(results(&lay_out(&linked, first).unwrap()), expected, "{first:?}");
    }
}

#[test]
fn the_named_functions_come_first_and_the_table_and_names_go() {
    let module = |functions: &str| wat::parse_str(format!("(module (table 1 funcref) {functions})")).unwrap();
    let [a, b, c] = ["(func $a nop)", "(func $b call $a)", "(func $c call $b)"];
    let laid_out = lay_out(&module(&[a, b, c].concat()), &["c", "gone", "a"]).unwrap();
    let expected =
        wat::parse_str("(module (table 1 funcref) (func call 2) (func nop) (func call 1))").unwrap();
    assert_eq!(laid_out, lay_out(&expected, &[]).unwrap());
    for payload in wasmparser::Parser::new(0).parse_all(&laid_out) {
        match payload.unwrap() {
            wasmparser::Payload::TableSection(tables) => assert_eq!(tables.count(), 0),
            wasmparser::Payload::CustomSection(section) => panic!("{} is left", section.name()),
            _ => {}
        }
    }
}

#[test]
fn a_table_that_could_change_is_refused() {
    for (parts, cause) in [
        (r#"(table (export "table") 1 funcref)"#, "not valid without its table"),
        ("(table 1 funcref) (func (table.set (i32.const 0) (ref.null func)))", "not valid without its table"),
        (r#"(import "host" "table" (table 1 funcref))"#, "the import table is no function"),
        ("(table 1 funcref) (func $f) (elem func $f)", "a plain list"),
        (
            "(table 3 funcref) (func $f) (elem (offset (i32.add (i32.const 1) (i32.const 1))) $f)",
            "a fixed slot",
        ),
    ] {
        let error = lay_out(&wat::parse_str(format!("(module {parts})")).unwrap(), &[]).unwrap_err();
        assert!(error.to_string().contains(cause), "{parts}: {error}");
    }
}

#[test]
fn a_trace_names_the_functions_by_their_first_calls() {
    let linked = wat::parse_str(MODULE).unwrap();
    let trace = Policy::from_bytes(&traced(&linked).unwrap()).unwrap().call("xx", &[0; 10]).unwrap().reply;
    assert_eq!(called_functions(&linked, &trace).unwrap(), ["entry", "pick", "nested", "seven", "multiply"]);
}
