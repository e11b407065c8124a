import { call } from "./engine/client.ts";
import type { Checked } from "./engine/protocol.ts";
import type { Work } from "./work.ts";

/** Long enough that errors do not flicker in the middle of a word. */
const PAUSE_MS = 200;

/** Has the work judged, one check at a time, and passes on only a result that fits the present text. */
export class Judge {
  private revision = 0;
  private pause = 0;
  private isRunning = false;

  constructor(
    private readonly read: () => Work,
    private readonly onResult: (result: Checked | Error) => void,
  ) {}

  soon(delay = PAUSE_MS): void {
    this.revision += 1;
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      this.pause = 0;
      void this.run();
    }, delay);
  }

  private async run(): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    const revision = this.revision;
    const result = await call("check", this.read()).catch((error: unknown) => error as Error);
    this.isRunning = false;
    if (revision === this.revision) this.onResult(result);
    else if (this.pause === 0) await this.run();
  }
}
