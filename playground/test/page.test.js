// The built page in headless Chromium. `make playground-test` runs this in the repository's root.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const SCREENSHOTS = "playground/screenshots";
let server, browser, address;

before(async () => {
  const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
  server = spawn(process.env.PLAYGROUND_SITE, ["serve", "0"], { stdio: ["ignore", "pipe", "inherit"] });
  [address] = `${await once(server.stdout, "data")}`.match(/http\S+/);
  browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
});

after(async () => {
  server?.kill();
  await browser?.close();
});

/** Runs `body` on the page, and fails on any error in it or any request to another origin. */
async function onPage(url, body, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, ...options });
  const problems = [];
  page.on("pageerror", (error) => problems.push(error));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address) || problems.push(request.url()));
  await page.goto(url);
  await page.waitForSelector("#verdicts > *");
  await body(page);
  assert.deepEqual(problems, []);
  await page.close();
}

async function edit(page, label, change) {
  const area = page.getByLabel(label, { exact: true });
  await area.fill(change(await area.inputValue()));
}

test("every example in the menu shows its expected findings", () =>
  onPage(address, async (page) => {
    const names = readdirSync("examples", { withFileTypes: true }).filter((it) => it.isDirectory());
    assert.ok(names.length >= 8);
    for (const { name } of names) {
      await page.getByLabel("Example").selectOption(name);
      const settings = readFileSync(`examples/${name}/settings.yaml`, "utf8");
      await page.waitForFunction((text) => document.querySelector("textarea").value === text, settings);
      const expected = readFileSync(`examples/${name}/expected.txt`, "utf8").trimEnd().split("\n");
      assert.equal(await page.getByRole("status").textContent(), expected.at(-1));
      const findings = expected.flatMap((line) => line.match(/^ {2}(?:repair|denial|warning): (.*)/)?.[1] ?? []);
      const shown = await page.locator(".findings li").evaluateAll((items) => items.map((it) => it.lastChild.data));
      assert.deepEqual(shown, findings);
    }
  }));

test("an edit changes the verdict, and the address brings it back", () =>
  onPage(`${address}#example=minecraft`, async (page) => {
    await edit(page, "Settings", (text) => text.replace("192.0.2.10", "192.0.2.11") + "# é & % +\n");
    assert.match(await page.locator("ins").first().textContent(), /lbipam.cilium.io\/ips: "192.0.2.11"/);
    await edit(page, "Settings", (text) => text + "maxAction: deny\n");
    assert.deepEqual(await page.locator(".verdict").allTextContents(), ["denied", "denied"]);
    assert.deepEqual(await page.locator("article").first().locator(".role").allTextContents(), ["LoadBalancer", "game", "minecraft"]);

    await page.waitForURL(/maxAction/);
    const typed = await page.getByLabel("Settings").inputValue();
    await onPage(page.url(), async (shared) => {
      assert.equal(await shared.getByLabel("Settings").inputValue(), typed);
      assert.equal(await shared.locator("article.denied").count(), 2);
    });
    await page.getByLabel("Example").selectOption("ack");
    await page.getByText("storage/reports").waitFor();
    await page.goBack();
    await page.getByText("games/survival-minecraft-rcon").waitFor();
    assert.equal(await page.getByLabel("Settings").inputValue(), typed);
  }));

test("a settings error shows in place, and the keyboard reaches its line", () =>
  onPage(address, async (page) => {
    await edit(page, "Settings", () => "# mine\nrule: []\n");
    assert.equal(await page.locator("#settings .errors").textContent(), "line 2rule: unknown field; did you mean rules?");
    assert.equal(await page.locator("#settings mark").textContent(), "2");
    assert.equal(await page.locator("article").count(), 0);
    await page.screenshot({ path: `${SCREENSHOTS}/error.png` });
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.keyboard.type("rules: []");
    assert.equal(await page.locator("#settings .errors li").count(), 0);
    assert.equal(await page.locator("article").count(), 3);
  }));

test("text is never parsed as HTML", () => {
  const markup = "<img src=x onerror=alert(1)>";
  const settings = JSON.stringify({ roles: { [markup]: { names: ["*"] } }, rules: [{ name: markup, labels: { strip: ["*"] } }] });
  const manifests = JSON.stringify({ apiVersion: "v1", kind: "Service", metadata: { name: markup, labels: { [markup]: markup } } });
  return onPage(`${address}#${new URLSearchParams({ settings, manifests })}`, async (page) => {
    for (const place of ["h3", ".role:last-child", ".findings", "del"]) {
      assert.ok((await page.locator(place).textContent()).includes(markup), place);
    }
    assert.equal(await page.locator("img").count(), 0);
    await edit(page, "Settings", () => `"${markup}": 1`);
    assert.ok((await page.locator("#settings .errors").textContent()).includes(markup));
    assert.equal(await page.locator("img").count(), 0);
  });
});

for (const [device, width, height] of [["laptop", 1360, 860], ["phone", 375, 720]]) {
  for (const colorScheme of ["light", "dark"]) {
    test(`it fits a ${device} in ${colorScheme}`, () =>
      onPage(`${address}#example=metallb-teams`, async (page) => {
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
        await page.screenshot({ path: `${SCREENSHOTS}/${device}-${colorScheme}.png`, fullPage: true });
      }, { viewport: { width, height }, colorScheme }));
  }
}
