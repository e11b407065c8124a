import assert from "node:assert/strict";
import { test } from "node:test";
import { cluster, DENY_DEBUG, service } from "./inputs.js";
import { visit } from "./site.js";

const POLICY = "apiVersion: policies.kubewarden.io/v1\nkind: ClusterAdmissionPolicy\nmetadata: {name: p}\nspec:\n";
const WEB = service("web", { annotations: { "example.com/debug": "true" } });

for (const [what, file, text, line, message] of [
  ["rules beside settings", "settings", `${POLICY}  settings:\n  rules:\n    - name: a\n`, "  rules:", /settings/],
  ["checks beside settings", "settings", `${POLICY}  settings: {}\n  checks: {}\n`, "  checks: {}", /settings/],
  ["annotations in column 0", "manifests", WEB.replace("  annotations:", "annotations:"), "annotations:", /metadata/],
  [
    "a stored object's annotations in column 0",
    "stored",
    WEB.replace("  annotations:", "annotations:"),
    "annotations:",
    /metadata/,
  ],
  ["a manifest's line without its indent", "manifests", WEB.replace("  name: web", "name: web"), "name: web", /indent/],
  [
    "a setting's line without its indent",
    "settings",
    DENY_DEBUG.replace("    annotations", "  annotations"),
    "  annotations:",
    /indent/,
  ],
  ["a first line that is too deep", "manifests", WEB.replace("  type", "    type"), "    type: LoadBalancer", /indent/],
  ["a missing colon", "manifests", WEB.replace("type:", "type"), "  type LoadBalancer", /colon/],
  ["a missing bracket", "settings", `providers: [gke\n${DENY_DEBUG}`, "providers: [gke", /never closed/],
  ["a missing quote", "stored", WEB.replace("name: web", 'name: "web'), '  name: "web', /never closed/],
  ["a type in a rule", "settings", `${DENY_DEBUG}    type: LoadBalancer\n`, "    type: LoadBalancer", /roles: \[/],
  ["a misspelt setting", "settings", "# mine\nrule: []\n", "rule: []", /did you mean rules/],
]) {
  test(`${what}: an error at that line`, () =>
    visit("#empty", async (user) => {
      await user.paste(file, text);
      assert.deepEqual(await user.marked(file), [line]);
      assert.deepEqual(await user.all(`#${file} .remarks .error .line`), [
        `line ${text.split("\n").indexOf(line) + 1}`,
      ]);
      assert.match(await user.one(`#${file} .remarks .error`), message);
      assert.deepEqual(await user.all("article"), []);
    }));
}

test("errors in all three editors are marked and counted", () =>
  visit("#empty", async (user, page) => {
    const broken = service("web").replace("LoadBalancer", "Loadbalancer");
    await user.enter({ settings: "rule: []\ncheck: {}\n", manifests: broken, stored: broken });
    assert.deepEqual(await user.marked("settings"), ["rule: []", "check: {}"]);
    assert.deepEqual(await user.marked("manifests"), ["  type: Loadbalancer"]);
    assert.deepEqual(await user.marked("stored"), ["  type: Loadbalancer"]);
    assert.deepEqual(await user.all(".count"), ["2 errors", "1 error", "1 error"]);
    assert.equal(
      await user.one("#status"),
      "2 errors in the settings, 1 error in the manifests, 1 error in the stored objects",
    );

    await user.press("1 error in the manifests");
    assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Manifests");
    await user.enter({ settings: "", manifests: "", stored: "" });
    assert.deepEqual(await user.all(".cm-lintRange, .remarks li"), []);
  }));

test("while a rule is typed, the last verdicts stay in place, marked as out of date", () =>
  visit("#empty", async (user, page) => {
    await user.enter({ manifests: cluster(30, 7), settings: DENY_DEBUG });
    const list = page.locator("#verdicts");
    await list.evaluate((it) => (it.scrollTop = 400));
    const staleness = page.getByText("out of date");
    for (const [typed, isStale] of [
      ["  - na", true],
      ["me: b\nlabels: {de", true],
      ["ny: [x]}", false],
    ]) {
      await page.keyboard.type(typed);
      await user.settled();
      assert.equal(await staleness.isVisible(), isStale, typed);
      assert.equal(await page.locator("article").count(), 30);
      assert.equal(await list.evaluate((it) => it.scrollTop), 400);
    }
  }));

test("one broken object in a paste hides no other's verdict", () =>
  visit("#empty", async (user) => {
    await user.enter({ settings: DENY_DEBUG, manifests: `${WEB}---\n${service("db", { type: "Wrong" })}` });
    assert.deepEqual(await user.marked("manifests"), ["  type: Wrong"]);
    assert.deepEqual(await user.all(".verdict"), ["denied"]);
    assert.match(await user.one("#notes"), /Objects with an error have no verdict/);
  }));

test("advice is shown at its line, and stops no verdict", () =>
  visit("#empty", async (user) => {
    await user.enter({ settings: `roles:\n  spare: {names: [x]}\n${DENY_DEBUG}`, manifests: WEB });
    assert.deepEqual(await user.marked("settings", ".cm-lintRange-info"), ["  spare: {names: [x]}"]);
    assert.match(await user.one("#settings .remarks .note"), /^Adviceline 2.*spare/);
    assert.deepEqual(await user.all(".verdict"), ["denied"]);
  }));

test("an engine that fails to load says so, and can be tried again", () => {
  const empty = { contentType: "application/wasm", body: "" };
  const prepare = (context) => context.route("**/engine.wasm", (route) => route.fulfill(empty), { times: 1 });
  const body = async (user, page) => {
    await user.settled();
    assert.match(await user.one("#notices"), /The engine failed/);
    await user.press("Try again");
    await page.locator("article").first().waitFor();
    assert.equal(await user.one("#notices"), "");
  };
  return visit("#example=ack", body, { prepare });
});
