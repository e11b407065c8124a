/** The three editors. */
export const FILES = ["settings", "manifests", "stored"] as const;
export type File = (typeof FILES)[number];

const PARTS = [...FILES, "namespace"] as const;

/** All that a user has entered. An empty `namespace` is one that was not given. */
export type Work = Record<(typeof PARTS)[number], string>;

export const EMPTY: Work = { settings: "", manifests: "", stored: "", namespace: "" };

export function isSame(one: Work, other: Work): boolean {
  return PARTS.every((part) => one[part] === other[part]);
}

export function lengthOf(work: Work): number {
  return FILES.reduce((length, file) => length + work[file].length, 0);
}

export function isWork(value: unknown): value is Work {
  return PARTS.every((part) => typeof (value as Partial<Work> | null)?.[part] === "string");
}

export function within<Item extends { file: File }>(file: File, items: Item[]): Item[] {
  return items.filter((item) => item.file === file);
}
