// The menu of the examples, and of the user's earlier work.

import { element, find } from "./dom.ts";
import type { Earlier } from "./session/earlier.ts";
import { exampleNamed, exampleOf, EXAMPLES } from "./session/examples.ts";
import type { Session } from "./session/session.ts";
import type { Work } from "./work.ts";

const menu = find("#example", HTMLSelectElement);
const drafts = Object.assign(element("optgroup", ""), { label: "Your earlier work" });

export function startMenu(session: Session): void {
  menu.append(...EXAMPLES.map(({ name }) => new Option(name, name)));
  menu.addEventListener("change", () => {
    const example = exampleNamed(menu.value);
    if (example) session.choose(example.work);
    else void session.bringBack(menu.value);
  });
}

/** Shows which example it is, if any. */
export function showInMenu(work?: Work): void {
  menu.value = (work && exampleOf(work)?.name) ?? "";
}

export function listDrafts(earlier: Earlier[]): void {
  drafts.replaceChildren(...earlier.map(({ entry, label }) => new Option(label, entry)));
  if (earlier.length > 0) menu.append(drafts);
  else drafts.remove();
}
