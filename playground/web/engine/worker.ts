import init, * as engine from "../../generated/engine.js";
import type { Work } from "../work.ts";
import { blameKeys } from "./blame.ts";
import type { Calls, Checked, Reply, Request } from "./protocol.ts";

const CALLS: { [Name in keyof Calls]: (input: Calls[Name]["input"]) => unknown } = {
  check: (work) => {
    const checked = JSON.parse(engine.check(read(work))) as Checked;
    blameKeys(checked, work.manifests);
    return checked;
  },
  fix: (work) => parse(engine.fix(read(work))),
  pair: ({ settings, module, resources }) => parse(engine.manifest(settings, module, resources)),
  ownModule: (settings) => parse(engine.own_module(settings)),
  catalog: () => parse(engine.catalog()),
  explain: (key) => parse(engine.explain(key)),
};

const parse = (json: string): unknown => JSON.parse(json);

let loaded: Promise<unknown> | undefined;

/** The function that takes it frees it. */
function read({ settings, manifests, stored, namespace }: Work): engine.Work {
  return new engine.Work(settings, manifests, stored, namespace, new Date().toISOString());
}

async function answer<Name extends keyof Calls>({ id, name, input }: Request<Name>): Promise<Reply> {
  try {
    await (loaded ??= init({ module_or_path: new URL("engine.wasm", import.meta.url) }));
    return { id, output: CALLS[name](input) };
  } catch (error) {
    return { failure: String(error) };
  }
}

addEventListener("message", ({ data }: MessageEvent<Request>) => void answer(data).then((reply) => postMessage(reply)));
