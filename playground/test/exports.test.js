import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { command, DENY_DEBUG, ingress, PRIVATE, SCHEME, service } from "./inputs.js";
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

test("findings that remain are beside Download, and only clean manifests need no repair", () =>
  visit("#empty", async (user, page) => {
    const [internal, facing] = ["internal", "internet-facing"].map((it) =>
      service("web", { annotations: { [SCHEME]: it } }),
    );
    const misspelt = service("db", { annotations: { [SCHEME.replace("scheme", "shceme")]: "internal" } });
    for (const [texts, objects] of [
      [{ manifests: internal }, []],
      [{ manifests: misspelt }, ["db"]],
      [{ manifests: `${misspelt}---\n${facing}`, stored: internal }, ["web", "db"]],
      [{ settings: SET_TEAM.replace("annotations", "labels") }, ["web", "db"]],
    ]) {
      await user.enter(texts);
      const onCards = await user.all(".findings .warned .message");
      await open(user, "Repaired manifests");
      const warnings = await user.all("dialog .warning");
      assert.deepEqual([...new Set(warnings.map((it) => /^Service shop\/(\w+)/.exec(it)[1]))], objects);
      for (const message of onCards)
        assert.ok(
          warnings.some((it) => it.includes(message)),
          message,
        );
      assert.equal(/Nothing needed a repair/.test(await user.one("#export-remarks")), objects.length === 0);
      const [list, download] = await Promise.all(
        ["#export-remarks", "#export-download"].map((it) => page.locator(it).boundingBox()),
      );
      assert.ok(download.y - list.y - list.height < 20);
      await page.keyboard.press("Escape");
    }
  }));

test("a load balancer that is repaired as new is named, whatever else is stored", () =>
  visit("#empty", async (user, page) => {
    await user.enter({
      settings: `${PRIVATE}network: {ingressClasses: {alb: aws-lbc}}\n`,
      manifests: `${service("web")}---\n${ingress("www", "alb")}`,
    });
    for (const [stored, named] of [
      ["apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n", "Service shop/web, Ingress shop/www"],
      [service("other"), "Service shop/web, Ingress shop/www"],
      [service("web", { type: "ClusterIP" }), "Ingress shop/www"],
    ]) {
      await user.enter({ stored });
      await open(user, "Repaired manifests");
      assert.ok((await user.one("dialog .warning")).includes(`as new: ${named}.`));
      await page.keyboard.press("Escape");
    }
  }));

test("a pasted policy keeps its module, and a placeholder or a change is pointed out", () =>
  visit("#empty", async (user, page) => {
    const module = page.getByLabel("Module");
    const remarks = () => user.one("#export-remarks");
    const settings = command({ settings: SET_TEAM }, "manifest", "--settings=settings", `--module=${MODULE}`);
    await user.enter({ settings });
    await open(user, "Policy to deploy");
    await gives(user, "service-annotations.yaml", settings);
    assert.equal(await remarks(), "");

    await module.fill(`${MODULE}.1`);
    await ready(page);
    assert.ok((await remarks()).includes(`replaces your policy's module, ${MODULE}.`));
    await page.keyboard.press("Escape");

    const other = `{apiVersion: policies.kubewarden.io/v1, kind: ClusterAdmissionPolicy, metadata: {name: p, labels: {a: b}}, spec: {mutating: true, module: "${MODULE}.2"}}`;
    await user.enter({ settings: other });
    await open(user, "Policy to deploy");
    assert.equal(await module.inputValue(), `${MODULE}.2`);
    assert.match(await remarks(), /no namespaceSelector.*labels are left out/);
    await page.keyboard.press("Escape");

    await user.enter({ settings: SET_TEAM });
    await open(user, "Policy to deploy");
    assert.match(await remarks(), /placeholder/);
  }));

test("Back, Forward and a link close a dialog, which would show the earlier work", () =>
  visit("#example=ack", async (user, page) => {
    await user.choose("arangodb");
    for (const [name, move] of [
      ["Policy to deploy", () => page.goBack()],
      ["Repaired manifests", () => page.goForward()],
      ["Policy to deploy", () => page.evaluate(() => (location.hash = "empty"))],
    ]) {
      await open(user, name);
      await move();
      await page.locator("dialog").waitFor({ state: "hidden" });
    }
  }));

test("objects are judged in just the namespaces that the policy to deploy is sent", () =>
  visit("#empty", async (user, page) => {
    const annotations = { [SCHEME]: "internet-facing" };
    const manifests = ["kube-system", "kubewarden", "kube-public"].map((namespace) =>
      service("web", { namespace, annotations }),
    );
    await user.enter({ settings: PRIVATE, manifests: manifests.join("---\n") });
    const verdicts = ["denied", "not judged", "not judged"];
    assert.deepEqual(await user.all(".verdict"), verdicts);
    assert.equal(await user.one("article.denied h3"), "Service kube-public/web");
    assert.match((await user.all("article .note"))[0], /leaves out this namespace/);

    await user.enter({ manifests: manifests[0] });
    await open(user, "Repaired manifests");
    await gives(user, "manifests.yaml", manifests[0]);
    await page.keyboard.press("Escape");

    const exported = command({ settings: PRIVATE }, "manifest", "--settings=settings", `--module=${MODULE}`);
    await user.enter({ settings: exported, manifests: manifests.join("---\n") });
    assert.deepEqual(await user.all(".verdict"), verdicts);
    await user.enter({
      settings: `kind: ClusterAdmissionPolicy\nspec:\n  settings:\n${PRIVATE.replaceAll(/^/gm, "    ")}`,
    });
    assert.deepEqual(await user.all(".verdict"), ["denied", "denied", "denied"]);
  }));
