import { button, counted, element, lineLink, type Child } from "../dom.ts";
import type { Approval, Change, Exposure, Finding, Judgement } from "../engine/protocol.ts";
import { is, VERDICTS, warnings, worst } from "./verdict.ts";

const LABELS: Record<Finding["outcome"], string> = { repaired: "Repair", denied: "Denial", warned: "Warning" };

export interface Actions {
  goToLine: (line: number) => void;
  useNamespace: (namespace: string) => void;
}

export function card(judgement: Judgement, { goToLine, useNamespace }: Actions): HTMLElement {
  const { title, line, operation, roles, exposure, approval, findings, changes, storedIn } = judgement;
  const cures = storedIn.map((name) => button("", `Use the namespace ${name}`, () => useNamespace(name)));
  const ordered = findings.toSorted((one, other) => VERDICTS.indexOf(one.outcome) - VERDICTS.indexOf(other.outcome));
  const facts = [
    lineLink(line, goToLine),
    element("span", "operation", operation === "UPDATE" ? "as an update" : "as new"),
    ...roles.map((role) => element("span", "role", role)),
  ];
  return element(
    "article",
    worst(judgement),
    element("div", "heading", element("h3", "", title), element("span", "verdict", verdict(judgement))),
    element("p", "facts", ...facts),
    exposure ? exposed(exposure) : "",
    approval ? approved(approval) : "",
    findings.length > 0 ? element("ul", "findings", ...ordered.map((it) => finding(it, line, goToLine))) : "",
    ...notesOn(judgement).map((note) => row("p", "note", "Note", note)),
    cures.length > 0 ? element("p", "cures", ...cures) : "",
    changes.length > 0 ? element("div", "diff", ...changes.flatMap(diff)) : "",
  );
}

function verdict(judgement: Judgement): string {
  if (is("denied", judgement)) return "denied";
  if (judgement.notes.some(({ kind }) => kind === "policy")) return "not judged";
  const count = warnings(judgement);
  const outcome = is("repaired", judgement) ? "repaired" : judgement.approval && "approved";
  return count > 0 ? `${outcome ?? "admitted"} with ${counted(count, "warning")}` : (outcome ?? "unchanged");
}

function notesOn({ isLeftOut, notes }: Judgement): string[] {
  if (isLeftOut) return ["The policy to deploy leaves out this namespace, so it admits this object without seeing it."];
  return notes.map(({ message }) => message);
}

function exposed({ level, reason }: Exposure): HTMLElement {
  return row(
    "p",
    "exposure",
    "Exposure",
    element("span", `level ${level}`, level),
    " ",
    element("span", "reason", reason),
  );
}

function approved({ owner, reason, until }: Approval): HTMLElement {
  return row("p", "approval", "Approval", `${owner}${until ? `, until ${until}` : ""}: ${reason}`);
}

function finding(
  { outcome, message, line }: Finding,
  objectLine: number,
  goToLine: (line: number) => void,
): HTMLElement {
  const link = line !== objectLine ? lineLink(line, goToLine) : "";
  return row("li", outcome, LABELS[outcome], element("span", "message", message), " ", link);
}

function row(tag: "p" | "li", className: string, label: string, ...content: Child[]): HTMLElement {
  return element(tag, `row ${className}`, element("b", "", label), element("span", "", ...content));
}

function diff({ field, key, before, after }: Change): HTMLElement[] {
  const text = (value: string): string => `${field === "labels" ? "label " : ""}${key}: ${JSON.stringify(value)}`;
  return [
    ...(before === null ? [] : [element("del", "", `- ${text(before)}`)]),
    ...(after === null ? [] : [element("ins", "", `+ ${text(after)}`)]),
  ];
}
