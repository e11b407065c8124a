// How the editors look and type.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletionIndex,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentService, type IndentContext } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, Prec, type Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  tooltips,
} from "@codemirror/view";
import { highlighting } from "./highlighting.ts";

function shown(label: string, text: string): Extension {
  return [
    highlighting(text.length),
    lineNumbers(),
    // A no-break space, as copied from a web page, looks like an indent and is none.
    highlightSpecialChars({ addSpecialChars: /\u00a0/ }),
    EditorView.contentAttributes.of({ "aria-label": label }),
  ];
}

export function readOnly(label: string, text: string): Extension {
  return [shown(label, text), EditorState.readOnly.of(true), keymap.of(defaultKeymap)];
}

export function editable(label: string, text: string, completion: CompletionSource): Extension {
  return [
    Prec.high(indentService.of(indentAfter)),
    lintGutter(),
    shown(label, text),
    history(),
    search({ top: true }),
    bracketMatching(),
    highlightActiveLine(),
    tooltips({ parent: document.body }),
    // With nothing selected at first, Enter is a new line, and never swaps a word for a suggestion.
    autocompletion({ override: [completion], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    keymap.of([
      { key: "Tab", run: acceptFirst },
      indentWithTab,
      { key: "F1", run: showHelp },
      { key: "Escape", run: closeHelp },
      ...defaultKeymap,
      ...historyKeymap,
      ...searchKeymap,
      ...lintKeymap,
    ]),
  ];
}

function acceptFirst(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

function showHelp(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, {
    until: (change) => change.docChanged || !!change.selection,
  });
  return true;
}

/** The key goes on to its other uses. */
function closeHelp(view: EditorView): boolean {
  view.dispatch({ effects: closeHoverTooltips });
  return false;
}

/** A new line starts under the last one's key, and further in if that key has no value yet. */
function indentAfter(context: IndentContext, position: number): number {
  const before = context.lineAt(position, -1).text;
  if (before.trim() === "") return context.state.doc.lineAt(position).text.search(/\S|$/);
  const key = /^ *(?:- +)*(?=[^\s#[{].*:(?:\s|$))/.exec(before)?.[0].length;
  if (key === undefined) return before.search(/\S/);
  return before.trimEnd().endsWith(":") ? key + context.unit : key;
}
