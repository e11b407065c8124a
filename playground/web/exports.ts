// The dialog that gives what `fix` and `manifest` print.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { copy } from "./clipboard.ts";
import { element, find } from "./dom.ts";
import { readOnly } from "./editor/setup.ts";
import { call } from "./engine/client.ts";
import type { Exported } from "./engine/protocol.ts";
import type { Work } from "./work.ts";

interface Export {
  name: "fix" | "pair";
  title: string;
  file: string;
  make: (work: Work) => Promise<Exported>;
}

/** That of deploy/, which the build writes in. */
declare const BUNDLED_MODULE: string;

const MAX_REMARKS = 20;
const PLACEHOLDER = "The module is a placeholder. Enter yours above: one that cannot be fetched stops a policy server.";

const dialog = find("#export", HTMLDialogElement);
const module = find("#module", HTMLInputElement);
const resources = find("#resources", HTMLInputElement);
const remarks = find("#export-remarks", HTMLElement);
const preview = find("#export .editor", HTMLElement);
const copyButton = find("#export-copy", HTMLButtonElement);
const downloadButton = find("#export-download", HTMLButtonElement);

const EXPORTS: Export[] = [
  { name: "fix", title: "Repaired manifests", file: "manifests.yaml", make: (work) => call("fix", work) },
  {
    name: "pair",
    title: "Policy to deploy",
    file: "service-annotations.yaml",
    make: pair,
  },
];

/** That of the pasted policy, when the dialog last looked. */
let ownModule: string | null = null;

/** A newly pasted policy's module goes into the field. What the user then types there stays. */
async function pair({ settings }: Work): Promise<Exported> {
  const own = await call("ownModule", settings);
  if (own !== ownModule && (own !== null || module.value === ownModule)) module.value = own ?? BUNDLED_MODULE;
  ownModule = own;
  const url = module.value.trim();
  const exported = await call("pair", {
    settings,
    module: url,
    resources: resources.value.split(/[\s,]+/).filter(Boolean),
  });
  if (exported.text !== null && url === BUNDLED_MODULE) exported.notes.unshift(PLACEHOLDER);
  return exported;
}

export class ExportDialog {
  private readonly view = new EditorView({ parent: preview });
  private current: Export | undefined;
  private text = "";
  private revision = 0;

  constructor(private readonly read: () => Work) {
    module.value = BUNDLED_MODULE;
    for (const choice of EXPORTS)
      find(`#open-${choice.name}`, HTMLButtonElement).addEventListener("click", () => this.open(choice));
    for (const field of [module, resources]) field.addEventListener("input", () => void this.make());
    copyButton.addEventListener("click", () => void this.copy());
    downloadButton.addEventListener("click", () => this.download());
    find("#export .close", HTMLButtonElement).addEventListener("click", () => this.close());
  }

  /** For when other work is loaded: the text would be of the earlier one. */
  close(): void {
    this.revision += 1;
    dialog.close();
  }

  private open(choice: Export): void {
    this.current = choice;
    dialog.dataset.export = choice.name;
    find("#export-title", HTMLElement).textContent = choice.title;
    this.show({ text: null, refusals: [], notes: [] });
    dialog.showModal();
    void this.make();
  }

  private async make(): Promise<void> {
    const revision = (this.revision += 1);
    dialog.ariaBusy = "true";
    copyButton.disabled = downloadButton.disabled = true;
    const failed = (error: unknown): Exported => ({
      text: null,
      refusals: [`The engine failed: ${String(error)}`],
      notes: [],
    });
    const exported = await this.current?.make(this.read()).catch(failed);
    if (!exported || revision !== this.revision) return;
    this.show(exported);
    dialog.ariaBusy = "false";
  }

  private show({ text, refusals, summary, notes }: Exported): void {
    remarks.replaceChildren(
      summary ? element("li", "summary", summary) : "",
      ...items(refusals, "error"),
      ...items(notes, "warning"),
    );
    remarks.scrollTop = 0;
    this.text = text ?? "";
    this.view.setState(EditorState.create({ doc: this.text, extensions: readOnly("Preview", this.text) }));
    preview.hidden = copyButton.disabled = downloadButton.disabled = this.text === "";
  }

  private async copy(): Promise<void> {
    if (!(await copy(this.text, copyButton))) {
      remarks.append(element("li", "notice warning", "The browser did not allow copying. Download the file instead."));
    }
  }

  private download(): void {
    const href = URL.createObjectURL(new Blob([this.text], { type: "application/yaml" }));
    Object.assign(element("a", ""), { href, download: this.current?.file }).click();
    URL.revokeObjectURL(href);
  }
}

function items(texts: string[], tone: "error" | "warning"): HTMLElement[] {
  const rest = texts.length > MAX_REMARKS ? [`and ${texts.length - MAX_REMARKS} more`] : [];
  return [...texts.slice(0, MAX_REMARKS), ...rest].map((text) => element("li", `notice ${tone}`, text));
}
