//! `layout LINKED.wasm ORDER.txt OUTPUT.wasm`

use std::{env, fs};

use anyhow::{Context, Result, bail};

fn main() -> Result<()> {
    let [_, linked, order, output] = &*Vec::from_iter(env::args()) else {
        bail!("usage: layout LINKED.wasm ORDER.txt OUTPUT.wasm");
    };
    let linked = fs::read(linked).with_context(|| format!("cannot read {linked}"))?;
    let order = fs::read_to_string(order).with_context(|| format!("cannot read {order}"))?;
    let module = layout::lay_out(&linked, &Vec::from_iter(order.lines()))?;
    fs::write(output, module).with_context(|| format!("cannot write {output}"))
}
