//! `make order`: lists the functions that the benchmark's requests call, in `dev/layout/order.txt`.

use std::{env, fs};

use anyhow::{Context, Result};
use policy_host::{Policy, payload};

const ORDER: &str = "dev/layout/order.txt";

fn main() -> Result<()> {
    let path = env::args().nth(1).context("usage: order LINKED.wasm")?;
    let linked = fs::read(&path).with_context(|| format!("cannot read {path}"))?;
    let traced = Policy::from_bytes(&layout::traced(&linked)?)?;
    let mut order = Vec::new();
    for (_, request) in benches::requests()? {
        let trace = traced.call("validate", &payload(&benches::settings()?, &request))?.reply;
        for name in layout::called_functions(&linked, &trace)? {
            if !order.contains(&name) {
                order.push(name);
            }
        }
    }
    fs::write(ORDER, order.join("\n") + "\n").context(ORDER)
}
