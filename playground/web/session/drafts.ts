// Session storage outlives a reload but not its tab, so a pasted cluster does not linger on the disk.
// Unlike IndexedDB it is synchronous, and can still be written as the page goes away.

import { isWork, type Work } from "../work.ts";

/** Work, and the address that the page had with it. */
export interface Draft {
  hash: string;
  work: Work;
}

/** What is in the editors, and what an example or a link last replaced. */
type Slot = "current" | "replaced";

const key = (slot: Slot): string => `service-annotations-playground/${slot}`;

export function read(slot: Slot): Draft | undefined {
  try {
    const draft = JSON.parse(sessionStorage.getItem(key(slot)) ?? "{}") as Partial<Draft>;
    return typeof draft.hash === "string" && isWork(draft.work) ? { hash: draft.hash, work: draft.work } : undefined;
  } catch {
    return undefined;
  }
}

/** Whether it was stored: the browser's storage may be full, or switched off. */
export function write(slot: Slot, draft: Draft | undefined): boolean {
  try {
    sessionStorage.removeItem(key(slot));
    if (draft) sessionStorage.setItem(key(slot), JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}
