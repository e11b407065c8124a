import type { Judgement } from "../engine/protocol.ts";

/** From the most pressing to the least. An object may be both warned and repaired. */
export const VERDICTS = ["denied", "warned", "repaired", "unchanged"] as const;
export type Verdict = (typeof VERDICTS)[number];

const TESTS: Record<Verdict, (judgement: Judgement) => boolean> = {
  denied: ({ admitted }) => !admitted,
  warned: (judgement) => warnings(judgement) > 0,
  repaired: ({ admitted, changes }) => admitted && changes.length > 0,
  unchanged: ({ admitted, changes }) => admitted && changes.length === 0,
};

export function is(verdict: Verdict, judgement: Judgement): boolean {
  return TESTS[verdict](judgement);
}

export function worst(judgement: Judgement): Verdict {
  return VERDICTS.find((verdict) => is(verdict, judgement)) ?? "unchanged";
}

export function warnings({ findings }: Judgement): number {
  return findings.filter(({ outcome }) => outcome === "warned").length;
}
