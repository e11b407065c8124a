// The first release kept two drafts in the tab, each with its address, and gave its history entries no names.

import { isWork } from "../work.ts";
import * as drafts from "./drafts.ts";
import * as earlier from "./earlier.ts";
import * as tab from "./tab.ts";

/** The name of such a draft, until an entry with its address takes it over. */
export const nameAt = (hash: string): string => `address ${hash}`;

export function importDrafts(): void {
  const taken = new Set<string>();
  const found = ["current", "replaced"].flatMap((slot) => {
    const { hash, work } = (tab.get(slot) ?? {}) as { hash?: unknown; work?: unknown };
    if (typeof hash !== "string" || !isWork(work)) return [];
    // All work that is too long for a link has the same address.
    const entry = taken.has(hash) ? tab.newName() : nameAt(hash);
    taken.add(hash);
    // The tab may have no room for both copies.
    tab.remove(slot);
    return [{ entry, work }];
  });
  for (const { entry, work } of found.toReversed()) {
    void drafts.write(entry, work);
    earlier.add(entry, work);
  }
}
