// Each history entry has its own draft, however large.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cluster, DENY_DEBUG, service } from "./inputs.js";
import { visit } from "./site.js";

const SLOT = "service-annotations-playground/";
/** More than session storage holds. */
const HUGE = `# ${"x".repeat(1000)}\n`.repeat(6000);
const work = (name) => ({ settings: DENY_DEBUG, manifests: service(name), stored: "", namespace: "" });

/** The editors are filled some time after the address has changed. */
async function shows(user, file, text) {
  const deadline = Date.now() + 30_000;
  while ((await user.text(file)) !== text) assert.ok(Date.now() < deadline, `${file} should be ${text.slice(0, 80)}`);
}

async function append(user, text) {
  await user.editor("settings").press("ControlOrMeta+End");
  await user.page.keyboard.type(text);
  return user.text("settings");
}

/** The slots that hold a receipt for the vault. */
const receipts = (page) => page.evaluate(() => Object.values(sessionStorage).filter((it) => it.includes('"receipt"')));
const inVault = (page) => page.waitForFunction(() => Object.values(sessionStorage).join().includes('"receipt"'));

/** Gives the vault's records as text, and makes them so many days older. */
function records(page, days = 0) {
  return page.evaluate(async (days) => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("service-annotations-playground"));
    const store = database.transaction("drafts", "readwrite").objectStore("drafts");
    const [keys, all] = [await result(store.getAllKeys()), await result(store.getAll())];
    for (const [at, it] of all.entries())
      await result(store.put({ ...it, written: it.written - days * 864e5 }, keys[at]));
    return all.map(({ data }) => new TextDecoder().decode(data));
  }, days);
}

test("Back and Forward show each entry's own work, with or without a reload between", () =>
  visit("#example=ack", async (user, page) => {
    const edited = await append(user, "# edited");
    await user.press("Start empty");
    const many = cluster(600);
    await user.paste("manifests", many);
    await user.press("Start empty");
    await user.paste("manifests", `${many}# second`);
    for (const between of [() => {}, () => user.reload()]) {
      for (const [move, file, text] of [
        ["goBack", "manifests", many],
        ["goBack", "settings", edited],
        ["goForward", "manifests", many],
        ["goForward", "manifests", `${many}# second`],
      ]) {
        await page[move]();
        await between();
        await shows(user, file, text);
      }
    }
  }));

test("work is kept over going Back out of the page, and Forward into it again", () =>
  visit("#example=ack", async (user, page) => {
    await append(user, "# edited");
    await user.press("Start empty");
    const many = cluster(600);
    await user.paste("manifests", many);
    for (const move of ["goBack", "goBack", "goForward"]) await page[move]();
    await user.settled();
    await page.goForward();
    await shows(user, "manifests", many);
  }));

test("what Bring it back replaces stays in the history", () =>
  visit("", async (user, page) => {
    const first = await append(user, "# first");
    await user.choose("ack");
    const second = await append(user, "# second");
    await user.press("Bring it back");
    await shows(user, "settings", first);
    await user.choose("arangodb");
    for (const text of [first, second, first]) {
      await page.goBack();
      await shows(user, "settings", text);
    }
  }));

test("work whose history entry the browser has dropped is in the menu", () =>
  visit("", async (user, page) => {
    const first = await append(user, "# first");
    await user.choose("ack");
    const second = await append(user, "# second");
    await page.goBack();
    await shows(user, "settings", first);
    await user.choose("arangodb");
    await user.reload();
    const drafts = page.locator("#example optgroup option");
    assert.equal(await drafts.count(), 2);
    await user.choose(await drafts.last().getAttribute("value"));
    await shows(user, "settings", second);
  }));

test("work of over 5 MB outlives a reload, set aside or not", () =>
  visit("#empty", async (user, page) => {
    await user.paste("manifests", HUGE);
    await inVault(page);
    await user.reload();
    await shows(user, "manifests", HUGE);
    await user.choose("ack");
    await user.reload();
    await user.press("Bring it back");
    await shows(user, "manifests", HUGE);
    assert.deepEqual(await user.all("#notices .warning"), []);
  }));

for (const [what, prepare, manifests] of [
  ["is not stored yet", () => (window.setTimeout = () => 0), HUGE],
  ["the browser has no room for", () => (IDBObjectStore.prototype.put = undefined), HUGE],
  ["the browser may not store", () => (Storage.prototype.setItem = undefined), service("web")],
]) {
  test(`a reload asks first about work that ${what}`, () =>
    visit("#empty", async (user, page) => {
      await user.selectAll("manifests");
      await page.evaluate((text) => navigator.clipboard.writeText(text), manifests);
      await page.evaluate(`window.later = setTimeout.bind(window); void (${prepare})()`);
      await page.keyboard.press("ControlOrMeta+v");
      if (what.startsWith("the browser")) {
        await user.choose("ack");
        assert.match(await user.one("#notices .warning"), /A reload would lose it/);
      }
      const asked = page.waitForEvent("dialog");
      await page.evaluate(() => void window.later(() => location.reload()));
      assert.equal((await asked).type(), "beforeunload");
      await (await asked).dismiss();
      if (what.startsWith("the browser")) await page.evaluate(() => history.back());
      await shows(user, "manifests", manifests);
    }));
}

test("large work on the disk is unreadable without its tab, and another tab deletes it after 30 days", () =>
  visit("#empty", async (user, page) => {
    await user.paste("manifests", cluster(100));
    await inVault(page);
    const [sealed, ...others] = await records(page, 29);
    assert.ok(sealed.length > 50_000 && !sealed.includes("LoadBalancer") && others.length === 0);

    const other = await page.context().newPage();
    await other.goto(page.url().split("#")[0]);
    await other.locator("article").first().waitFor();
    assert.equal((await records(other, 2)).length, 1);
    await user.reload();
    await shows(user, "manifests", cluster(100));
    await other.reload();
    for (let tries = 0; (await records(other)).length > 0; tries++) assert.ok(tries < 1000);
  }));

test("the first release's drafts are kept: the one in the editors, and the one set aside", async () => {
  for (const [hash, current, replaced] of [
    ["#example=ack", work("current"), work("replaced")],
    ["#too-long", { ...work("current"), stored: cluster(2400) }, { ...work("replaced"), stored: cluster(2300) }],
  ]) {
    await visit(hash, async (user, page) => {
      const slots = { current: { hash, work: current }, replaced: { hash: "#too-long", work: replaced } };
      await page.evaluate(
        ([prefix, slots]) => {
          for (const [name, draft] of Object.entries(slots)) sessionStorage[prefix + name] = JSON.stringify(draft);
          history.replaceState(null, "");
        },
        [SLOT, slots],
      );
      await user.reload();
      while (hash === "#too-long" && (await receipts(page)).length < 2) await user.settled();
      await user.reload();
      assert.ok(JSON.stringify({ ...(await user.work()), namespace: "" }) === JSON.stringify(current));
      await user.press("Bring it back");
      await shows(user, "manifests", replaced.manifests);
    });
  }
});
