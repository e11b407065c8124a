import { dismiss, notify } from "../notices.ts";
import type { Work } from "../work.ts";
import * as drafts from "./drafts.ts";
import * as link from "./link.ts";

/** Browsers limit how often a page may change its address. */
const PAUSE_MS = 500;

export interface Desk {
  read(): Work;
  load(work: Work): void;
}

/** Keeps the editors, the address and the tab's storage in step, so that no work is lost. */
export class Session {
  /** The address that the editors' work belongs to. */
  private hash = location.hash;
  private replaced = drafts.read("replaced");
  /** Counts edits and loads, so that a link which took a while is not put on newer work. */
  private revision = 0;
  private isEdited = false;
  private pause = 0;

  constructor(private readonly desk: Desk) {}

  async start(): Promise<void> {
    const draft = drafts.read("current");
    if (draft?.hash === this.hash) this.resume(draft.work);
    else await this.follow(draft);
    this.offerWayBack();

    addEventListener("hashchange", () => void this.follow(this.draft()));
    addEventListener("pagehide", () => this.store());
    addEventListener("beforeunload", (event) => {
      if (!this.store()) event.preventDefault();
    });
  }

  edited(): void {
    this.revision += 1;
    this.isEdited = true;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => void this.save(), PAUSE_MS);
  }

  /** Replaces the work, in a new history entry, so that Back is a way back too. */
  choose(work: Work): void {
    const before = this.draft();
    history.pushState(null, "", link.shortHash(work) ?? link.TOO_LONG);
    this.load(work);
    this.setAside(before);
  }

  /** Brings the address and the storage up to date. Gives the link, unless the work is too long for one. */
  async save(): Promise<string | undefined> {
    const revision = this.revision;
    const hash = await link.hashOf(this.desk.read());
    if (revision === this.revision && location.hash === this.hash) {
      history.replaceState(null, "", hash);
      this.hash = hash;
      if (this.store() || hash !== link.TOO_LONG) dismiss("storage");
      else notify("storage", "warning", "This is more than the browser will keep. A reload would lose it.");
    }
    return hash === link.TOO_LONG ? undefined : new URL(hash, location.href).href;
  }

  private draft(): drafts.Draft {
    return { hash: this.hash, work: this.desk.read() };
  }

  private store(): boolean {
    const draft = this.isEdited ? this.draft() : undefined;
    if (drafts.write("current", draft)) return true;
    drafts.write("replaced", undefined);
    return drafts.write("current", draft);
  }

  /** Opens what the address names. */
  private async follow(before: drafts.Draft | undefined): Promise<void> {
    const { hash } = location;
    if (this.replaced?.hash === hash) {
      this.bringBack(this.replaced.work, before);
      return;
    }
    const { work, problem } = await link.open(hash);
    if (hash !== location.hash) return;
    this.load(work);
    this.setAside(before);
    if (problem) notify("link", "warning", problem);
  }

  private load(work: Work): void {
    clearTimeout(this.pause);
    this.revision += 1;
    this.hash = location.hash;
    this.isEdited = false;
    drafts.write("current", undefined);
    dismiss("link");
    dismiss("storage");
    this.desk.load(work);
  }

  private resume(work: Work): void {
    this.load(work);
    this.edited();
  }

  private bringBack(work: Work, before: drafts.Draft | undefined): void {
    this.keepReplaced(undefined);
    this.resume(work);
    this.setAside(before);
  }

  /** An example can be chosen again, so only other work is kept. */
  private setAside(draft: drafts.Draft | undefined): void {
    if (draft && !link.shortHash(draft.work)) this.keepReplaced(draft);
  }

  private keepReplaced(draft: drafts.Draft | undefined): void {
    this.replaced = draft;
    drafts.write("replaced", draft);
    this.offerWayBack();
  }

  private offerWayBack(): void {
    const { replaced } = this;
    if (!replaced) {
      dismiss("replaced");
      return;
    }
    notify("replaced", "info", "Your earlier work was set aside.", {
      label: "Bring it back",
      act: () => this.bringBack(replaced.work, this.draft()),
    });
  }
}
