// The manual as HTML, so that the page's link to the settings reference stays on its own host.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const markdown = new Marked(gfmHeadingId(), {
  renderer: {
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      const target = onSite(href);
      return target ? `<a href="${encodeURI(target)}">${text}</a>` : text;
    },
  },
});

/**
 * Where a link of the manual leads here. The repository's other files are not on the site.
 * @param {string} href
 * @returns {string | undefined}
 */
function onSite(href) {
  const example = /^\.\.\/examples\/([\w-]+)/.exec(href)?.[1];
  if (example) return `../#example=${example}`;
  if (/^[\w-]+\.md(#|$)/.test(href)) return href.replace(".md", ".html");
  return /^(#|https:|\.\.\/settings\.schema\.json$)/.test(href) ? href : undefined;
}

/**
 * @param {string} folder
 * @returns {void}
 */
export function writeDocs(folder) {
  mkdirSync(folder);
  for (const file of readdirSync("docs").filter((name) => name.endsWith(".md"))) {
    const name = basename(file, ".md");
    const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'; img-src data:">
<title>service-annotations-policy: ${name}</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="../docs.css">
<nav><a href="../">Playground</a></nav>
<main>${markdown.parse(readFileSync(`docs/${file}`, "utf8"), { async: false })}</main>
`;
    writeFileSync(`${folder}/${name}.html`, page);
  }
}
