import { element, find } from "./dom.js";
import { Editor } from "./editor.js";
import init, { check } from "./engine.js";
import { verdicts } from "./verdicts.js";

/**
 * @typedef {Record<typeof NAMES[number], string>} Texts
 * @typedef {{errors: import("./editor.js").InputError[], summary: string, objects: import("./verdicts.js").Judgement[]}} Result
 */

const NAMES = /** @type {const} */ (["settings", "manifests", "stored"]);
const FIRST_EXAMPLE = "arangodb";
/** Browsers limit how often a page may change its address. */
const PAUSE_MS = 300;

const editors = { settings: new Editor("settings"), manifests: new Editor("manifests"), stored: new Editor("stored") };
const menu = find("#example", HTMLSelectElement);
const share = find("#share", HTMLButtonElement);
const summary = find("#summary", HTMLElement);
const output = find("#verdicts", HTMLElement);
/** @type {Map<string, Texts>} */
let examples = new Map();
let pendingSave = 0;

/** @returns {void} */
function judge() {
  /** @type {Result} */
  const result = JSON.parse(check(editors.settings.area.value, editors.manifests.area.value, editors.stored.area.value));
  for (const name of NAMES) editors[name].show(result.errors.filter((error) => error.file === name));
  const [error] = result.errors;
  const note = element("p", "note", "There is no verdict until the input is correct.");
  output.replaceChildren(...(error ? [note] : verdicts(result.objects, (line) => editors.manifests.select(line))));
  summary.textContent = error ? `There is an error in the ${error.file === "stored" ? "stored objects" : error.file}.` : result.summary;
  summary.classList.toggle("failed", error !== undefined);
  menu.value = [...examples].find(([, texts]) => NAMES.every((name) => texts[name] === editors[name].area.value))?.[0] ?? "";
  share.textContent = "Copy link";
}

/**
 * The state goes after the `#`, which a browser sends to no server.
 * @returns {void}
 */
function save() {
  const state = menu.value ? [["example", menu.value]] : NAMES.map((name) => [name, editors[name].area.value]);
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
}

/** @returns {void} */
function load() {
  clearTimeout(pendingSave);
  const state = new URLSearchParams(location.hash.slice(1));
  const hasTexts = NAMES.some((name) => state.has(name));
  const example = hasTexts ? undefined : (examples.get(state.get("example") ?? "") ?? examples.get(FIRST_EXAMPLE));
  for (const name of NAMES) editors[name].area.value = example?.[name] ?? state.get(name) ?? "";
  find("#stored", HTMLDetailsElement).open = editors.stored.area.value !== "";
  judge();
}

/** @returns {Promise<void>} */
async function start() {
  const [, response] = await Promise.all([init(), fetch("examples.json")]);
  examples = new Map(Object.entries(await response.json()));
  const edited = Object.assign(new Option("(edited)", ""), { disabled: true });
  menu.append(edited, ...[...examples.keys()].map((name) => new Option(name, name)));

  menu.addEventListener("change", () => {
    // A new history entry, so that Back returns to what was typed.
    location.hash = `${new URLSearchParams({ example: menu.value })}`;
  });
  for (const name of NAMES) {
    editors[name].area.addEventListener("change", save);
    editors[name].area.addEventListener("input", () => {
      judge();
      clearTimeout(pendingSave);
      pendingSave = setTimeout(save, PAUSE_MS);
    });
  }
  share.addEventListener("click", async () => {
    save();
    try {
      await navigator.clipboard.writeText(location.href);
      share.textContent = "Copied";
    } catch {
      share.textContent = "Copy the address bar";
    }
  });
  addEventListener("hashchange", load);
  load();
}

start().catch((error) => {
  summary.textContent = `The engine did not load: ${error}`;
  summary.classList.add("failed");
});
