// The page that `report --format html` writes. It needs only the command: `make report-test`.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const SCREENSHOTS = "playground/screenshots";
const FIXTURES = "cli/tests/fixtures";
const LAPTOP = { width: 1360, height: 860 };

const folder = mkdtempSync(join(tmpdir(), "report-"));
const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function saved(name, content) {
  writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  return join(folder, name);
}

function pageFor(name, settings, objects) {
  const flags = ["report", "--format", "html", "--today", "2027-06-15", "--settings", settings, objects];
  const ran = spawnSync(process.env.SERVICE_ANNOTATIONS, flags, { encoding: "utf8", maxBuffer: 1 << 26 });
  assert.ok(ran.status === 0 || ran.status === 1, ran.stderr);
  return pathToFileURL(saved(`${name}.html`, ran.stdout)).href;
}

function pageOf(name, settings, items) {
  const objects = saved(`${name}.json`, { apiVersion: "v1", kind: "List", items });
  return pageFor(name, saved(`${name}-settings.json`, settings), objects);
}

/** Fails on any error in the page, and on any request but that for the page itself. */
async function visit(address, body, options = {}) {
  const context = await browser.newContext({ viewport: LAPTOP, offline: true, ...options });
  const problems = [];
  context.on("weberror", (error) => problems.push(error.error()));
  context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  context.on("request", (request) => request.url() === address || problems.push(request.url()));
  try {
    const page = await context.newPage();
    await page.goto(address);
    await body(page);
    assert.deepEqual(problems, []);
  } finally {
    await context.close();
  }
}

/** A box's tooltip starts with its whole name. */
const drawn = async (page, selector = ".entrance") =>
  (await page.locator(`svg ${selector} title`).allTextContents()).map((text) => text.split("\n")[0]);
const rows = (page, section) => page.locator(`#${section} td:first-child`).allTextContents();

async function assertReadable(page) {
  const faults = await page.evaluate(() => {
    const boxes = [...document.querySelectorAll(".node")].map((node) => ({
      name: node.querySelector("title").textContent,
      frame: node.querySelector("rect").getBoundingClientRect(),
      texts: [...node.querySelectorAll("text")].map((text) => text.getBoundingClientRect()),
    }));
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const isFaulty = (box) =>
      box.texts.some((text) => text.right > box.frame.right || text.height < 11) ||
      boxes.some((other) => other !== box && meet(other.frame, box.frame));
    const overflows = document.documentElement.scrollWidth > innerWidth;
    return [...boxes.filter(isFaulty).map((box) => box.name), ...(overflows ? ["the page is too wide"] : [])];
  });
  assert.deepEqual(faults, []);
}

function balancer(namespace, name, ip) {
  const spec = { type: "LoadBalancer", selector: { app: name }, ports: [{ port: 443 }] };
  const status = { loadBalancer: { ingress: [{ ip }] } };
  return { apiVersion: "v1", kind: "Service", metadata: { namespace, name }, spec, status };
}

function ingress(namespace, name, host, ip, ingressClassName = "nginx") {
  const paths = [{ path: "/", pathType: "Prefix", backend: { service: { name, port: { number: 80 } } } }];
  const spec = { ingressClassName, rules: [{ host, http: { paths } }] };
  const status = { loadBalancer: { ingress: ip ? [{ ip }] : [] } };
  return { apiVersion: "networking.k8s.io/v1", kind: "Ingress", metadata: { namespace, name }, spec, status };
}

const settingsWith = (approvals) => ({
  providers: ["azure"],
  network: { ingressClasses: { nginx: "public" } },
  approvals,
  rules: [{ name: "private", maxExposure: "private" }],
});

const small = pageFor("small", `${FIXTURES}/settings.yaml`, `${FIXTURES}/cluster.yaml`);

test("it draws each way from the internet to a Service", () =>
  visit(small, async (page) => {
    await page.getByLabel("Search").fill("api.example");
    assert.deepEqual(await drawn(page, ".node"), [
      "Internet",
      "Service envoy/envoy-edge-public-1a2b3c4d",
      "Gateway edge/public",
      "HTTPRoute shop/api",
      "Service shop/api",
    ]);
    assert.equal(await page.locator("svg .edge").count(), 4);
    assert.deepEqual(await rows(page, "entrances"), ["HTTPRoute shop/api"]);
  }));

test("what is not approved stands out by its words and its lines", () =>
  visit(small, async (page) => {
    const unapproved = ["HTTPRoute blog/blog", "Ingress shop/admin", "Service payments/db"];
    assert.deepEqual((await drawn(page, ".unapproved")).sort(), unapproved);
    for (const state of await page.locator(".unapproved .state").allTextContents()) assert.match(state, /^! /);
    const dashes = (selector) =>
      page
        .locator(selector)
        .first()
        .evaluate((it) => getComputedStyle(it).strokeDasharray);
    assert.notEqual(await dashes(".edge.unapproved"), await dashes(".edge:not(.unapproved)"));
    await page.getByLabel("Only what is not approved").check();
    assert.deepEqual((await rows(page, "entrances")).sort(), unapproved);
  }));

test("the namespace and the search filter the approvals too", () =>
  visit(small, async (page) => {
    assert.equal((await rows(page, "approvals")).length, 8);
    await page.getByLabel("Namespace").selectOption("blog");
    assert.deepEqual(await rows(page, "entrances"), ["HTTPRoute blog/blog"]);
    assert.match(await page.locator("#approvals tbody").textContent(), /^HTTPRoute blog.*marketing.*has expired$/);
    await page.getByLabel("Search").fill("nothing-like-it");
    assert.match(await page.locator("#map").textContent(), /No entrance matches/);
    assert.deepEqual(await rows(page, "approvals"), []);
  }));

for (const [name, options] of Object.entries({
  light: { viewport: { width: 1360, height: 800 } },
  dark: { colorScheme: "dark" },
  phone: { viewport: { width: 390, height: 780 } },
})) {
  const body = async (page) => {
    await assertReadable(page);
    await page.screenshot({ path: `${SCREENSHOTS}/report-${name}.png`, fullPage: name !== "light" });
  };
  test(`it is readable: ${name}`, () => visit(small, body, options));
}

test("every name is shown as text", () => {
  const odd = `</script><!--<img src=x onerror="throw 1">&amp;\u2028$&`;
  const approval = { namespace: "*", name: "*", owner: odd, reason: odd };
  const address = pageOf("odd", settingsWith([approval]), [ingress(odd, odd, odd, undefined, odd)]);
  return visit(address, async (page) => {
    await page.getByLabel("Namespace").selectOption({ index: 1 });
    assert.deepEqual(await drawn(page), [`Ingress ${odd}/${odd}`]);
    assert.equal(await page.locator("#entrances td").nth(2).textContent(), odd);
    assert.equal(await page.locator("#approvals td").nth(2).textContent(), odd);
    assert.equal(await page.locator("img").count(), 0);
    await assertReadable(page);
  });
});

test("a page with nothing to draw says what it has not seen", () =>
  visit(pageOf("quiet", settingsWith([]), [balancer("a", "inner", "10.0.0.1")]), async (page) => {
    assert.match(await page.locator("#summary").textContent(), /not vouched for.*Ingress/);
    assert.match(await page.locator("#map").textContent(), /that were seen are private/);
  }));

test("with 2,000 entrances it starts with what is not approved, and each can be reached", () => {
  const fronts = [1, 2, 3].map((it) => balancer("edge", `nginx-${it}`, `203.0.113.${it}`));
  const others = Array.from({ length: 1997 }, (_, it) => {
    const [namespace, name] = [`team-${it % 100}`, it % 40 === 7 ? `stray-${it}` : `app-${it}`];
    if (it % 9 === 0) return balancer(namespace, name, `198.51.${it >> 8}.${it & 255}`);
    return ingress(namespace, name, `${name}.${namespace}.apps.example.com`, `203.0.113.${1 + (it % 3)}`);
  });
  const approvals = [
    { namespace: "edge", name: "nginx-*", owner: "platform", reason: "SEC-1" },
    { namespace: "team-*", name: "app-*", owner: "the teams", reason: "SEC-2" },
  ];
  return visit(pageOf("large", settingsWith(approvals), [...fronts, ...others]), async (page) => {
    assert.equal(await page.locator("#count").textContent(), "2000 of 2000 entrances");
    await page.screenshot({ path: `${SCREENSHOTS}/report-large.png`, fullPage: true });
    await assertReadable(page);
    const first = await drawn(page);
    assert.ok(first.length < 60 && first[1].includes("stray-"), `${first}`);

    await page.locator("svg .more").first().press("Enter");
    assert.equal((await drawn(page)).length, first.length + 25);
    await assertReadable(page);
    await page.locator("#entrances button").click();
    assert.equal((await rows(page, "entrances")).length, 100);
    await page.getByLabel("Search").fill("app-1996.");
    assert.deepEqual(await drawn(page), ["Service edge/nginx-2", "Ingress team-96/app-1996"]);
  });
});
