import { dismiss, notify } from "../notices.ts";
import type { Work } from "../work.ts";
import * as drafts from "./drafts.ts";
import * as earlier from "./earlier.ts";
import * as firstRelease from "./first-release.ts";
import * as link from "./link.ts";
import { newName } from "./tab.ts";

/** Browsers limit how often a page may change its address. */
const PAUSE_MS = 500;

export interface Desk {
  read(): Work;
  load(work: Work): void;
  /** Shows the drafts that can be brought back. */
  list(drafts: earlier.Earlier[]): void;
}

/** The name of the present history entry. One that the user or a link has just made has none yet. */
function presentEntry(): string | undefined {
  return (history.state as { entry?: string } | null)?.entry;
}

/** Keeps the editors, the address and the drafts in step. Each history entry has its own draft, so no work is lost. */
export class Session {
  /** The history entry that the editors' work belongs to, and its address. */
  private entry = "";
  private hash: string | undefined;
  /** Counts edits and loads, so that a link which took a while is not put on newer work. */
  private revision = 0;
  /** Counts the user's moves, so that a draft which took a while is not shown after a later one. */
  private moves = 0;
  private isEdited = false;
  private pause = 0;

  constructor(private readonly desk: Desk) {}

  async start(): Promise<void> {
    firstRelease.importDrafts();
    drafts.tidy();
    addEventListener("popstate", () => void this.follow());
    addEventListener("pagehide", () => this.storeNow());
    addEventListener("beforeunload", (event) => {
      if (!this.storeNow()) event.preventDefault();
    });
    await this.follow();
  }

  edited(): void {
    this.isEdited = true;
    this.saveSoon();
  }

  /** Shows other work, in a new history entry. */
  choose(work: Work): void {
    this.moves += 1;
    const entry = newName();
    history.pushState({ entry }, "", link.shortHash(work) ?? link.TOO_LONG);
    this.load(entry, work);
    if (link.shortHash(work)) return;
    this.store(work);
    this.saveSoon();
  }

  /** Copies a draft to a new history entry. The copy takes its place in the list. */
  async bringBack(entry: string): Promise<void> {
    const move = (this.moves += 1);
    const work = await drafts.read(entry);
    if (move !== this.moves) return;
    earlier.remove(entry);
    if (work) {
      this.choose(work);
    } else {
      this.offerWayBack();
      notify("link", "warning", "The browser has deleted that work from its storage.");
    }
  }

  /** Brings the address and the draft up to date. Gives the link, unless the work is too long for one. */
  async save(): Promise<string | undefined> {
    const { revision, entry } = this;
    this.storeEdits();
    const hash = await link.hashOf(this.desk.read());
    if (revision === this.revision && entry === presentEntry()) {
      history.replaceState({ entry }, "", hash);
      this.hash = hash;
    }
    return hash === link.TOO_LONG ? undefined : new URL(hash, location.href).href;
  }

  private saveSoon(): void {
    this.revision += 1;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => void this.save(), PAUSE_MS);
  }

  /** Shows the present history entry: its draft, or else what its address names. */
  private async follow(): Promise<void> {
    const move = (this.moves += 1);
    const { hash } = location;
    const named = presentEntry();
    if (!named && hash === this.hash) {
      // The same address was entered again.
      history.replaceState({ entry: this.entry }, "");
      return;
    }
    this.storeEdits();
    const entry = named ?? newName();
    const source = named ?? firstRelease.nameAt(hash);
    const draft = await drafts.read(source);
    const { work, problem } = draft ? { work: draft, problem: undefined } : await link.open(hash);
    if (move !== this.moves) return;

    history.replaceState({ entry }, "");
    if (source !== entry) {
      drafts.remove(source);
      earlier.remove(source);
    }
    this.load(entry, work);
    if (problem) notify("link", "warning", problem);
    else if (!drafts.has(entry) && (draft ?? !link.shortHash(work))) this.store(work);
    // The entry may have been left before its address had caught up.
    if (draft) this.saveSoon();
  }

  private load(entry: string, work: Work): void {
    this.storeEdits();
    earlier.moveToFront(this.entry);
    clearTimeout(this.pause);
    this.revision += 1;
    this.entry = entry;
    this.hash = location.hash;
    dismiss("link");
    this.offerWayBack();
    this.desk.load(work);
  }

  private storeEdits(): void {
    if (this.isEdited) this.store(this.desk.read());
    this.isEdited = false;
  }

  private store(work: Work): void {
    void drafts.write(this.entry, work).then(warnIfRefused);
    // An example can be chosen again, so only other work is listed.
    if (link.shortHash(work)) earlier.remove(this.entry);
    else earlier.add(this.entry, work);
  }

  /** Whether a reload would lose nothing. */
  private storeNow(): boolean {
    this.storeEdits();
    return drafts.storeNow();
  }

  private offerWayBack(): void {
    const others = earlier.without(this.entry);
    this.desk.list(others);
    const [last] = others;
    if (!last) dismiss("replaced");
    else {
      const act = (): void => void this.bringBack(last.entry);
      notify("replaced", "info", "Your earlier work was set aside.", { label: "Bring it back", act });
    }
  }
}

async function warnIfRefused(): Promise<void> {
  if (!(await drafts.isRefused())) dismiss("storage");
  else notify("storage", "warning", "The browser will not store some of your work. A reload would lose it.");
}
