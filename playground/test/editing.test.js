import assert from "node:assert/strict";
import { test } from "node:test";
import { SCHEME, service } from "./inputs.js";
import { visit } from "./site.js";

test("Enter keeps the indent, and Tab adds one and deletes nothing", () =>
  visit("#empty", async (user, { keyboard }) => {
    await user.paste("settings", "rules:\n  - name: a");
    await keyboard.type("\nannotations:\ndeny: [x]\n");
    await keyboard.press("Tab");
    await keyboard.type("# deeper\n");
    for (let times = 0; times < 3; times++) await keyboard.press("Shift+Tab");
    await keyboard.type("- name: b");
    const expected = "rules:\n  - name: a\n    annotations:\n      deny: [x]\n        # deeper\n  - name: b";
    assert.equal(await user.text("settings"), expected);

    await keyboard.press("Tab");
    assert.equal(await user.text("settings"), expected.replaceAll(/^/gm, "  "));
  }));

test("Enter at the start of a line moves it down as it is", () =>
  visit("#empty", async (user, { keyboard }) => {
    await user.paste("settings", "checks:\n  invalid: deny");
    for (const key of ["Home", "Home", "Enter"]) await keyboard.press(key);
    assert.equal(await user.text("settings"), "checks:\n\n  invalid: deny");
  }));

test("a link to a line selects nothing, so Space indents it", () =>
  visit("#empty", async (user, { keyboard }) => {
    await user.enter({ manifests: `# one\n${service("web")}` });
    await user.press("line 2");
    await keyboard.press("Space");
    assert.equal(await user.text("manifests"), `# one\n ${service("web")}`);

    await user.enter({ manifests: "", settings: "checks:\n  unknown: deny\n invalid: deny\n" });
    await user.press("line 3");
    await keyboard.press("Space");
    assert.equal(await user.text("settings"), "checks:\n  unknown: deny\n  invalid: deny\n");
  }));

for (const [what, keys, awaited] of [
  ["an editor", [], ".cm-focused"],
  ["an editor with text selected", ["ControlOrMeta+a"], ".cm-focused"],
  ["an editor with a list of suggestions", ["Control+Space"], ".cm-tooltip-autocomplete"],
  ["an editor that is searched", ["ControlOrMeta+f"], ".cm-search"],
  ["an editor with help open", ["Home", "F1"], ".help"],
]) {
  test(`Escape and Tab leave ${what}, forwards or backwards, and change nothing`, () =>
    visit("#empty", async (user, page) => {
      const text = "rules: []\nexisting: ";
      for (const tab of ["Tab", "Shift+Tab"]) {
        await user.paste("settings", text);
        for (const key of keys) await page.keyboard.press(key);
        await page.locator(awaited).waitFor();
        for (const key of ["Escape", tab]) await page.keyboard.press(key);
        assert.equal(await page.locator("#settings .editor:focus-within").count(), 0, tab);
        assert.equal(await user.text("settings"), text);
      }
    }));
}

/** In `text`, ‸ is the cursor. Gives what is offered there. */
async function offers(user, file, text) {
  const [before, after = ""] = text.split("‸");
  await user.paste(file, before + after);
  for (let left = after.length; left > 0; left--) await user.page.keyboard.press("ArrowLeft");
  await user.page.keyboard.press("Control+Space");
  await user.page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)").waitFor();
  return user.all(".cm-completionLabel");
}

const RULE = "rules:\n  - name: a\n    ";
const CLASSES = "providers: [aws-lbc]\nnetwork:\n  ingressClasses:\n    ";
const POOLS = "network:\n  pools:\n    ";
const KEYS = "metadata:\n  annotations:\n    ";
const POLICY = "kind: ClusterAdmissionPolicy\nspec:\n  settings:\n    ";

for (const [what, file, before, completed] of [
  ["a top-level key", "settings", "provid", "providers: "],
  ["a provider", "settings", "providers: [gke, hetz", "providers: [gke, hetzner"],
  ["a key of a rule", "settings", `${RULE}maxExp`, `${RULE}maxExposure: `],
  ["a key of a list in column 0", "settings", "rules:\n- name: a\n- mess", "rules:\n- name: a\n- message: "],
  ["a choice", "settings", `${RULE}maxExposure: restr`, `${RULE}maxExposure: restricted`],
  ["a key in braces", "settings", "checks: {invalid: deny,\n  unkn", "checks: {invalid: deny,\n  unknown: "],
  ["a key inside a policy", "settings", `${POLICY}trackA`, `${POLICY}trackAs: `],
  ["a named role", "settings", `roles:\n  edge: {}\n${RULE}roles: [edg`, `roles:\n  edge: {}\n${RULE}roles: [edge`],
  [
    "a key to set",
    "settings",
    `${RULE}annotations: {set: {aws-load-balancer-sche`,
    `${RULE}annotations: {set: {${SCHEME}: `,
  ],
  [
    "a key to strip",
    "settings",
    `${RULE}annotations: {strip: ["aws-load-balancer-sche`,
    `${RULE}annotations: {strip: ["${SCHEME}`,
  ],
  [
    "an annotation",
    "manifests",
    "metadata:\n  annotations:\n    aws-load-balancer-sche",
    `metadata:\n  annotations:\n    ${SCHEME}: `,
  ],
  [
    "its value",
    "manifests",
    `metadata:\n  annotations:\n    ${SCHEME}: internet`,
    `metadata:\n  annotations:\n    ${SCHEME}: "internet-facing"`,
  ],
  ["a key of the network", "settings", "network:\n  ingressC", "network:\n  ingressClasses: "],
  ["a Gateway's level", "settings", "network: {gateways: {edge/a: priv", "network: {gateways: {edge/a: private"],
  ["a class's provider", "settings", `${CLASSES}alb: aws-lb`, `${CLASSES}alb: aws-lbc`],
  ["a provider with a default", "settings", "network:\n  defaults:\n    hetz", "network:\n  defaults:\n    hetzner: "],
  ["a key of a pool", "settings", `${POOLS}a: {serviceS`, `${POOLS}a: {serviceSelector: `],
  ["the middle of a key", "settings", "maxA‸tcion: warn", "maxAction: warn"],
  [
    "the middle of a value",
    "manifests",
    `${KEYS}${SCHEME}: interne‸nal # why`,
    `${KEYS}${SCHEME}: "internet-facing" # why`,
  ],
  [
    "the middle of a quoted value",
    "manifests",
    `${KEYS}${SCHEME}: "interne‸nal"`,
    `${KEYS}${SCHEME}: "internet-facing"`,
  ],
  ["a value from before its quote", "manifests", `${KEYS}${SCHEME}: ‸'wrong'`, `${KEYS}${SCHEME}: "internal"`],
  ["the middle of an item", "settings", "providers: [hetz‸xyz, gke]", "providers: [hetzner, gke]"],
  ["the middle of a key without a colon", "settings", "maxA‸tcion", "maxAction: "],
]) {
  test(`Tab completes ${what}`, () =>
    visit("#empty", async (user, { keyboard }) => {
      await offers(user, file, before);
      await keyboard.press("Tab");
      assert.equal(await user.text(file), completed);
    }));
}

test("completion offers only what fits the place", () =>
  visit("#empty", async (user) => {
    assert.deepEqual(await offers(user, "settings", "existing: "), ["enforce", "tolerate"]);
    assert.deepEqual(await offers(user, "settings", "exempt:\n  "), ["groups", "namespaces", "users"]);
    const forClass = await offers(user, "settings", `${CLASSES}alb: `);
    assert.ok(["aws-lbc", "private", "public"].every((it) => forClass.includes(it)) && !forClass.includes("metallb"));
    for (const place of ["network:\n  nodePorts: ", `${POOLS}a: `, `${POOLS}a:\n      level: `]) {
      assert.deepEqual(await offers(user, "settings", place), ["private", "public"]);
    }
  }));

test("completion offers only the keys of the listed providers, for the object's kind", () =>
  visit("#empty", async (user) => {
    const ALB_SCHEME = "alb.ingress.kubernetes.io/scheme";
    const head = (kind) => `apiVersion: ${kind === "Service" ? "v1" : "networking.k8s.io/v1"}\nkind: ${kind}\n`;
    const item = (text) => `- ${text.trimEnd().replaceAll("\n", "\n  ")}\n`;
    const schemes = async (file, text) =>
      (await offers(user, file, text)).filter(
        (it) => it.endsWith("scheme") && /aws|alb/.test(it) && !it.includes("nlb"),
      );
    await user.paste("settings", "providers: [aws-lbc]");
    for (const [text, expected] of [
      [`${head("Service")}${KEYS}scheme`, [SCHEME]],
      [`${service("web")}---\n${head("Ingress")}${KEYS}scheme`, [ALB_SCHEME]],
      [`${KEYS}scheme‸\n${head("Ingress")}`, [ALB_SCHEME]],
      [`items:\n${item(service("web"))}${item(`${head("Ingress")}${KEYS}scheme‸`)}kind: List`, [ALB_SCHEME]],
      [`${KEYS}scheme`, [ALB_SCHEME, SCHEME]],
    ]) {
      assert.deepEqual((await schemes("manifests", text)).sort(), expected, text);
    }
    const strip = `${RULE}annotations: {strip: [scheme`;
    assert.deepEqual(await schemes("settings", `providers: [aws-lbc]\n${strip}`), [SCHEME]);
    const withRole = `providers: [aws-lbc]\nroles:\n  web: {kinds: [networking.k8s.io/Ingress]}\n${strip}`;
    assert.deepEqual((await schemes("settings", withRole)).sort(), [ALB_SCHEME, SCHEME]);

    assert.deepEqual(await offers(user, "settings", "providers:\n  - hetzner\nnetwork:\n  defaults:\n    "), [
      "hetzner",
    ]);
    const offered = await offers(user, "manifests", `${head("Service")}${KEYS}load`);
    assert.ok(offered.length > 10 && offered.every((it) => it.includes("hetzner")), `${offered}`);
  }));

test("suggestions come while typing, and Enter does not take one unasked", () =>
  visit("#empty", async (user, page) => {
    await user.paste("settings", `${RULE}annotations:\n      deny:\n        - `);
    await page.keyboard.type("pool");
    await page.getByRole("option", { name: "metallb.io/address-pool" }).waitFor();
    await page.keyboard.press("Enter");
    assert.match(await user.text("settings"), /- pool\n {8}$/);
  }));

test("hover explains a setting from the schema, and F1 a key from the catalog", () =>
  visit("", async (user, page) => {
    await user.editor("settings").getByText("providers").hover();
    assert.match(await user.one(".help"), /^providersThe controllers/);
    await user.enter({ manifests: `metadata:\n  annotations:\n    ${SCHEME}: internal\n` });
    await user.editor("manifests").getByText(SCHEME).click();
    await page.mouse.move(0, 0);
    await page.locator(".help").waitFor({ state: "detached" });
    await page.keyboard.press("F1");
    assert.match(await user.one(".help"), /AWS Load Balancer Controller.*internet-facing.*replaces the load balancer/);
  }));
