// The built page in headless Chromium. `make playground-test` runs the tests in the repository's root.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chromium } from "playwright-core";

export const LAPTOP = { width: 1360, height: 860 };
export const PHONE = { width: 390, height: 780 };
/** Only a failing test waits this long. */
const PATIENCE_MS = 60_000;

export async function startSite() {
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
  const server = spawn(process.env.PLAYGROUND_SITE, ["serve", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  const [address] = `${await once(server.stdout, "data")}`.match(/http\S+/);

  /** Runs `body` in a fresh tab, and fails on any error in the page or any request to another origin. */
  async function visit(hash, body, { prepare, ...options } = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: LAPTOP, permissions, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    const problems = [];
    context.on("weberror", (error) => problems.push(error.error()));
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
    try {
      const user = new User(await context.newPage());
      await prepare?.(context);
      await user.page.goto(address + hash);
      if (!prepare) await user.settled();
      await body(user, user.page);
      assert.deepEqual(problems, []);
    } finally {
      await context.close();
    }
  }

  async function stop() {
    server.kill();
    await browser.close();
  }
  return { visit, stop };
}

/** What a person does on the page. A `file` is settings, manifests or stored. */
class User {
  constructor(page) {
    this.page = page;
  }

  /** Waits until the verdicts are those of the present text. */
  settled() {
    return this.page.locator('#results[aria-busy="false"]').waitFor({ state: "attached" });
  }

  editor(file) {
    return this.page.locator(`#${file} .cm-content`);
  }

  async selectAll(file) {
    if (!(await this.editor(file).isVisible())) await this.page.locator(`#${file}-fold`).click();
    await this.editor(file).press("ControlOrMeta+a");
  }

  /** Replaces an editor's text, and leaves the cursor at its end. */
  async paste(file, text) {
    await this.selectAll(file);
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press(text ? "ControlOrMeta+v" : "Delete");
    await this.settled();
  }

  async enter(texts) {
    for (const [file, text] of Object.entries(texts)) await this.paste(file, text);
  }

  /** An editor draws only the lines in view, so this copies them. */
  async text(file) {
    await this.selectAll(file);
    return this.editor(file).evaluate((content) => {
      const clipboardData = new DataTransfer();
      content.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true }));
      return clipboardData.getData("text/plain");
    });
  }

  async work() {
    const [settings, manifests] = [await this.text("settings"), await this.text("manifests")];
    return { settings, manifests, stored: await this.text("stored") };
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" }).click();
  }

  async choose(example) {
    await this.page.getByLabel("Example").selectOption(example);
    await this.settled();
  }

  /** Waits for the editors too, since they may be filled only after the page has loaded. */
  async reload() {
    await this.page.reload();
    await this.settled();
  }

  async copyLink() {
    await this.press("Copy link");
    await this.page.getByRole("button", { name: "Copied" }).waitFor();
    return new URL(await this.clipboard()).hash;
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  all(selector) {
    return this.page.locator(selector).allTextContents();
  }

  one(selector) {
    return this.page.locator(selector).textContent();
  }

  /** The text of the lines that are underlined. */
  marked(file, mark = ".cm-lintRange-error:not(.finding)") {
    return this.all(`#${file} .cm-line:has(${mark})`);
  }
}
