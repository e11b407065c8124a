import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { command, DENY_DEBUG, service } from "./inputs.js";
import { visit } from "./site.js";

const SET_TEAM = "rules:\n  - name: team\n    annotations:\n      set: {example.com/team: $(namespace)}\n";
const ready = (page) => page.locator('dialog[aria-busy="false"]').waitFor();

async function open(user, name) {
  await user.press(name);
  await ready(user.page);
}

/** Checks both ways of taking the text away. */
async function gives(user, file, expected) {
  await user.press("Copy");
  await user.page.getByRole("button", { name: "Copied" }).waitFor();
  assert.equal(await user.clipboard(), expected);
  const [download] = await Promise.all([user.page.waitForEvent("download"), user.press("Download")]);
  assert.equal(download.suggestedFilename(), file);
  assert.equal(readFileSync(await download.path(), "utf8"), expected);
}

async function refuses(user, reason) {
  assert.match((await user.all("dialog .error")).join("\n"), reason);
  assert.ok(await user.page.getByRole("button", { name: "Download" }).isDisabled());
  await user.page.keyboard.press("Escape");
}

test("the repaired manifests are what fix prints, with its warning about running load balancers", () =>
  visit("#empty", async (user, page) => {
    const texts = {
      settings: SET_TEAM,
      manifests: `# é stays\n${service("web", { namespace: "" })}---\n${service("db")}`,
    };
    await user.enter(texts);
    await page.getByLabel("Namespace").fill("games");
    await open(user, "Repaired manifests");
    const expected = command(texts, "fix", "--settings=settings", "--namespace=games", "manifests");
    assert.match(expected, /# é stays[^]*example.com\/team: "?games[^]*example.com\/team: "?shop/);
    await gives(user, "manifests.yaml", expected);
    assert.match(await user.one("dialog .warning"), /repaired as new/);
    assert.doesNotMatch(await user.one("#export-remarks"), /--\w/);
  }));

test("where fix prints nothing, the page gives nothing and says why", () =>
  visit("#empty", async (user) => {
    for (const [texts, reason] of [
      [
        { settings: DENY_DEBUG, manifests: service("web", { annotations: { "example.com/debug": "1" } }) },
        /shop\/web is denied/,
      ],
      [
        { settings: SET_TEAM, manifests: service("web", { namespace: "" }), stored: service("web") },
        /may be the one in shop/,
      ],
      [{ settings: "rule: []\n", stored: "" }, /did you mean rules/],
    ]) {
      await user.enter(texts);
      await open(user, "Repaired manifests");
      await refuses(user, reason);
    }
  }));
