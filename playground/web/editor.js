import { element, find, lineLink } from "./dom.js";

/** @typedef {{file: string, line: number | null, message: string}} InputError */

/** A text area with line numbers, and its errors below it. */
export class Editor {
  /** @param {string} name */
  constructor(name) {
    this.area = find(`#${name} textarea`, HTMLTextAreaElement);
    this.gutter = find(`#${name} .gutter`, HTMLElement);
    this.errors = find(`#${name} .errors`, HTMLElement);
    this.area.addEventListener("scroll", () => (this.gutter.scrollTop = this.area.scrollTop));
  }

  /** @param {InputError[]} errors */
  show(errors) {
    const marked = new Set(errors.map((error) => error.line));
    const numbers = document.createDocumentFragment();
    this.area.value.split("\n").forEach((_, index) => {
      numbers.append(marked.has(index + 1) ? element("mark", "", `${index + 1}`) : `${index + 1}`, "\n");
    });
    numbers.normalize();
    this.gutter.replaceChildren(numbers);
    this.gutter.scrollTop = this.area.scrollTop;

    const item = (/** @type {InputError} */ { line, message }) =>
      element("li", "", line ? lineLink(line, () => this.select(line)) : "", message);
    this.errors.replaceChildren(...errors.map(item));
    this.area.ariaInvalid = `${errors.length > 0}`;
    if (errors.length > 0) this.area.closest("details")?.setAttribute("open", "");
  }

  /** @param {number} line Counted from 1. */
  select(line) {
    const lines = this.area.value.split("\n");
    const start = lines.slice(0, line - 1).reduce((length, text) => length + text.length + 1, 0);
    this.area.focus();
    this.area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
    this.area.scrollTop = (line - 3) * parseFloat(getComputedStyle(this.area).lineHeight);
  }
}
