// On a wide screen, the border between two panes can be dragged, or moved with the arrow keys.

const MIN_SHARE = 0.1;
const STEP = 0.05;
const KEYS: Record<string, number> = { ArrowLeft: -STEP, ArrowUp: -STEP, ArrowRight: STEP, ArrowDown: STEP };

export function startSplitters(): void {
  for (const handle of document.querySelectorAll<HTMLElement>(".splitter")) new Splitter(handle);
}

/** Shares the room of the nearest open pane on each side, through their `--weight`. */
class Splitter {
  private readonly isUpright: boolean;

  constructor(private readonly handle: HTMLElement) {
    this.isUpright = handle.ariaOrientation === "vertical";
    handle.addEventListener("pointerdown", (event) => this.drag(event));
    handle.addEventListener("focus", () => this.announce());
    handle.addEventListener("keydown", (event) => {
      const step = KEYS[event.key];
      if (step === undefined) return;
      event.preventDefault();
      this.resize(this.share() + step);
    });
    handle.addEventListener("dblclick", () => {
      for (const pane of handle.parentElement?.children ?? []) pane.removeAttribute("style");
      this.announce();
    });
  }

  private drag(start: PointerEvent): void {
    const place = (event: PointerEvent): number => (this.isUpright ? event.clientX : event.clientY);
    const [share, room] = [this.share(), this.room()];
    const done = new AbortController();
    const move = (event: PointerEvent): void => this.resize(share + (place(event) - place(start)) / room);
    this.handle.setPointerCapture(start.pointerId);
    this.handle.addEventListener("pointermove", move, { signal: done.signal });
    this.handle.addEventListener("lostpointercapture", () => done.abort(), { signal: done.signal });
  }

  private resize(wanted: number): void {
    const share = Math.min(1 - MIN_SHARE, Math.max(MIN_SHARE, wanted));
    const [before, after] = this.panes();
    if (!before || !after) return;
    const total = weight(before) + weight(after);
    before.style.setProperty("--weight", String(total * share));
    after.style.setProperty("--weight", String(total * (1 - share)));
    this.announce();
  }

  private announce(): void {
    this.handle.ariaValueNow = (100 * this.share()).toFixed(0);
  }

  /** That of the pane before. */
  private share(): number {
    const [before = 1, after = 1] = this.panes().map(weight);
    return before / (before + after);
  }

  private room(): number {
    return this.panes().reduce((sum, pane) => sum + (this.isUpright ? pane.offsetWidth : pane.offsetHeight), 0);
  }

  private panes(): HTMLElement[] {
    const all = [...(this.handle.parentElement?.children ?? [])] as HTMLElement[];
    const at = all.indexOf(this.handle);
    const isOpen = (pane: HTMLElement): boolean => weight(pane) > 0;
    return [all.slice(0, at).findLast(isOpen), all.slice(at).find(isOpen)].filter((pane) => pane !== undefined);
  }
}

/** A folded pane has none. */
function weight(pane: HTMLElement): number {
  return Number(getComputedStyle(pane).flexGrow);
}
