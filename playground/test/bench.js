// Times a paste of 2,000 Services, and the keys typed after it. `make playground-bench` runs this.

import { readFileSync } from "node:fs";
import { startSite } from "./browser.js";
import { cluster } from "./inputs.js";

const RUNS = 5;
const TYPED = "# a comment, typed with pauses in which the engine starts";
/** Every fifth key waits long enough for a check and a save to begin. */
const delay = (index) => (index % 5 === 4 ? 600 : 100);

const manifests = cluster(2000);
const [pastes, keys] = [[], []];
const site = await startSite();
for (let run = 0; run < RUNS; run++) {
  await site.visit("#empty", async (user, page) => {
    await user.paste("settings", readFileSync("playground/first-example/settings.yaml", "utf8"));
    await page.evaluate(() => {
      window.times = [];
      // From the key's arrival at the browser until the frame that shows it has been drawn.
      const measure = ({ timeStamp }) =>
        requestAnimationFrame(() => setTimeout(() => window.times.push(performance.now() - timeStamp)));
      addEventListener("keydown", measure, true);
      addEventListener("paste", ({ timeStamp }) => (window.pasted = timeStamp), true);
    });
    await user.paste("manifests", manifests);
    pastes.push(await page.evaluate(() => performance.now() - window.pasted));
    for (const [index, key] of [...TYPED].entries()) await page.keyboard.press(key, { delay: delay(index) });
    await user.settled();
    keys.push(...(await page.evaluate(() => window.times)).slice(-TYPED.length));
  });
}
await site.stop();

function figures(times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1].toFixed(0);
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms, of ${times.length}`;
}
console.log(`paste of ${(manifests.length / 1e6).toFixed(1)} MB to verdicts: ${figures(pastes)}`);
console.log(`key to frame: ${figures(keys)}`);
