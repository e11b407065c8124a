import { existsSync, readdirSync, readFileSync } from "node:fs";

/** @typedef {{name: string, work: Record<string, string>}} Example */

/**
 * The playground's own first example, and then the folders of examples/.
 * @returns {Example[]}
 */
export function examples() {
  const names = readdirSync("examples").filter((name) => existsSync(`examples/${name}/settings.yaml`));
  return [
    example("keep-it-private", "playground/first-example"),
    ...names.sort().map((name) => example(name, `examples/${name}`)),
  ];
}

/**
 * @param {string} name
 * @param {string} folder
 * @returns {Example}
 */
function example(name, folder) {
  const text = (/** @type {string} */ file) => readFileSync(`${folder}/${file}.yaml`, "utf8");
  const stored = existsSync(`${folder}/stored.yaml`) ? text("stored") : "";
  return { name, work: { settings: text("settings"), manifests: text("manifests"), stored, namespace: "" } };
}
