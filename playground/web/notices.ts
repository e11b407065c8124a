// What the page has to say about the work as a whole, in a strip under the header.

import { button, element, find } from "./dom.ts";

/** A notice replaces the last one on its topic. */
type Topic = "engine" | "link" | "replaced" | "share" | "storage";

export interface Action {
  label: string;
  act: () => void;
}

const strip = find("#notices", HTMLElement);
const shown = new Map<Topic, HTMLElement>();

export function notify(topic: Topic, tone: "info" | "warning", text: string, action?: Action): void {
  const close = button("close", "×", () => dismiss(topic));
  close.ariaLabel = "Dismiss";
  const words = element("p", "", text, " ", action ? button("link", action.label, action.act) : "");
  const notice = element("div", `notice ${tone}`, words, close);
  dismiss(topic);
  shown.set(topic, notice);
  strip.append(notice);
}

export function dismiss(topic: Topic): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
}
