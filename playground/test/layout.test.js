import assert from "node:assert/strict";
import { test } from "node:test";
import { LAPTOP, PHONE } from "./browser.js";
import { visit } from "./site.js";

const SCREENSHOTS = "playground/screenshots";
const tab = (page, name) => page.getByRole("navigation").getByRole("button", { name }).click();
const overflow = (page) =>
  page.evaluate(() => [
    document.documentElement.scrollWidth - innerWidth,
    document.documentElement.scrollHeight - innerHeight,
  ]);

for (const [device, viewport] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  for (const colorScheme of ["light", "dark"]) {
    const body = async (_, page) => {
      assert.deepEqual(await overflow(page), [0, 0]);
      await page.screenshot({ path: `${SCREENSHOTS}/${device}-${colorScheme}.png` });
      if (viewport !== PHONE) return;
      await tab(page, "Verdicts");
      assert.deepEqual(await overflow(page), [0, 0]);
      await page.screenshot({ path: `${SCREENSHOTS}/${device}-${colorScheme}-verdicts.png` });
    };
    test(`it fits a ${device} in ${colorScheme}`, () => visit("", body, { viewport, colorScheme }));
  }
}

test("on a phone the verdicts are one tap from each editor, and their lines one tap back", () => {
  const body = async (user, page) => {
    for (const name of ["Settings", "Manifests", "Stored"]) {
      await tab(page, name);
      await page.getByRole("textbox", { name }).click();
      await tab(page, "Verdicts");
      assert.ok((await page.locator("article").first().boundingBox()).y < PHONE.height / 2);
    }
    await page.locator("article .line").first().click();
    assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Manifests");
    assert.ok(await user.editor("manifests").isVisible());
  };
  return visit("", body, { viewport: PHONE });
});

for (const [device, viewport] of Object.entries({
  laptop: LAPTOP,
  phone: PHONE,
  "phone with its keyboard up": { ...PHONE, height: 400 },
})) {
  test(`on a ${device} the cursor and the focus are never under the footer`, () => {
    const isOnTop = (selector) => {
      const target = document.querySelector(selector);
      const { left, top, height } = target.getBoundingClientRect();
      return target.contains(document.elementFromPoint(left + 10, top + height / 2));
    };
    const body = async (user, page) => {
      await user.editor("settings").press("ControlOrMeta+End");
      await page.keyboard.type(`${"\n".repeat(40)}wrong: 1`);
      await user.settled();
      await page.waitForFunction(isOnTop, "#settings .cm-activeLine");

      if (viewport !== LAPTOP) await tab(page, "Verdicts");
      await page.locator("article .line").first().focus();
      for (let links = await page.locator("article .line").count(); links > 1; links--) {
        await page.keyboard.press("Tab");
        await page.waitForFunction(isOnTop, ":focus");
      }
    };
    return visit("#example=metallb-teams", body, { viewport });
  });
}
