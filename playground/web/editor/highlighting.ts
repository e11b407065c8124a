import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

/** The parser behind the colours runs between keys, and on a longer text they would wait for it. */
const MAX_LENGTH = 200_000;

const COLOURS = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), class: "yaml-key" },
  { tag: tags.string, class: "yaml-string" },
  { tag: [tags.comment, tags.meta], class: "yaml-comment" },
]);
const COLOURED: Extension = [yaml(), syntaxHighlighting(COLOURS)];
const PLAIN: Extension = [];

const compartment = new Compartment();
const suited = (length: number): Extension => (length > MAX_LENGTH ? PLAIN : COLOURED);

/** Colours, for as long as the text is short enough. */
export function highlighting(length: number): Extension {
  return [
    compartment.of(suited(length)),
    EditorState.transactionExtender.of(({ startState, newDoc }) => {
      const wanted = suited(newDoc.length);
      return wanted === compartment.get(startState) ? null : { effects: compartment.reconfigure(wanted) };
    }),
  ];
}
