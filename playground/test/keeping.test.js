// Links, reloads and examples: no work is lost, and none is opened in part without a word.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cluster, DENY_DEBUG, service } from "./inputs.js";
import { visit } from "./site.js";

/** What "Copy link" gave in each format, and the texts that were in the editors. Never rewrite these. */
const LINKS = JSON.parse(readFileSync("playground/test/links.json", "utf8"));
const WORK = {
  settings: `${DENY_DEBUG}# é 世界 🙂 & % + = #\n`,
  manifests: service("web", { namespace: "", annotations: { "example.com/debug": "true" } }),
  stored: service("other"),
};

for (const { name, hash, texts } of LINKS.whole) {
  test(`a link ${name} opens whole`, () =>
    visit(hash, async (user) => {
      assert.deepEqual(await user.work(), texts);
      assert.equal(await user.one("#notices"), "");
    }));
}

test("the first release's links to its examples open", async () => {
  for (const hash of LINKS.examples) {
    await visit(hash, async (user, page) => {
      assert.equal(`#example=${await page.getByLabel("Example").inputValue()}`, hash);
      assert.notEqual((await user.all("article")).length, 0);
    });
  }
});

test("a copied link brings all the work to somebody else", () =>
  visit("", async (user, page) => {
    await user.enter(WORK);
    await page.getByLabel("Namespace").fill("games");
    const hash = await user.copyLink();
    assert.equal(new URL(page.url()).hash, hash);
    await visit(hash, async (other) => {
      assert.deepEqual(await other.work(), WORK);
      assert.equal(await other.one("article.denied h3"), "Service games/web");
    });
  }));

test("a link that was cut short says so, and opens nothing", async () => {
  const { hash } = LINKS.whole.find((link) => link.hash.startsWith("#v2="));
  for (const length of [2, 4, 30, hash.length >> 1, hash.length - 11, hash.length - 2, hash.length - 1]) {
    await visit(hash.slice(0, length), async (user) => {
      assert.match(await user.one("#notices"), /This link is incomplete/, `${length}`);
      assert.deepEqual(await user.all("article"), []);
    });
  }
});

test("a link of the first format that was cut short says so", async () => {
  const [{ hash }] = LINKS.whole;
  for (const length of [5, 30, hash.indexOf("&manifests") + 90, hash.indexOf("&stored"), hash.length - 1]) {
    await visit(hash.slice(0, length), async (user) => {
      assert.match(await user.one("#notices"), /This link (is|may be) incomplete/, `${length}`);
    });
  }
});

test("an example that does not exist is a note, not another example", () =>
  visit("#example=nope", async (user) => {
    assert.match(await user.one("#notices"), /no example named “nope”/);
    assert.deepEqual(await user.work(), { settings: "", manifests: "", stored: "" });
    await user.choose("ack");
    assert.equal(await user.one("#notices"), "");
  }));

test("2,000 Services are judged, typed in, refused as a link, and kept over a reload", () =>
  visit("#empty", async (user, page) => {
    const manifests = cluster(2000, 1999);
    assert.ok(manifests.length > 1_900_000);
    await user.enter({ settings: DENY_DEBUG, stored: manifests.replace("example.com/debug", "a"), manifests });
    assert.match(await user.one("#status"), /^2000 objects: 1999 unchanged, 0 repaired, 1 denied/);
    await page.keyboard.type("# typed");

    await page.evaluate(() => navigator.clipboard.writeText("untouched"));
    await user.press("Copy link");
    assert.match(await user.one("#notices .warning"), /too long for a link/);
    assert.equal(await user.clipboard(), "untouched");
    await user.reload();
    assert.ok((await user.text("manifests")) === `${manifests}# typed`);
    assert.equal(await user.one("article.denied .operation"), "as an update");

    await visit(new URL(page.url()).hash, async (other) =>
      assert.match(await other.one("#notices"), /too long for a link/),
    );
  }));

for (const hash of ["", "#example=ack", LINKS.whole[0].hash]) {
  test(`text typed just before a reload of "${hash.slice(0, 12)}" is kept`, () =>
    visit(hash, async (user, page) => {
      const before = await user.work();
      // No pause ever ends, as if the typing had gone on until the reload.
      await page.evaluate(() => (window.setTimeout = () => 0));
      await user.editor("settings").press("ControlOrMeta+End");
      await page.keyboard.type("# typed");
      await user.reload();
      assert.deepEqual(await user.work(), { ...before, settings: `${before.settings}# typed` });
    }));
}

test("text typed while the engine loads is kept, and then judged", () => {
  const { promise: released, resolve: release } = Promise.withResolvers();
  const prepare = (context) => context.route("**/engine.wasm", (route) => released.then(() => route.continue()));
  const body = async (user, page) => {
    await user.editor("settings").getByText("providers").waitFor();
    await user.editor("settings").press("ControlOrMeta+End");
    await page.keyboard.type("maxAction: deny");
    assert.equal(await user.one("#status"), "Loading the engine…");
    release();
    await user.settled();
    assert.deepEqual(await user.all(".verdict"), ["denied", "denied", "approved"]);
  };
  return visit("", body, { prepare });
});

test("typing goes on while the engine is busy, and only the last text's verdict is shown", () =>
  visit("#empty", async (user, page) => {
    // The worker's replies are held back until it is released.
    const [worker] = page.workers();
    await worker.evaluate(() => {
      const reply = self.postMessage.bind(self);
      const held = new Promise((resolve) => (self.release = resolve));
      self.asked = new Promise((resolve) => {
        self.postMessage = (message) => (resolve(), held.then(() => reply(message)));
      });
    });
    await user.editor("manifests").press("#");
    await worker.evaluate(() => self.asked);
    await page.keyboard.type("\n{apiVersion: v1, kind: Service, metadata: {name: typed}}");
    await user.editor("manifests").getByText("typed").waitFor();
    await worker.evaluate(() => self.release());
    await user.settled();
    assert.deepEqual(await user.all("h3"), ["Service default/typed"]);
  }));

for (const [what, replace] of [
  ["an example", (user) => user.choose("arangodb")],
  [
    "two examples and a reload",
    (user) =>
      user
        .choose("ack")
        .then(() => user.choose("minecraft"))
        .then(() => user.reload()),
  ],
  ["Start empty", (user) => user.press("Start empty")],
  ["another link", (user) => user.page.evaluate((hash) => (location.hash = hash), LINKS.whole[0].hash)],
]) {
  test(`after ${what} there is a visible way back to the edits`, () =>
    visit("", async (user) => {
      await user.enter(WORK);
      await replace(user);
      await user.press("Bring it back");
      assert.deepEqual(await user.work(), WORK);
    }));
}

test("Back undoes the choice of an example", () =>
  visit("", async (user, page) => {
    await user.enter(WORK);
    await user.choose("ack");
    await page.goBack();
    await page.getByText("Service default/web").first().waitFor();
    assert.deepEqual(await user.work(), WORK);
  }));

test("an example is shown from its top", () =>
  visit("#empty", async (user, page) => {
    await user.enter({ settings: "#\n".repeat(200), manifests: cluster(30) });
    await page.locator("#verdicts").evaluate((it) => (it.scrollTop = 900));
    await user.choose("arangodb");
    await page.waitForFunction(() =>
      [...document.querySelectorAll("main .cm-scroller, #verdicts")].every((it) => it.scrollTop === 0),
    );
  }));

test("one action starts empty, with the cursor in the settings", () =>
  visit("#example=arangodb", async (user, page) => {
    await user.press("Start empty");
    await page.keyboard.type("#");
    assert.deepEqual(await user.work(), { settings: "#", manifests: "", stored: "" });
    assert.equal(await user.one("#notices"), "");
  }));
