import { element, lineLink } from "./dom.js";

/**
 * The objects of `service-annotations check --format json`.
 * @typedef {{outcome: "repaired" | "denied" | "warned", message: string}} Finding
 * @typedef {{field: string, key: string, before: string | null, after: string | null}} Change
 * @typedef {object} Judgement
 * @property {number} line
 * @property {string} kind
 * @property {string} namespace
 * @property {string} name
 * @property {string} operation
 * @property {string[]} roles
 * @property {boolean} admitted
 * @property {Finding[]} findings
 * @property {Change[]} changes
 */

const LABELS = { repaired: "Repair", denied: "Denial", warned: "Warning" };
/** More than this would make typing slow. */
const MAX_SHOWN = 200;

/**
 * @param {Judgement[]} judgements
 * @param {(line: number) => void} goToLine
 * @returns {HTMLElement[]}
 */
export function verdicts(judgements, goToLine) {
  const cards = judgements.slice(0, MAX_SHOWN).map((judgement) => card(judgement, goToLine));
  const rest = judgements.length - cards.length;
  if (rest > 0) cards.push(element("p", "note", `${rest} more are counted below, but not shown.`));
  return cards.length > 0 ? cards : [element("p", "note", "Add a manifest to see what the policy makes of it.")];
}

/**
 * @param {Judgement} judgement
 * @param {(line: number) => void} goToLine
 * @returns {HTMLElement}
 */
function card({ line, kind, namespace, name, operation, roles, admitted, findings, changes }, goToLine) {
  const ifAdmitted = changes.length > 0 ? "repaired" : "unchanged";
  const verdict = admitted ? ifAdmitted : "denied";
  const items = findings.map(({ outcome, message }) => element("li", "", element("b", outcome, LABELS[outcome]), message));
  const made = element(
    "article",
    verdict,
    element("h3", "", `${kind} ${namespace}/${name} `, element("span", "verdict", verdict)),
    element("p", "facts", lineLink(line, goToLine), `${operation} `, ...roles.map((role) => element("span", "role", role))),
    element("ul", "findings", ...items),
  );
  if (changes.length > 0) made.append(element("div", "diff", ...changes.flatMap(diff)));
  return made;
}

/**
 * @param {Change} change
 * @returns {HTMLElement[]}
 */
function diff({ field, key, before, after }) {
  const text = (/** @type {string} */ value) => `${field.slice(0, -1)} ${key}: ${JSON.stringify(value)}`;
  return [
    ...(before === null ? [] : [element("del", "", `- ${text(before)}`)]),
    ...(after === null ? [] : [element("ins", "", `+ ${text(after)}`)]),
  ];
}
