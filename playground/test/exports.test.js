import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { command, DENY_DEBUG, service } from "./inputs.js";
import { visit } from "./site.js";

const MODULE = "registry://registry.example.org/mine:v1";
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

test("the policy to deploy is what manifest prints", () =>
  visit("", async (user, page) => {
    const settings = await user.text("settings");
    await open(user, "Policy to deploy");
    assert.match(await user.one("dialog .cm-content"), /module: "?registry:\/\//);
    await page.getByLabel("Module").fill(MODULE);
    await ready(page);
    const expected = command({ settings }, "manifest", "--settings=settings", `--module=${MODULE}`);
    assert.match(expected, /mutating: true[^]*mutating: false/);
    await gives(user, "service-annotations.yaml", expected);

    await page.getByLabel("Module").fill("./policy.wasm");
    await ready(page);
    await refuses(user, /^module: .* is not a URL/);
  }));

test("a kind that is not built in needs its resource, and invalid settings give no policy", () =>
  visit("#empty", async (user, page) => {
    const settings =
      "roles:\n  w: {kinds: [example.com/Widget]}\nrules:\n  - {name: a, roles: [w], labels: {deny: [x]}}\n";
    await user.enter({ settings });
    await open(user, "Policy to deploy");
    await refuses(user, /example.com\/Widget/);

    await open(user, "Policy to deploy");
    await page.getByLabel("Module").fill(MODULE);
    await page.getByLabel("Resources").fill("example.com/v1/widgets");
    await ready(page);
    const args = ["--settings=settings", `--module=${MODULE}`, "--resource=example.com/v1/widgets"];
    await gives(user, "service-annotations.yaml", command({ settings }, "manifest", ...args));
    await page.keyboard.press("Escape");

    await user.enter({ settings: "rule: []\n" });
    await open(user, "Policy to deploy");
    await refuses(user, /did you mean rules/);
  }));
