import {
  pickedCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  type CompletionSource,
} from "@codemirror/autocomplete";
import type { Text } from "@codemirror/state";
import { call } from "../engine/client.ts";
import type { Catalog, CatalogKey } from "../engine/protocol.ts";
import { explanation } from "./hover.ts";
import { choices, inSettings, isOfType, schemaAt } from "./schema.ts";
import { kindOfManifest, kindsOfRules, listedProviders, suggestedKeys } from "./suggested.ts";
import { firstWords, ITEM, wordBefore, type Word } from "./words.ts";

type Options = (word: Word, doc: Text) => Promise<Completion[]>;

const MAX_WORD_LENGTH = 320;

let fetched: Catalog | undefined;

async function catalog(): Promise<Catalog> {
  return (fetched ??= await call("catalog", null));
}

export const completeSettings = source(async (word, doc) => {
  const path = inSettings(word.path);
  const schema = schemaAt(path);
  if (!schema) return [];
  const isKey = word.role === "key" || (word.role === "either" && isOfType(schema, "object"));
  const [top, , field = "", verb, key, constraint] = path;

  if (isKey && schema.properties) {
    return Object.entries(schema.properties).map(([label, { description = "" }]) =>
      asKey({ label, info: description }, word),
    );
  }
  if (top === "rules" && verb !== undefined && (field === "annotations" || field === "labels")) {
    const keys = suggestedKeys(await catalog(), doc, kindsOfRules(doc));
    if (isKey ? key === undefined : key === ITEM || verb === "rename") return names(keys, field, word, isKey);
    const takesValue = verb === "values" ? constraint === "oneOf" && path.at(-1) === ITEM : path.length === 5;
    if (!isKey && key !== undefined && takesValue) return values(keys, key, word);
  }
  if (isKey && path.join("/") === "network/defaults") {
    return listedProviders(await catalog(), doc).map((it) => asKey(provider(it), word));
  }
  if (isKey) return [];
  if (top === "rules" && verb === ITEM && (field === "roles" || field === "exceptRoles")) return roles(doc);
  if (top === "providers" && path.length === 2) return (await catalog()).providers.map(provider);
  if (top === "network" && path[1] === "ingressClasses") {
    const all = await catalog();
    const unlisted = new Set(all.providers).difference(new Set(listedProviders(all, doc)));
    return choices(schema).flatMap((label) => ([...unlisted].some(({ name }) => name === label) ? [] : { label }));
  }
  return choices(schema).map((label) => ({ label }));
});

export function completeManifests(settings: () => Text): CompletionSource {
  return source(async (word, doc) => {
    const isValue = word.role === "value";
    const [parent, field, key = ""] = word.path.slice(isValue ? -3 : -2);
    if (parent !== "metadata" || (field !== "annotations" && field !== "labels")) return [];
    const keys = suggestedKeys(await catalog(), settings(), kindOfManifest(doc, word));
    return isValue ? values(keys, key, word) : names(keys, field, word, true);
  });
}

function source(options: Options): CompletionSource {
  return async ({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> => {
    const word = wordBefore(state.doc, pos);
    // On an empty line a list would only be in the way.
    if (!word || (word.text === "" && word.role === "either" && !explicit)) return null;
    const hasColon = word.role !== "value" && restOfWord(state.doc, pos, word).hasColon;
    const found = await options(hasColon ? { ...word, role: "key" } : word, state.doc);
    if (!explicit && found.some(({ label }) => label === word.text)) return null;
    return { from: word.from, options: found.map((option) => overWholeWord(option, word, hasColon)) };
  };
}

/** How far a word goes on after the cursor, and whether a colon makes it a key. */
function restOfWord(doc: Text, cursor: number, word: Word): { length: number; hasColon: boolean } {
  const after = doc.sliceString(cursor, Math.min(doc.lineAt(cursor).to, cursor + MAX_WORD_LENGTH));
  const quoted = word.text === "" && !word.isQuoted ? /^(["']).*?\1/.exec(after) : null;
  const { length } = (quoted ?? /^(?:[^\s,\]}"':]|:(?=[^\s"']))*/.exec(after))?.[0] ?? "";
  return { length, hasColon: /^["']?:(?:[\s"']|$)/.test(after.slice(length)) };
}

/** A suggestion replaces the rest of the word too. A key keeps the colon that it has. */
function overWholeWord(option: Completion, word: Word, hasColon: boolean): Completion {
  const insert = typeof option.apply === "string" && !hasColon ? option.apply : option.label;
  return {
    ...option,
    apply: (view, chosen, from, cursor) => {
      const to = cursor + restOfWord(view.state.doc, cursor, word).length;
      view.dispatch({
        changes: { from, to, insert },
        selection: { anchor: from + insert.length },
        annotations: pickedCompletion.of(chosen),
        userEvent: "input.complete",
        scrollIntoView: true,
      });
    },
  };
}

function asKey(option: Completion, { isQuoted }: Word): Completion {
  return isQuoted ? option : { ...option, apply: `${option.label}: ` };
}

function provider({ name, title }: Catalog["providers"][number]): Completion {
  return { label: name, detail: title };
}

function names(all: CatalogKey[], field: CatalogKey["field"], word: Word, isKey: boolean): Completion[] {
  const keys = all.filter((key) => key.field === field);
  return [...Map.groupBy(keys, (key) => key.name)].map(([label, entries]) => {
    const isDeprecated = entries.every((entry) => entry.deprecated);
    const providers = entries.map((entry) => entry.provider).join(", ");
    const option: Completion = {
      label,
      detail: isDeprecated ? `${providers} (deprecated)` : providers,
      boost: isDeprecated ? -50 : 0,
      info: () => explanation(label),
    };
    return isKey ? asKey(option, word) : option;
  });
}

/** Always in quotes: `true`, `off` and `80` are not text without them. */
function values(keys: CatalogKey[], name: string, { isQuoted }: Word): Completion[] {
  const known = new Set(keys.flatMap((key) => (key.name === name ? key.values : [])));
  return [...known].map((label) => ({ label, apply: isQuoted ? label : JSON.stringify(label) }));
}

function roles(doc: Text): Completion[] {
  const named = firstWords(doc).filter(({ path, role }) => role === "key" && inSettings(path).join("/") === "roles");
  const builtIn = choices(schemaAt(["roles", "any", "types", ITEM]));
  return [
    ...named.map(({ text }) => ({ label: text, boost: 1 })),
    ...builtIn.map((label) => ({ label, detail: "built in" })),
  ];
}
