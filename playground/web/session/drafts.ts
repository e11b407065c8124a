// The work of each history entry, by the entry's name. The tab has a slot for each, with the work or the vault's receipt.

import { isWork, lengthOf, type Work } from "../work.ts";
import * as tab from "./tab.ts";
import * as vault from "./vault.ts";

/** Longer work goes to the vault, so that the tab always has room for the last keys before a reload. */
const MAX_LENGTH_IN_TAB = 50_000;
const SLOT = "draft/";

type Slot = { work?: unknown; receipt?: vault.Receipt } | null;

/** What a reload would lose. */
const unstored = new Map<string, Work>();
/** Writes to the vault go one at a time, so that the last one stays. */
let queue: Promise<unknown> = Promise.resolve();

const slot = (entry: string): Slot => tab.get(SLOT + entry) as Slot;

export function has(entry: string): boolean {
  return unstored.has(entry) || slot(entry) !== null;
}

export async function read(entry: string): Promise<Work | undefined> {
  const { work, receipt } = slot(entry) ?? {};
  const found = unstored.get(entry) ?? work ?? (receipt && (await vault.get(receipt).catch(() => undefined)));
  return isWork(found) ? found : undefined;
}

/** It can be read at once. The promise is fulfilled when it is stored, or cannot be. */
export async function write(entry: string, work: Work): Promise<void> {
  unstored.set(entry, work);
  if (lengthOf(work) <= MAX_LENGTH_IN_TAB && store(entry, { work })) return;
  const isLatest = (): boolean => unstored.get(entry) === work;
  queue = queue.then(async () => {
    const receipt = isLatest() && (await vault.put(entry, work).catch(() => undefined));
    if (isLatest()) store(entry, receipt ? { receipt } : { work });
  });
  await queue;
}

export function remove(entry: string): void {
  unstored.delete(entry);
  tab.remove(SLOT + entry);
}

/** For a page that is going away, and cannot wait for the vault. Whether all is stored. */
export function storeNow(): boolean {
  for (const [entry, work] of unstored) store(entry, { work });
  return unstored.size === 0;
}

/** Whether the browser has refused some work, once the writes so far have ended. */
export async function isRefused(): Promise<boolean> {
  const asked = [...unstored];
  await queue;
  return asked.some(([entry, work]) => unstored.get(entry) === work);
}

/** Moves to the vault what the last page left in the tab for lack of time, and deletes what closed tabs left there. */
export function tidy(): void {
  const receipts: vault.Receipt[] = [];
  for (const name of tab.names().filter((name) => name.startsWith(SLOT))) {
    const entry = name.slice(SLOT.length);
    const { work, receipt } = slot(entry) ?? {};
    if (receipt) receipts.push(receipt);
    if (isWork(work) && lengthOf(work) > MAX_LENGTH_IN_TAB && !unstored.has(entry)) void write(entry, work);
  }
  vault.deleteOld(receipts).catch(() => undefined);
}

function store(entry: string, content: Slot): boolean {
  return tab.set(SLOT + entry, content) && unstored.delete(entry);
}
