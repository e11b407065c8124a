// Small screens, and moving the borders between panes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cluster, DENY_DEBUG, SCHEME, service } from "./inputs.js";
import { visit } from "./site.js";

const SMALL_LAPTOP = { width: 1366, height: 768 };
const SMALL_PHONE = { width: 320, height: 568 };
const LINE_HEIGHT = 20;

const box = (page, selector) => page.locator(selector).boundingBox();
const drawn = (page) => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
const tab = (page, name) => page.getByRole("navigation").getByRole("button", { name }).click();

async function assertOnScreen(page, selector) {
  const [{ x, y, width, height }, screen] = [await box(page, selector), page.viewportSize()];
  assert.ok(x >= 0 && y >= 0 && x + width <= screen.width && y + height <= screen.height, `${[x, y, width, height]}`);
}

test("at 1366x768 the first example's settings are in view whole, and ten lines beside stored objects", () => {
  const body = async (user, page) => {
    const lines = async () => (await box(page, "#settings .editor")).height / LINE_HEIGHT;
    assert.ok((await lines()) >= (await user.text("settings")).trimEnd().split("\n").length + 0.5);
    await page.locator("#stored-fold").click();
    assert.ok((await lines()) >= 10);
  };
  return visit("", body, { viewport: SMALL_LAPTOP });
});

for (const [name, pane, size, more] of [
  ["settings", "#settings", "height", "ArrowDown"],
  ["manifests", "#manifests", "height", "ArrowDown"],
  ["editors", ".inputs", "width", "ArrowRight"],
]) {
  test(`the room for the ${name} follows the mouse and the arrow keys, and a double click resets it`, () =>
    visit("", async (_, page) => {
      await page.locator("#stored-fold").click();
      const handle = page.getByRole("separator", { name: `Room for the ${name}` });
      const room = async () => (await box(page, pane))[size];
      const [before, { x, y, width, height }] = [await room(), await handle.boundingBox()];
      await handle.hover();
      await page.mouse.down();
      await page.mouse.move(x + width / 2 + 60, y + height / 2 + 60);
      await page.mouse.up();
      assert.ok(Math.abs((await room()) - before - 60) <= 1);
      await handle.press(more);
      assert.ok((await room()) > before + 70);

      for (let times = 0; times < 20; times++) await handle.press(more);
      for (const editor of ["#settings", "#manifests", "#stored"])
        assert.ok((await box(page, `${editor} .editor`)).height >= 40);
      assert.ok((await box(page, "#results")).width >= 320);
      await handle.dblclick();
      assert.equal(await room(), before);
    }));
}

test("at 320x568 the verdicts get over half of the screen, beside a filter and every notice", () => {
  const body = async (user, page) => {
    const inView = async () => {
      const [pane, cards] = [await box(page, "#results"), await box(page, "#cards")];
      return pane.y + pane.height - Math.max(cards.y, pane.y);
    };
    await tab(page, "Verdicts");
    assert.ok((await inView()) > SMALL_PHONE.height * 0.6);

    await tab(page, "Settings");
    await user.paste("settings", DENY_DEBUG);
    await user.press("Start empty");
    await tab(page, "Manifests");
    await user.paste("manifests", cluster(1000));
    await user.press("Copy link");
    await page.locator("#notices .warning").waitFor();
    await tab(page, "Verdicts");
    assert.equal(await page.locator("#notices .notice").count(), 2);
    assert.ok((await inView()) > 200);
    await page.locator("article").nth(5).scrollIntoViewIfNeeded();
    assert.ok((await inView()) > SMALL_PHONE.height / 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), SMALL_PHONE.width);
  };
  return visit("", body, { viewport: SMALL_PHONE });
});

for (const viewport of [SMALL_PHONE, { width: 568, height: 320 }, SMALL_LAPTOP]) {
  test(`at ${viewport.width}x${viewport.height} the keys' hint, F1's help, suggestions and Download are on the screen`, () => {
    const body = async (user, page) => {
      if (viewport !== SMALL_LAPTOP) await tab(page, "Manifests");
      await user.paste("manifests", service("web", { annotations: { [SCHEME]: "internal" } }).split(': "')[0]);
      assert.match(await page.locator("#keys").innerText(), /Esc then Tab/);
      await assertOnScreen(page, "#keys");
      await page.keyboard.press("ArrowLeft");
      await page.keyboard.press("F1");
      await page.locator(".help").waitFor();
      await drawn(page);
      await assertOnScreen(page, ".cm-tooltip-hover");
      await page.keyboard.press("Escape");
      await page.locator(".help").waitFor({ state: "detached" });
      await page.keyboard.press("Control+Space");
      await page.getByRole("option", { name: SCHEME }).waitFor();
      await drawn(page);
      await assertOnScreen(page, ".cm-tooltip-autocomplete");

      await user.paste("manifests", service("web"));
      if (viewport !== SMALL_LAPTOP) await tab(page, "Verdicts");
      for (const name of ["Repaired manifests", "Policy to deploy"]) {
        await user.press(name);
        await page.locator("dialog .warning").first().waitFor();
        await assertOnScreen(page, "#export-download");
        await user.press("Close");
      }
    };
    return visit("", body, { viewport });
  });
}
