// The footer's one line.

import { button, counted, find, type Child } from "./dom.ts";
import type { Remark } from "./engine/protocol.ts";
import { FILES, within, type File } from "./work.ts";

const NAMES: Record<File, string> = { settings: "settings", manifests: "manifests", stored: "stored objects" };
const status = find("#status", HTMLElement);

export function showSummary(summary: string): void {
  show(false, summary);
}

export function showFailure(text: string): void {
  show(true, text);
}

export function showErrors(errors: Remark[], go: (error: Remark) => void): void {
  const places = FILES.flatMap((file) => {
    const own = within(file, errors);
    const [first] = own;
    return first
      ? [", ", button("link", `${counted(own.length, "error")} in the ${NAMES[file]}`, () => go(first))]
      : [];
  });
  show(true, ...places.slice(1));
}

function show(isFailure: boolean, ...content: Child[]): void {
  status.classList.toggle("failed", isFailure);
  status.replaceChildren(...content);
}
