// Writes the static site to playground/dist. Run it in the repository's root, once the engine is in playground/generated.

import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { writeDocs } from "./docs.js";
import { examples } from "./examples.js";
import { licenses } from "./licenses.js";

const WEB = "playground/web";
const DIST = "playground/dist";

const module = /value: (\S+)/.exec(readFileSync("deploy/module.yaml", "utf8"))?.[1];

rmSync(DIST, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [`${WEB}/main.ts`, `${WEB}/engine/worker.ts`, `${WEB}/style/page.css`, `${WEB}/style/docs.css`],
  entryNames: "[name]",
  outdir: DIST,
  bundle: true,
  format: "esm",
  minify: true,
  metafile: true,
  banner: { js: "/*! The licences of the bundled code are in licenses.txt. */" },
  define: { BUNDLED_EXAMPLES: JSON.stringify(examples()), BUNDLED_MODULE: JSON.stringify(module) },
});
copyFileSync(`${WEB}/index.html`, `${DIST}/index.html`);
copyFileSync("playground/generated/engine_bg.wasm", `${DIST}/engine.wasm`);
copyFileSync("settings.schema.json", `${DIST}/settings.schema.json`);
writeFileSync(`${DIST}/licenses.txt`, licenses(Object.keys(metafile.inputs)));
writeDocs(`${DIST}/docs`);
