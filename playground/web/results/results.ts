import { button, element, find } from "../dom.ts";
import type { Checked, Judgement } from "../engine/protocol.ts";
import { badge } from "../panes.ts";
import { card, type Actions } from "./card.ts";
import { Filter } from "./filter.ts";
import { is, VERDICTS, worst } from "./verdict.ts";

/** Cards are drawn again after each edit, so only so many at first. */
const PAGE = 50;

/** The cards, with the most pressing first. */
export class Results {
  private readonly pane = find("#results", HTMLElement);
  private readonly scroller = find("#verdicts", HTMLElement);
  private readonly notes = find("#notes", HTMLElement);
  private readonly cards = find("#cards", HTMLElement);
  private readonly filter = new Filter(() => this.fromTop());
  private objects: Judgement[] | undefined;
  private isComplete = false;
  private limit = PAGE;

  constructor(private readonly actions: Actions) {}

  clear(): void {
    this.objects = undefined;
    this.pane.classList.remove("stale");
    this.notes.replaceChildren();
    this.filter.reset();
    this.fromTop();
  }

  setBusy(isBusy: boolean): void {
    this.pane.ariaBusy = String(isBusy);
  }

  /** An error that would take cards away leaves the last ones in place, since it is most often half-typed text. */
  show({ errors, objects, notes }: Checked): void {
    const losesCards = objects.length === 0 || (this.isComplete && objects.length < (this.objects?.length ?? 0));
    if (errors.length > 0 && losesCards) {
      this.markStale();
      return;
    }
    this.isComplete = errors.length === 0;
    const rank = (object: Judgement): number => VERDICTS.indexOf(worst(object));
    this.objects = objects.toSorted((one, other) => rank(one) - rank(other));
    this.pane.classList.remove("stale");
    const messages = notes.filter(({ file }) => file !== "settings").map(({ message }) => message);
    if (!this.isComplete) messages.unshift("Objects with an error have no verdict yet.");
    this.notes.replaceChildren(...messages.map((message) => element("li", "notice warning", message)));
    this.draw();
  }

  markStale(): void {
    if (this.objects?.length) this.pane.classList.add("stale");
    else this.cards.replaceChildren(element("p", "empty", "The verdicts appear once the errors are mended."));
  }

  private fromTop(): void {
    this.limit = PAGE;
    this.draw();
    for (const scroller of [this.pane, this.scroller]) scroller.scrollTop = 0;
  }

  private draw(): void {
    const objects = this.objects ?? [];
    const passing = this.filter.apply(objects);
    const cards = passing.slice(0, this.limit).map((object) => card(object, this.actions));
    const rest = passing.length - cards.length;
    if (rest > 0) cards.push(button("more", `Show ${Math.min(rest, PAGE)} more of ${rest}`, () => this.more()));
    if (this.objects && cards.length === 0) {
      const why =
        objects.length > 0 ? "No object passes this filter." : "Paste a manifest to see what the policy makes of it.";
      cards.push(element("p", "empty", why));
    }
    this.cards.replaceChildren(...cards);
    badge("results", objects.filter((object) => is("denied", object)).length);
  }

  private more(): void {
    const first = this.limit;
    this.limit += PAGE;
    this.draw();
    this.cards.children[first]?.querySelector("button")?.focus();
  }
}
