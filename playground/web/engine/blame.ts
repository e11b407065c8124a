// A finding about a whole object, such as its exposure, has only the object's first line. Its message names
// the annotation or field behind it, so that is the line to mark.

import { Text } from "@codemirror/state";
import { wordsOfObject, type Word } from "../editor/words.ts";
import type { Checked, Exposure, Finding } from "./protocol.ts";

/** Gives each such finding the line of its cause. */
export function blameKeys({ objects }: Checked, manifests: string): void {
  let doc: Text | undefined;
  for (const { line, findings, exposure } of objects) {
    const vague = findings.filter((it) => it.line === line && it.outcome !== "repaired");
    if (vague.length === 0) continue;
    doc ??= Text.of(manifests.split(/\r\n?|\n/));
    const words = wordsOfObject(doc, line);
    for (const finding of vague) {
      const word = cause(words, finding, exposure?.level ?? "private");
      if (word) finding.line = doc.lineAt(word.from).number;
    }
  }
}

function cause(words: Word[], { field, key, message, source }: Finding, level: Exposure["level"]): Word | undefined {
  const keyAt = (place: string): Word | undefined =>
    words.find(({ path, role, text }) => role === "key" && [...path, text].join(".") === place);
  // The object lacks even the map that should hold this key.
  if (key !== "") return keyAt(field === "spec" ? "spec" : "metadata");
  // A load balancer can be public with no key that says so.
  const isExposed = level !== "private" && source !== "input";
  return (
    firstNamed(words, message) ??
    (isExposed ? keyAt("spec.type") : undefined) ??
    keyAt("metadata.name") ??
    keyAt("metadata")
  );
}

/** A message gives the cause before the remedy. */
function firstNamed(words: Word[], message: string): Word | undefined {
  const terms = message.split(/[^\w./-]+/).map((term) => term.replace(/\.$/, ""));
  const named = words.flatMap((word) => {
    const at = Math.min(...namesOf(word).map((name) => (terms.includes(name) ? terms.indexOf(name) : Infinity)));
    return at < Infinity ? [{ word, at }] : [];
  });
  return named.sort((one, other) => one.at - other.at)[0]?.word;
}

/** What a message would call it. A field whose name is a plain word, such as `rules`, counts only with `spec.`. */
function namesOf({ path, role, text }: Word): string[] {
  const [section, field] = path;
  if (role !== "key") return section === "spec" && /^[\d.]{7,}$/.test(text) ? [text] : [];
  if (section === "metadata")
    return path.length === 2 && (field === "annotations" || field === "labels") && /[./]/.test(text) ? [text] : [];
  if (section !== "spec") return [];
  const dotted = [...path, text].join(".");
  return path.length === 1 && /[A-Z]/.test(text) ? [dotted, text] : [dotted];
}
