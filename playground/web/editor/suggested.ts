// Which of the catalog's keys are worth suggesting: those of the listed providers, for the kind at hand.

import type { Text } from "@codemirror/state";
import type { Catalog, CatalogKey } from "../engine/protocol.ts";
import { inSettings } from "./schema.ts";
import { firstWords, ITEM, wordsAround, type Word } from "./words.ts";

/** The items of a list in the settings. In `path`, `*` is any name. */
function items(settings: Text, ...path: string[]): string[] {
  const isItem = (word: Word): boolean => {
    const steps = inSettings(word.path);
    return steps.length === path.length + 1 && [...path, ITEM].every((step, at) => step === "*" || step === steps[at]);
  };
  return firstWords(settings).flatMap((word) => (isItem(word) ? word.text : []));
}

/** Those that the settings list, or else all, as for the engine. */
export function listedProviders({ providers }: Catalog, settings: Text): Catalog["providers"] {
  const names = items(settings, "providers");
  const listed = providers.filter(({ name }) => names.includes(name));
  return listed.length > 0 ? listed : providers;
}

/** Kinds are written as in a role: `Kind` for the core group, else `group/Kind`. None stand for any. */
export function suggestedKeys(catalog: Catalog, settings: Text, kinds: string[]): CatalogKey[] {
  const listed = listedProviders(catalog, settings);
  const isListed = (key: CatalogKey, kind?: string): boolean =>
    listed.some(({ name, brings }) => (kind === "Service" ? name === key.provider : brings.includes(key.provider)));
  return catalog.keys.filter((key) =>
    kinds.length > 0 ? kinds.some((kind) => isListed(key, kind) && fits(key, kind)) : isListed(key),
  );
}

/** The kinds that some rule's verbs could apply to. */
export function kindsOfRules(settings: Text): string[] {
  const kinds = items(settings, "roles", "*", "kinds");
  return kinds.some((kind) => kind.includes("*")) ? [] : ["Service", ...kinds];
}

/** The kind of the object that holds a word under its `metadata`, if it has one yet. */
export function kindOfManifest(doc: Text, word: Word): string[] {
  const owner = word.path.slice(0, word.path.lastIndexOf("metadata"));
  if (owner.at(-1) === "template") return ["Pod"];
  const words = wordsAround(doc, word.from);
  const field = (name: string): string | undefined =>
    words.find(({ path, role }) => role === "value" && path.join() === name)?.text;
  const [kind, apiVersion = ""] = [field("kind"), field("apiVersion")];
  return kind ? [apiVersion.slice(0, apiVersion.indexOf("/") + 1) + kind] : [];
}

function fits(key: CatalogKey, qualified: string): boolean {
  const kind = qualified.slice(qualified.indexOf("/") + 1);
  if (key.anywhere) return true;
  if (qualified === "Service") return key.onServices;
  if (key.kinds.length > 0) return key.kinds.some((pattern) => matches(pattern, qualified));
  // A Gateway's controller copies its annotations to the Service that it makes.
  if ((kind === "Ingress" && key.onIngresses) || (kind === "Gateway" && key.onServices)) return true;
  // Where the catalog has no list of kinds, it has words such as "Ingresses and routes".
  const noun = kind.endsWith("Route") ? "route" : kind.toLowerCase().replace(/y$/, "");
  return (key.belongs ?? "").split(" ").some((word) => word.toLowerCase().startsWith(noun));
}

function matches(pattern: string, text: string): boolean {
  return new RegExp(`^${pattern.replaceAll(".", "\\.").replaceAll("*", ".*")}$`).test(text);
}
