import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { element } from "../dom.ts";
import { call } from "../engine/client.ts";
import { choices, inSettings, schemaAt } from "./schema.ts";
import { wordAt, type Word } from "./words.ts";

/** What `explain` says of a key, if the catalog has it. */
export async function explanation(key: string): Promise<HTMLElement | null> {
  const providers = (await call("explain", key)).flatMap(({ provider, facts }) => [
    element("strong", "", provider),
    element("dl", "", ...facts.flatMap(([label, fact]) => [element("dt", "", label), element("dd", "", fact)])),
  ]);
  return providers.length > 0 ? element("div", "help", ...providers) : null;
}

function description({ path, role, text }: Word): HTMLElement | null {
  const schema = role === "key" ? schemaAt([...inSettings(path), text]) : undefined;
  if (!schema?.description) return null;
  const values = choices(schema).join(", ");
  return element(
    "div",
    "help",
    element("strong", "", text),
    element("p", "", schema.description),
    values && element("p", "", `One of: ${values}`),
  );
}

function hover(help: (word: Word) => Promise<HTMLElement | null>): Extension {
  return hoverTooltip(async (view, position) => {
    const word = wordAt(view.state.doc, position);
    const dom = word && (await help(word));
    return dom ? { pos: word.from, end: word.to, create: () => ({ dom }) } : null;
  });
}

export const hoverSettings = hover(async (word) => description(word) ?? explanation(word.text));
export const hoverManifests = hover((word) => explanation(word.text));
