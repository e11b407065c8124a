import type { Calls, Reply, Request } from "./protocol.ts";

interface Waiting {
  resolve: (output: never) => void;
  reject: (error: Error) => void;
}

const waiting = new Map<number, Waiting>();
let worker: Worker | undefined;
let lastId = 0;

/** Calls the engine, which runs in a worker so that typing never waits for it. */
export function call<Name extends keyof Calls>(
  name: Name,
  input: Calls[Name]["input"],
): Promise<Calls[Name]["output"]> {
  const request: Request<Name> = { id: (lastId += 1), name, input };
  return new Promise((resolve, reject) => {
    waiting.set(request.id, { resolve, reject });
    (worker ??= start()).postMessage(request);
  });
}

function start(): Worker {
  const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  started.addEventListener("error", () => fail("its script did not load"));
  started.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
    if ("failure" in data) {
      fail(data.failure);
      return;
    }
    waiting.get(data.id)?.resolve(data.output as never);
    waiting.delete(data.id);
  });
  return started;
}

/** A module that has trapped cannot be trusted, so the next call starts another. */
function fail(cause: string): void {
  worker?.terminate();
  worker = undefined;
  for (const { reject } of waiting.values()) reject(new Error(cause));
  waiting.clear();
}
