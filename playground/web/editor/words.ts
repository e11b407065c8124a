// Where in a YAML document a word stands. Half-typed text has no syntax tree to speak of, so this
// goes by indentation and brackets. It serves completion, hover and marks: the engine does the real reading.

import type { Text } from "@codemirror/state";

/** The step of a path into any item of a list. */
export const ITEM = "-";

export interface Word {
  /** The keys and items that lead to it. That of a key does not hold the key itself. */
  path: string[];
  /** A word that starts a line or an item, and has no colon yet, may become either. */
  role: "key" | "value" | "either";
  text: string;
  from: number;
  to: number;
  isQuoted: boolean;
}

/** With these, the work for one key does not grow with the document. */
const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 2000;

const QUOTED = String.raw`(?<quoted>"(?:[^"\\]|\\.)*"?|'[^']*'?)`;
const IN_BLOCK = token(String.raw`(?<mark>-(?=\s|$)|[[{])|${QUOTED}|(?<plain>(?:[^\s:]|:(?=\S)| +(?=[^\s#:]))+)`);
const IN_FLOW = token(String.raw`(?<mark>[[\]{},])|${QUOTED}|(?<plain>(?:[^\s:,[\]{}]|:(?=\S)| +(?=[^\s#:,[\]{}]))+)`);
const ITEM_START = /^( *)- /;
/** Stands for the word that is yet to be typed. */
const CURSOR = "\0";

function token(choices: string): RegExp {
  return new RegExp(String.raw`(?<space>\s*)(?!#|\s)(?:${choices})(?<colon> *:)?`, "y");
}

/** The word that ends at the cursor, which may be empty. */
export function wordBefore(doc: Text, cursor: number): Word | undefined {
  const word = scan(doc, sectionStart(doc, cursor), cursor, CURSOR).at(-1);
  return word?.text.endsWith(CURSOR) ? { ...word, text: word.text.slice(0, -1), to: cursor } : undefined;
}

export function wordAt(doc: Text, position: number): Word | undefined {
  const words = scan(doc, sectionStart(doc, position), doc.lineAt(position).to);
  return words.find(({ from, to }) => from <= position && position <= to);
}

export function firstWords(doc: Text): Word[] {
  return scan(doc, 1, doc.line(Math.min(doc.lines, MAX_LINES)).to);
}

/** The words of the object that starts on a line, with paths from that object, even if it is an item of a list. */
export function wordsOfObject(doc: Text, firstLine: number): Word[] {
  const first = doc.line(Math.min(firstLine, doc.lines));
  const dash = ITEM_START.exec(first.text)?.[1]?.length;
  const scanner = new Scanner();
  scanner.read({ from: first.from, text: dash === undefined ? first.text : first.text.replace("-", " ") });
  for (let number = first.number + 1; number <= Math.min(doc.lines, first.number + MAX_LINES); number += 1) {
    const line = doc.line(number);
    const indent = /^ *(?=[^\s#])/.exec(line.text)?.[0].length ?? Infinity;
    if (line.text.startsWith("---") || indent <= (dash ?? -1) || scanner.hasLeftItsBraces) break;
    scanner.read(line);
  }
  return scanner.words;
}

/** The words of the object whose `metadata` holds a position. */
export function wordsAround(doc: Text, position: number): Word[] {
  const last = doc.lineAt(position).number;
  const top = Math.max(1, last - MAX_LINES);
  let column = Infinity;
  for (let number = last; number >= top; number -= 1) {
    const { text } = doc.line(number);
    if (text.startsWith("---")) return wordsOfObject(doc, number + 1);
    if (column === Infinity) column = /^[ -]*(?="?metadata"?:)/.exec(text)?.[0].length ?? Infinity;
    const opens = /^ *(?:- |\{)/.test(text) && column < Infinity && text.search(/\S/) < column;
    if (opens) return wordsOfObject(doc, number);
  }
  return wordsOfObject(doc, top);
}

/** The number of the line with the top-level key above a position. */
function sectionStart(doc: Text, position: number): number {
  const last = doc.lineAt(position).number;
  let number = last;
  while (number > Math.max(1, last - MAX_LINES) && !/^(?:[^\s#\-\]}]|---)/.test(doc.line(number).text)) number -= 1;
  return number;
}

function scan(doc: Text, firstLine: number, end: number, suffix = ""): Word[] {
  const scanner = new Scanner();
  const last = doc.lineAt(end);
  for (let number = firstLine; number < last.number; number += 1) scanner.read(doc.line(number));
  scanner.read({ from: last.from, text: last.text.slice(0, end - last.from) + suffix });
  return scanner.words;
}

class Scanner {
  readonly words: Word[] = [];
  /** The text began with a brace, as JSON does, and that is closed. */
  hasLeftItsBraces = false;
  private blocks: { column: number; step: string }[] = [];
  /** The open brackets. A map has no step between its comma and its next colon. */
  private readonly flows: { isList: boolean; step: string | undefined }[] = [];

  read({ from, text }: { from: number; text: string }): void {
    if (text.length > MAX_LINE_LENGTH) return;
    let isAfterKey = false;
    for (let at = 0; ;) {
      const pattern = this.flows.length > 0 ? IN_FLOW : IN_BLOCK;
      pattern.lastIndex = at;
      const { space = "", mark, quoted, plain, colon } = pattern.exec(text)?.groups ?? {};
      const column = at + space.length;
      const written = quoted ?? plain;
      at = pattern.lastIndex;
      if (mark) {
        this.mark(mark, column);
      } else if (written) {
        const role = this.role(column, colon !== undefined, isAfterKey);
        const word = quoted ? written.replace(/^["']|["']$/g, "") : written;
        const start = from + column + (quoted ? 1 : 0);
        this.words.push({
          path: this.path(),
          role,
          text: word,
          from: start,
          to: start + word.length,
          isQuoted: !!quoted,
        });
        if (colon) this.enter(word, column);
        isAfterKey = colon !== undefined;
      } else {
        return;
      }
    }
  }

  private path(): string[] {
    return [...this.blocks, ...this.flows].flatMap(({ step }) => step ?? []);
  }

  /** Also leaves the blocks that a word in this column ends. */
  private role(column: number, hasColon: boolean, isAfterKey: boolean): Word["role"] {
    const flow = this.flows.at(-1);
    if (flow) return flow.step === undefined ? "key" : "value";
    if (isAfterKey) return "value";
    this.blocks = this.blocks.filter((block) => block.column < column);
    return hasColon ? "key" : "either";
  }

  private enter(key: string, column: number): void {
    const flow = this.flows.at(-1);
    if (flow) flow.step ??= key;
    else this.blocks.push({ column, step: key });
  }

  private mark(mark: string, column: number): void {
    const flow = this.flows.at(-1);
    if (mark === "-") {
      // A list may stand in its key's own column.
      this.blocks = this.blocks.filter(
        (block) => block.column < column || (block.column === column && block.step !== ITEM),
      );
      this.blocks.push({ column, step: ITEM });
    } else if (mark === "[" || mark === "{") {
      this.flows.push({ isList: mark === "[", step: mark === "[" ? ITEM : undefined });
    } else if (mark !== ",") {
      this.flows.pop();
      this.hasLeftItsBraces = this.flows.length === 0 && this.blocks.length === 0;
    } else if (flow && !flow.isList) {
      flow.step = undefined;
    }
  }
}
