// The work goes after the `#`, which a browser sends to no server. docs/playground.md has the formats.

import { EMPTY, FILES, isSame, isWork, lengthOf, type Work } from "../work.ts";
import { EXAMPLES, exampleNamed, exampleOf } from "./examples.ts";

/** Chat and mail programs cut longer links. */
const MAX_LINK_LENGTH = 32_000;
/** Text this long is not worth compressing at each pause, only to find that it does not fit. */
const MAX_TEXT_LENGTH = 1_000_000;

/** Stands in the address for work that no link can hold. */
export const TOO_LONG = "#too-long";

export interface Opened {
  work: Work;
  problem?: string;
}

const INCOMPLETE = "This link is incomplete";
const ASK_AGAIN = "Ask for the whole of it.";

/** The hash of an example, or of no work at all. */
export function shortHash(work: Work): string | undefined {
  if (isSame(work, EMPTY)) return "#empty";
  const example = exampleOf(work);
  return example && `#${new URLSearchParams({ example: example.name }).toString()}`;
}

export async function hashOf(work: Work): Promise<string> {
  const short = shortHash(work);
  if (short) return short;
  if (lengthOf(work) > MAX_TEXT_LENGTH) return TOO_LONG;
  const hash = `#v2=${await pack(work)}`;
  return hash.length > MAX_LINK_LENGTH ? TOO_LONG : hash;
}

export async function open(hash: string): Promise<Opened> {
  if (hash === "") return { work: EXAMPLES[0].work };
  if (hash === "#empty") return { work: EMPTY };
  if (hash === TOO_LONG) return nothing("The work behind this address was too long for a link. Ask for its files.");

  const fields = new URLSearchParams(hash.slice(1));
  if (FILES.some((file) => fields.has(file))) return openFirstFormat(fields);
  const name = fields.get("example");
  if (name) return exampleNamed(name) ?? nothing(`There is no example named “${name}”. Choose one from the list.`);
  const work = await unpack(fields.get("v2") ?? "").catch(() => undefined);
  return isWork(work) ? { work } : nothing(`${INCOMPLETE} or damaged, so nothing was opened. ${ASK_AGAIN}`);
}

function nothing(problem: string): Opened {
  return { work: EMPTY, problem };
}

/** It has no checksum. But it always has all three texts, with `stored` last, and a file ends its last line. */
function openFirstFormat(fields: URLSearchParams): Opened {
  const work = { ...EMPTY };
  for (const file of FILES) work[file] = fields.get(file) ?? "";
  if (!FILES.every((file) => fields.has(file))) {
    return { work, problem: `${INCOMPLETE}, so the verdicts may not be those that its sender saw. ${ASK_AGAIN}` };
  }
  if (work.stored !== "" && !work.stored.endsWith("\n")) {
    return { work, problem: "This link may be incomplete: its stored objects end in the middle of a line." };
  }
  return { work };
}

/** gzip ends in a checksum and a length, so a cut anywhere fails to unpack. */
async function pack(work: Work): Promise<string> {
  const stream = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(text: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
