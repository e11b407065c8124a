import { button, find } from "../dom.ts";
import type { Judgement } from "../engine/protocol.ts";
import { is, VERDICTS, type Verdict } from "./verdict.ts";

/** So few cards can be taken in at a glance. */
const MAX_UNFILTERED = 5;

/** The buttons and the search field above the cards. */
export class Filter {
  private readonly bar = find("#filter", HTMLElement);
  private readonly search = find("#search", HTMLInputElement);
  private readonly buttons = new Map<Verdict | "all", HTMLButtonElement>();
  private chosen: Verdict | "all" = "all";

  constructor(onChange: () => void) {
    for (const choice of ["all", ...VERDICTS] as const) {
      const choose = (): void => {
        this.chosen = choice;
        onChange();
      };
      this.buttons.set(choice, button(`chip ${choice}`, choice, choose));
    }
    this.search.before(...this.buttons.values());
    this.search.addEventListener("input", onChange);
  }

  reset(): void {
    this.chosen = "all";
    this.search.value = "";
  }

  /** Counts the objects on the buttons, and gives those that pass. */
  apply(objects: Judgement[]): Judgement[] {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = words.length > 0 ? objects.filter((object) => hasAll(words, object)) : objects;
    const among = (choice: Verdict | "all"): Judgement[] => found.filter((it) => choice === "all" || is(choice, it));
    for (const [choice, chip] of this.buttons) {
      const count = among(choice).length;
      chip.textContent = `${count} ${choice === "all" ? "in all" : choice}`;
      chip.hidden = count === 0 && choice !== "all" && choice !== this.chosen;
      chip.ariaPressed = String(choice === this.chosen);
    }
    const isInUse = words.length > 0 || this.chosen !== "all" || this.bar.contains(document.activeElement);
    this.bar.hidden = objects.length <= MAX_UNFILTERED && !isInUse;
    return among(this.chosen);
  }
}

function hasAll(words: string[], object: Judgement): boolean {
  const parts = [object.title, object.exposure?.level, ...object.roles, ...object.findings.map((it) => it.message)];
  const text = parts.join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}
