// A wide screen shows every pane, and an editor can be folded away. A narrow one shows one at a time.

import { find } from "./dom.ts";
import { FILES, type File } from "./work.ts";

export type Pane = File | "results";

const PANES: readonly Pane[] = [...FILES, "results"];
const fold = (file: File): HTMLButtonElement => find(`#${file}-fold`, HTMLButtonElement);
const tab = (pane: Pane): HTMLButtonElement => find(`nav [aria-controls="${pane}"]`, HTMLButtonElement);

export function startPanes(): void {
  for (const pane of PANES) tab(pane).addEventListener("click", () => showPane(pane));
  for (const file of FILES)
    fold(file).addEventListener("click", () => unfold(file, fold(file).ariaExpanded !== "true"));
}

export function showPane(shown: Pane): void {
  for (const pane of PANES) {
    tab(pane).ariaCurrent = String(pane === shown);
    find(`#${pane}`, HTMLElement).classList.toggle("current", pane === shown);
  }
  if (shown !== "results") unfold(shown, true);
}

export function unfold(file: File, isOpen: boolean): void {
  fold(file).ariaExpanded = String(isOpen);
}

/** Shows on a pane's tab how many errors or denials it holds. */
export function badge(pane: Pane, count: number): void {
  find(`nav [aria-controls="${pane}"] .badge`, HTMLElement).textContent = count > 0 ? String(count) : "";
}
