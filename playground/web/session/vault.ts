// IndexedDB, for work that is too large for session storage. It outlives the tab, and a pasted cluster must not
// linger on the disk. So a record is encrypted, and only its receipt, which stays with the tab, has the key.

import type { Work } from "../work.ts";
import { newName } from "./tab.ts";

const DATABASE = "service-annotations-playground";
const STORE = "drafts";
/** No page learns that a tab has closed, so its records are deleted by age. */
const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;
const CIPHER = "AES-GCM";

export interface Receipt {
  record: string;
  key: number[];
}

interface Sealed {
  written: number;
  iv: Uint8Array<ArrayBuffer>;
  data: ArrayBuffer;
}

/** A duplicated tab starts with the same receipts, so each page load writes records of its own. */
const page = newName();
const key = [...crypto.getRandomValues(new Uint8Array(32))];
let database: Promise<IDBDatabase> | undefined;

/** It fails if the storage is full or switched off, and over plain HTTP, where a page may not encrypt. */
export async function put(name: string, work: Work): Promise<Receipt> {
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const plain = new TextEncoder().encode(JSON.stringify(work));
  const data = await crypto.subtle.encrypt({ name: CIPHER, iv }, await imported(key), plain);
  const record = `${page}/${name}`;
  await transact((store) => store.put({ written: Date.now(), iv, data } satisfies Sealed, record));
  return { record, key };
}

export async function get(receipt: Receipt): Promise<unknown> {
  const { iv, data } = (await transact((store) => store.get(receipt.record))) as Sealed;
  const plain = await crypto.subtle.decrypt({ name: CIPHER, iv }, await imported(receipt.key), data);
  return JSON.parse(new TextDecoder().decode(plain));
}

export async function deleteOld(kept: Receipt[]): Promise<void> {
  const isOld = IDBKeyRange.upperBound(Date.now() - MAX_AGE_MS);
  for (const old of await transact((store) => store.index("written").getAllKeys(isOld))) {
    if (!kept.some(({ record }) => record === old)) await transact((store) => store.delete(old));
  }
}

function imported(bytes: number[]): Promise<CryptoKey> {
  return crypto.subtle.importKey("raw", Uint8Array.from(bytes), CIPHER, false, ["encrypt", "decrypt"]);
}

async function transact<Result>(act: (store: IDBObjectStore) => IDBRequest<Result>): Promise<Result> {
  const transaction = (await (database ??= open())).transaction(STORE, "readwrite");
  const request = act(transaction.objectStore(STORE));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(new Error("the transaction failed"));
  });
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE).createIndex("written", "written");
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(new Error("the database did not open"));
  });
}
