// What the functions of playground/src take and return.

import type { File, Work } from "../work.ts";

/** An error or a note. */
export interface Remark {
  file: File;
  line: number | null;
  message: string;
}

export interface Note extends Remark {
  kind: string;
}

export interface Finding {
  /** A repair that a denial kept from happening, or the same said twice of one key. */
  redundant?: boolean;
  outcome: "repaired" | "denied" | "warned";
  message: string;
  line: number;
}

export interface Change {
  field: "annotations" | "labels";
  key: string;
  before: string | null;
  after: string | null;
}

export interface Exposure {
  level: "private" | "restricted" | "unknown" | "public";
  reason: string;
}

/** One of the objects of `service-annotations check --format json`, and its title. */
export interface Judgement {
  line: number;
  title: string;
  operation: "CREATE" | "UPDATE";
  roles: string[];
  admitted: boolean;
  exposure: Exposure | null;
  findings: Finding[];
  changes: Change[];
  notes: Note[];
  /** Where an object of its name is stored, if it names no namespace itself. */
  storedIn: string[];
}

export interface Checked {
  errors: Remark[];
  notes: Note[];
  objects: Judgement[];
  summary: string;
}

/** What the command would print, or else why it would print nothing. */
export interface Exported {
  text: string | null;
  refusals: string[];
  notes: string[];
}

export interface CatalogKey {
  name: string;
  provider: string;
  field: Change["field"];
  deprecated: boolean;
  values: string[];
}

export interface Catalog {
  providers: { name: string; title: string }[];
  /** A key appears once for each provider that reads it. */
  keys: CatalogKey[];
}

export interface Explanation {
  provider: string;
  facts: [label: string, fact: string][];
}

export interface Calls {
  check: { input: Work; output: Checked };
  fix: { input: Work; output: Exported };
  pair: { input: { settings: string; module: string; resources: string[] }; output: Exported };
  catalog: { input: null; output: Catalog };
  explain: { input: string; output: Explanation[] };
}

export interface Request<Name extends keyof Calls = keyof Calls> {
  id: number;
  name: Name;
  input: Calls[Name]["input"];
}

export type Reply = { id: number; output: unknown } | { failure: string };
