import { isSame, type Work } from "../work.ts";

export interface Example {
  name: string;
  work: Work;
}

/** The build writes them in. */
declare const BUNDLED_EXAMPLES: [Example, ...Example[]];

/** The first is the one that a new visitor sees. */
export const EXAMPLES = BUNDLED_EXAMPLES;

export function exampleNamed(name: string): Example | undefined {
  return EXAMPLES.find((example) => example.name === name);
}

export function exampleOf(work: Work): Example | undefined {
  return EXAMPLES.find((example) => isSame(example.work, work));
}
