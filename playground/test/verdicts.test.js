import assert from "node:assert/strict";
import { test } from "node:test";
import { examples } from "../build/examples.js";
import { cluster, command, DENY_DEBUG, ingress, PRIVATE, SCHEME, service } from "./inputs.js";
import { visit } from "./site.js";

const colour = (page, selector) => page.locator(selector).evaluate((it) => getComputedStyle(it).borderLeftColor);

test("the first screen says what it is, and shows a denied Ingress, a repaired Service and an approval", () =>
  visit("", async (user) => {
    assert.match(await user.one("header p"), /Kubewarden policy that keeps load balancers private/);
    assert.match(await user.text("settings"), /approvals:[^]*maxExposure: private/);
    assert.deepEqual(await user.all("h3"), ["Ingress shop/admin", "Service shop/database", "Ingress shop/www"]);
    assert.deepEqual(await user.all(".verdict"), ["denied", "repaired", "approved"]);
    assert.deepEqual(await user.all(".level"), ["public", "private", "public"]);
    assert.match(await user.one(".approval"), /team-shop.*SEC-101/);
    assert.ok((await user.all("ins")).includes(`+ ${SCHEME}: "internal"`));
    assert.deepEqual(await user.all(".notice, .remarks li"), []);
  }));

test("an approval ends by the browser's date in UTC, whatever its time zone", async () => {
  const approval = "{namespace: shop, name: www, owner: me, reason: why, until: '2031-06-30'}";
  const settings = `${PRIVATE}network: {ingressClasses: {nginx: public}}\napprovals: [${approval}]\n`;
  for (const [now, timezoneId, verdict] of [
    ["2031-05-01T12:00:00Z", "UTC", "approved"],
    ["2031-06-30T23:30:00Z", "Asia/Tokyo", "approved with 1 warning"],
    ["2031-07-01T00:30:00Z", "America/Los_Angeles", "denied"],
  ]) {
    const body = async (user, page) => {
      await page.workers()[0].evaluate((now) => {
        self.Date = class extends Date {
          constructor() {
            super(now);
          }
        };
      }, now);
      await user.enter({ settings, manifests: ingress("www", "nginx") });
      assert.equal(await user.one(".verdict"), verdict, now);
    };
    await visit("#empty", body, { timezoneId });
  }
});

test("a denial marks the key at fault, and never the object's first line", () =>
  visit("#empty", async (user) => {
    const facing = service("web", { annotations: { "example.com/a": "b", [SCHEME]: "internet-facing" } });
    const parent =
      "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nmetadata: {name: r, namespace: shop}\nspec:\n";
    const asJson = (type) => ({
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: type, namespace: "shop" },
      spec: { type, externalIPs: ["8.8.8.8"] },
    });
    await user.enter({ settings: `${PRIVATE}network: {ingressClasses: {nginx: public}}\n` });
    for (const [manifests, key] of [
      [`${service("db")}---\n${facing}`, `${SCHEME}: "internet-facing"`],
      [cluster(1).replace(": internal", ": internet-facing"), `${SCHEME}: internet-facing`],
      [ingress("www", "nginx"), "ingressClassName: nginx"],
      [`${parent}  hostnames: [a.example.com]\n  parentRefs: [{name: public, namespace: edge}]\n`, "parentRefs"],
      [`${service("web", { type: "ClusterIP" })}  externalIPs: [8.8.8.8]\n`, "externalIPs"],
      [JSON.stringify(asJson("ClusterIP"), null, 2), "externalIPs|8.8.8.8"],
    ]) {
      await user.paste("manifests", manifests);
      const marked = await user.marked("manifests", ".cm-lintRange-error.finding");
      assert.equal(marked.length, 1, manifests);
      assert.match(marked[0], new RegExp(key));
      const line = manifests.split("\n").indexOf(marked[0]) + 1;
      assert.equal(await user.one(".findings .denied .line"), `line ${line}`);
    }
  }));

test("a denial for what is not written marks the nearest thing that is", () =>
  visit("#empty", async (user) => {
    await user.enter({ manifests: service("web") });
    for (const [rule, line] of [
      ["labels: {require: [team]}", "metadata:"],
      ["maxExposure: private", "  type: LoadBalancer"],
      ["roles: [LoadBalancer], forbid: true", "  type: LoadBalancer"],
    ]) {
      await user.paste("settings", `providers: [metallb]\nrules: [{name: a, ${rule}}]`);
      assert.deepEqual(await user.marked("manifests", ".cm-lintRange-error.finding"), [line], rule);
    }
  }));

test("a stored object that matches no manifest gets a note, and a Namespace gets none", () =>
  visit("#empty", async (user) => {
    const shop = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n---\n";
    await user.enter({ manifests: service("web"), stored: `${shop}${service("web", { namespace: "shops" })}` });
    assert.match(await user.one("#stored .remarks .note"), /line 5.*Service shops\/web/);
    assert.match(await user.one("#notes"), /Service shops\/web/);
    await user.enter({ stored: cluster(30) });
    assert.match(await user.one("#notes"), /web-3 and 27 more/);
    await user.enter({ stored: shop + service("web") });
    assert.deepEqual(await user.all("#notes li, .remarks li"), []);
  }));

test("the settings reference is a click away, and its links lead somewhere", () =>
  visit("", async (_, page) => {
    const opening = page.context().waitForEvent("page");
    await page.getByRole("link", { name: "Settings reference" }).click();
    const reference = await opening;
    await reference.getByRole("heading", { name: "Settings", exact: true }).waitFor();
    await reference.waitForLoadState();
    const links = await reference.locator("a").evaluateAll((all) => all.map((it) => it.href));
    const own = links.filter((link) => new URL(link).origin === new URL(page.url()).origin);
    assert.ok(own.some((link) => link.includes("updates.html")));
    for (const link of own) assert.ok((await page.request.get(link)).ok(), link);
  }));

test("the bundled code keeps its licences", () =>
  visit("", async (_, page) => {
    const link = await page.getByRole("link", { name: "Licences" }).evaluate((it) => it.href);
    const notices = (await (await page.request.get(link)).text()).split(/^={80}\n/m);
    for (const name of ["@codemirror/view", "@lezer/yaml", "style-mod", "serde_json"]) {
      assert.match(
        notices.find((it) => it.startsWith(`${name} `)),
        /Permission is hereby granted/,
        name,
      );
    }
  }));

test("every example shows what the command finds", () =>
  visit("#empty", async (user, page) => {
    assert.ok(examples().length > 8);
    for (const { name, work } of examples()) {
      await user.choose(name);
      const args = ["--settings=settings", "--old=stored", "manifests"];
      const { objects } = JSON.parse(command(work, "check", "--format=json", ...args));
      const expected = objects.map((it) =>
        [
          `line ${it.line}`,
          it.exposure?.reason ?? [],
          it.findings.filter((it) => !it.redundant).map((it) => it.message),
        ].flat(),
      );
      const shown = await page
        .locator("article")
        .evaluateAll((cards) =>
          cards.map((card) =>
            [...card.querySelectorAll(".facts .line, .reason, .message")].map((it) => it.textContent),
          ),
        );
      const sorted = (cards) => cards.map((texts) => texts.toSorted()).sort();
      assert.deepEqual(sorted(shown), sorted(expected), name);
      assert.equal(
        await user.one("#status"),
        command(work, "check", ...args)
          .trimEnd()
          .split("\n")
          .at(-1),
      );
    }
  }));

test("a card with a warning looks like one", () =>
  visit("#empty", async (user, page) => {
    const [internal, facing] = ["internal", "internet-facing"].map((it) =>
      service("web", { annotations: { [SCHEME]: it } }),
    );
    await user.enter({ manifests: internal });
    const green = await colour(page, "article.unchanged");
    for (const [texts, message] of [
      [{ manifests: internal.replace("scheme", "shceme") }, /check unknown/],
      [{ manifests: facing, stored: internal }, /replace the load balancer/],
    ]) {
      await user.enter(texts);
      assert.equal(await user.one(".verdict"), "admitted with 1 warning");
      assert.match(await user.one(".warned .message"), message);
      assert.match((await user.marked("manifests", ".finding")).join(), /^ +service.beta.kubernetes.io/);
      assert.notEqual(await colour(page, "article.warned"), green);
    }
  }));

test("a manifest without a namespace is told of its stored object in another", () =>
  visit("#empty", async (user, page) => {
    const manifests = service("web", { namespace: "", annotations: { [SCHEME]: "internet-facing" } });
    await user.enter({ manifests, stored: service("web", { annotations: { [SCHEME]: "internal" } }) });
    assert.match(await user.one("article.warned"), /as new.*stored.*shop/);
    await user.press("Use the namespace shop");
    await user.settled();
    assert.equal(await page.getByLabel("Namespace").inputValue(), "shop");
    assert.match(await user.one("article"), /Service shop\/web.*as an update.*replace the load balancer/);
  }));

test("a cluster-scoped object has no namespace", () =>
  visit("#empty", async (user) => {
    const role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: view}\n";
    await user.enter({ manifests: `apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n---\n${role}` });
    assert.deepEqual(await user.all("h3"), ["Namespace shop", "ClusterRole view"]);
  }));

test("Namespaces come from the inputs, and one that is missing is asked for", () =>
  visit("#empty", async (user) => {
    const settings = "rules:\n  - name: team\n    labels:\n      set: {team: $(namespace.labels.team)}\n";
    await user.enter({ settings, manifests: service("web") });
    assert.match(await user.one("#manifests .remarks"), /Namespace.*shop/);
    assert.doesNotMatch(await user.one("#manifests .remarks"), /--\w/);
    await user.enter({ stored: "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {team: blue}}\n" });
    assert.deepEqual(await user.all("ins"), ['+ label team: "blue"']);
    assert.equal(await user.one("#manifests .remarks"), "");
  }));

test("rival Services come from the inputs", () =>
  visit("#empty", async (user) => {
    const annotations = { "example.com/host": "shop.example.com" };
    const settings = "rules:\n  - name: hosts\n    annotations:\n      unique: [example.com/host]\n";
    await user.enter({
      settings,
      manifests: service("web", { annotations }),
      stored: service("first", { annotations }),
    });
    assert.match(await user.one("article.denied .message"), /shop\/first/);
  }));

test("of 250 Services the denied one is first, and each other can be reached", () =>
  visit("#empty", async (user, page) => {
    await user.enter({ settings: DENY_DEBUG, manifests: cluster(250, 231) });
    assert.equal((await user.all("h3"))[0], "Service team-30/web-231");
    await page.locator("article.denied .facts .line").click();
    await user.editor("manifests").getByText("example.com/debug").waitFor();

    await user.press("1 denied");
    assert.deepEqual(await user.all(".verdict"), ["denied"]);
    await user.press("249 unchanged");
    for (let times = 0; times < 4; times++) await user.press(/^Show \d+ more/);
    assert.equal(new Set(await user.all("h3")).size, 249);
    await page.getByRole("searchbox").fill("WEB-250");
    assert.deepEqual(await user.all("h3"), ["Service team-9/web-250"]);
  }));

test("users' text is never parsed as HTML", () =>
  visit("#empty", async (user, page) => {
    const markup = "<img src=x onerror=alert(1)>";
    const rules = [{ name: markup, roles: [markup], labels: { strip: ["*"] } }];
    const metadata = { name: markup, labels: { [markup]: markup } };
    const settings = JSON.stringify({ roles: { [markup]: { names: ["*"] } }, rules });
    await user.enter({ settings, manifests: JSON.stringify({ apiVersion: "v1", kind: "Service", metadata }) });
    const shows = async (place) => {
      assert.ok((await user.one(place)).includes(markup), place);
      assert.equal(await page.locator("img[onerror]").count(), 0);
    };
    for (const place of ["h3", ".role:last-child", ".findings", "del"]) await shows(place);
    await user.paste("settings", `"${markup}": 1`);
    await shows("#settings .remarks");
    await page.locator("#settings .cm-lintRange").first().hover();
    await shows(".cm-diagnostic");
    await page.evaluate((name) => (location.hash = `example=${name}`), markup);
    await shows("#notices .warning");
  }));
