// The notices of all that is bundled: npm packages in the script, and crates in the engine.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";

/** @typedef {{name: string, version: string, license: string | null, folder: string}} Package */

/**
 * @param {string[]} inputs The files in the bundles.
 * @returns {string}
 */
export function licenses(inputs) {
  const own = `service-annotations-policy\n\n${readFileSync("LICENSE", "utf8")}`;
  return [own, ...[...npmPackages(inputs), ...crates()].map(notice)].join(`\n${"=".repeat(80)}\n`);
}

/**
 * @param {Package} bundled
 * @returns {string}
 */
function notice({ name, version, license, folder }) {
  const files = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name),
  );
  const texts = files.map((file) => readFileSync(`${folder}/${file.name}`, "utf8"));
  return [`${name} ${version} (${license ?? "see below"})\n`, ...texts].join("\n");
}

/**
 * @param {string[]} inputs
 * @returns {Package[]}
 */
function npmPackages(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  return [...folders]
    .sort()
    .map((folder) => ({ ...JSON.parse(readFileSync(`${folder}/package.json`, "utf8")), folder }));
}

/** @returns {Package[]} */
function crates() {
  const target = "wasm32-unknown-unknown";
  const linked = cargo(
    "tree",
    "--package=playground",
    `--target=${target}`,
    "--edges=normal,no-proc-macro",
    "--prefix=none",
  );
  const names = new Set(linked.split("\n").map((line) => line.split(" ", 2).join(" ")));
  /** @type {{packages: (Package & {source: string | null, manifest_path: string})[]}} */
  const { packages } = JSON.parse(cargo("metadata", "--format-version=1", `--filter-platform=${target}`));
  return packages
    .filter(({ name, version, source }) => source !== null && names.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/**
 * @param {...string} args
 * @returns {string}
 */
function cargo(...args) {
  return execFileSync(process.env.CARGO ?? "cargo", [...args, "--locked"], { encoding: "utf8", maxBuffer: Infinity });
}
