// The list of the user's own drafts. Back does not reach them all: a browser forgets the entries
// ahead of a new one, and keeps only some dozens.

import { counted } from "../dom.ts";
import type { Work } from "../work.ts";
import * as tab from "./tab.ts";

export interface Earlier {
  entry: string;
  label: string;
}

const NAME = "earlier";

/** The list, while the tab refuses it. */
let unstored: Earlier[] | undefined;

/** The one that was shown last comes first. */
export function all(): Earlier[] {
  const stored = unstored ?? tab.get(NAME);
  return Array.isArray(stored) ? (stored as Earlier[]) : [];
}

export function add(entry: string, work: Work): void {
  keep([{ entry, label: label(work) }, ...without(entry)]);
}

export function moveToFront(entry: string): void {
  keep([...all().filter((it) => it.entry === entry), ...without(entry)]);
}

export function remove(entry: string): void {
  keep(without(entry));
}

export function without(entry: string): Earlier[] {
  return all().filter((it) => it.entry !== entry);
}

function keep(list: Earlier[]): void {
  unstored = tab.set(NAME, list) ? undefined : list;
}

/** Such as `14:05:31, 26 lines`. */
function label({ settings, manifests, stored }: Work): string {
  const texts = [settings, manifests, stored].filter(Boolean);
  const lines = texts.reduce((count, text) => count + text.trimEnd().split("\n").length, 0);
  return `${new Date().toLocaleTimeString()}, ${counted(lines, "line")}`;
}
