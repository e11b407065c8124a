import init, * as engine from "../../generated/engine.js";
import type { Work } from "../work.ts";
import type { Calls, Reply, Request } from "./protocol.ts";

const CALLS: { [Name in keyof Calls]: (input: Calls[Name]["input"]) => string } = {
  check: (work) => engine.check(read(work)),
  fix: (work) => engine.fix(read(work)),
  pair: ({ settings, module, resources }) => engine.manifest(settings, module, resources),
  catalog: () => engine.catalog(),
  explain: (key) => engine.explain(key),
};

let loaded: Promise<unknown> | undefined;

/** The function that takes it frees it. */
function read({ settings, manifests, stored, namespace }: Work): engine.Work {
  return new engine.Work(settings, manifests, stored, namespace, new Date().toISOString());
}

async function answer<Name extends keyof Calls>({ id, name, input }: Request<Name>): Promise<Reply> {
  try {
    await (loaded ??= init({ module_or_path: new URL("engine.wasm", import.meta.url) }));
    return { id, output: JSON.parse(CALLS[name](input)) };
  } catch (error) {
    return { failure: String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => void answer(data).then((reply) => postMessage(reply)));
