import type { CompletionSource } from "@codemirror/autocomplete";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import { EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { counted, element, find, lineLink } from "../dom.ts";
import type { Judgement, Note, Remark } from "../engine/protocol.ts";
import { badge, showPane, unfold } from "../panes.ts";
import type { File } from "../work.ts";
import { hoverManifests, hoverSettings } from "./hover.ts";
import { leaveOnEscapeAndTab } from "./leaving.ts";
import { editable } from "./setup.ts";

/** All are marked in the text; only so many are listed below it. */
const MAX_LISTED = 50;

const KINDS = {
  settings: {
    label: "Settings",
    hint: "Write settings, or paste a ClusterAdmissionPolicy.\nWithout any, only the built-in checks run.",
    hover: hoverSettings,
  },
  manifests: {
    label: "Manifests",
    hint: "Paste Services, Ingresses, Gateways or routes, for example from\nkubectl get svc,ingress -A -o yaml",
    hover: hoverManifests,
  },
  stored: {
    label: "Stored objects",
    hint: "Paste what the cluster has now, for example from\nkubectl get ns,svc,ingress,ingressclass -A -o yaml",
    hover: hoverManifests,
  },
};

export interface Marks {
  errors?: Remark[];
  notes?: Note[];
  objects?: Judgement[];
}

/** One of the three texts, with what is wrong in it marked in place and listed below. */
export class Editor {
  private readonly view: EditorView;
  private readonly list: HTMLElement;
  private readonly extensions: Extension;
  private readonly texts = new WeakMap<Text, string>();

  constructor(
    private readonly file: File,
    private readonly completion: CompletionSource,
    onEdit: () => void,
  ) {
    this.list = find(`#${file} .remarks`, HTMLElement);
    this.extensions = [
      KINDS[file].hover,
      placeholder(KINDS[file].hint),
      EditorView.contentAttributes.of({ "aria-describedby": `${this.list.id} keys` }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit();
      }),
    ];
    const parent = find(`#${file} .editor`, HTMLElement);
    leaveOnEscapeAndTab(parent);
    this.view = new EditorView({ parent });
  }

  get doc(): Text {
    return this.view.state.doc;
  }

  get text(): string {
    const { doc } = this.view.state;
    const text = this.texts.get(doc) ?? doc.toString();
    this.texts.set(doc, text);
    return text;
  }

  /** Shows another text from its top. Undo does not reach back into the last one. */
  load(text: string): void {
    const extensions = [editable(KINDS[this.file].label, text, this.completion), this.extensions];
    this.view.setState(EditorState.create({ doc: text, extensions }));
    this.view.dispatch({ effects: EditorView.scrollIntoView(0, { xMargin: 100, yMargin: 100 }) });
    unfold(this.file, this.file !== "stored" || text !== "");
    this.mark({});
  }

  focus(): void {
    showPane(this.file);
    this.view.focus();
  }

  /** Selects nothing, so that the next key deletes nothing. */
  goTo(line: number): void {
    const { from } = this.span(line);
    this.focus();
    this.view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  }

  mark({ errors = [], notes = [], objects = [] }: Marks): void {
    const diagnostics = [
      ...this.diagnostics(errors, "error"),
      ...this.diagnostics(notes, "info"),
      ...objects.flatMap((object) => this.findings(object)),
    ];
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));

    const items = [...this.items(errors, "error"), ...this.items(notes, "note")];
    const grows = items.length > this.list.childElementCount;
    this.list.replaceChildren(...items);
    // The list takes its room from the editor, which must not hide the line being typed.
    if (grows && this.view.hasFocus) this.view.dispatch({ scrollIntoView: true });

    find(`#${this.file} .count`, HTMLElement).textContent = errors.length > 0 ? counted(errors.length, "error") : "";
    badge(this.file, errors.length);
    if (errors.length > 0) unfold(this.file, true);
  }

  private diagnostics(remarks: Remark[], severity: Diagnostic["severity"]): Diagnostic[] {
    return remarks.flatMap(({ line, message }) => (line ? [{ ...this.span(line), severity, message }] : []));
  }

  private findings(object: Judgement): Diagnostic[] {
    return object.findings.flatMap(({ outcome, line, message }) => {
      if (outcome === "repaired") return [];
      const { from, to } = this.span(line);
      const severity = outcome === "denied" ? "error" : "warning";
      return [{ from, to, severity, message, markClass: "finding" }];
    });
  }

  private items(remarks: (Remark | Note)[], kind: "error" | "note"): HTMLElement[] {
    const items = remarks.slice(0, MAX_LISTED).map((remark) => {
      const { line, message } = remark;
      const label = "kind" in remark ? element("b", "", remark.kind === "advice" ? "Advice" : "Note") : "";
      return element("li", kind, label, line ? lineLink(line, () => this.goTo(line)) : "", message);
    });
    const rest = remarks.length - items.length;
    return rest > 0 ? [...items, element("li", kind, `and ${rest} more`)] : items;
  }

  /** A line without its indent. A verdict that is out of date may name one past the end. */
  private span(number: number): { from: number; to: number } {
    const { doc } = this.view.state;
    const { from, to, text } = doc.line(Math.min(number, doc.lines));
    return { from: from + text.search(/\S|$/), to };
  }
}
