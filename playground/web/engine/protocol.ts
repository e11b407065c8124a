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
  field: Change["field"] | "spec";
  /** Empty for a finding about the whole object. */
  key: string;
  /** Such as `rule NAME`, or `input` for a gap in what was entered. */
  source: string;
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

export interface Approval {
  owner: string;
  reason: string;
  until: string | null;
}

/** One of the objects of `service-annotations check --format json`, and its title. */
export interface Judgement {
  line: number;
  title: string;
  /** The policy to deploy is not sent it. */
  isLeftOut: boolean;
  operation: "CREATE" | "UPDATE";
  roles: string[];
  admitted: boolean;
  exposure: Exposure | null;
  /** The one without which it would be above a limit. */
  approval: Approval | null;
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
  /** Leads in the notes, or says that there is nothing to note. */
  summary?: string | null;
  notes: string[];
}

export interface CatalogKey {
  name: string;
  provider: string;
  field: Change["field"];
  deprecated: boolean;
  values: string[];
  /** It is at home on any object. */
  anywhere: boolean;
  onServices: boolean;
  onIngresses: boolean;
  /** Patterns of the other kinds that it is meant for, where they are all known. */
  kinds: string[];
  /** Where it belongs, in words, if not on a Service. */
  belongs: string | null;
}

export interface Catalog {
  /** Each `brings` itself, and the Ingress controllers that come with it. */
  providers: { name: string; title: string; brings: string[] }[];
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
  /** That of the policy which holds these settings. */
  ownModule: { input: string; output: string | null };
  catalog: { input: null; output: Catalog };
  explain: { input: string; output: Explanation[] };
}

export interface Request<Name extends keyof Calls = keyof Calls> {
  id: number;
  name: Name;
  input: Calls[Name]["input"];
}

export type Reply = { id: number; output: unknown } | { failure: string };
