// Joins the parts: an edit goes to the session and the engine, and the result to the editors, the cards and the footer.

import type { Text } from "@codemirror/state";
import { copy } from "./clipboard.ts";
import { find } from "./dom.ts";
import { completeManifests, completeSettings } from "./editor/completion.ts";
import { Editor } from "./editor/editor.ts";
import type { Checked } from "./engine/protocol.ts";
import { ExportDialog } from "./exports.ts";
import { Judge } from "./judge.ts";
import { listDrafts, showInMenu, startMenu } from "./menu.ts";
import { dismiss, notify } from "./notices.ts";
import { startPanes } from "./panes.ts";
import { Results } from "./results/results.ts";
import { Session } from "./session/session.ts";
import { startSplitters } from "./splitters.ts";
import { showErrors, showFailure, showSummary } from "./status.ts";
import { EMPTY, FILES, within, type Work } from "./work.ts";

const namespace = find("#namespace", HTMLInputElement);
const share = find("#share", HTMLButtonElement);

const settingsText = (): Text => editors.settings.doc;
const editors = {
  settings: new Editor("settings", completeSettings, edited),
  manifests: new Editor("manifests", completeManifests(settingsText), edited),
  stored: new Editor("stored", completeManifests(settingsText), edited),
};
const results = new Results({ goToLine: (line) => editors.manifests.goTo(line), useNamespace });
const judge = new Judge(read, show);
const session = new Session({ read, load, list: listDrafts });
const exportDialog = new ExportDialog(read);

function read(): Work {
  const { settings, manifests, stored } = editors;
  return { settings: settings.text, manifests: manifests.text, stored: stored.text, namespace: namespace.value.trim() };
}

function load(work: Work): void {
  exportDialog.close();
  for (const file of FILES) editors[file].load(work[file]);
  namespace.value = work.namespace;
  showInMenu(work);
  dismiss("share");
  results.clear();
  check(0);
}

function edited(): void {
  showInMenu();
  dismiss("share");
  session.edited();
  check();
}

function check(delay?: number): void {
  results.setBusy(true);
  judge.soon(delay);
}

function show(result: Checked | Error): void {
  results.setBusy(false);
  if (result instanceof Error) {
    results.markStale();
    showFailure("The engine failed.");
    notify("engine", "warning", `The engine failed: ${result.message}.`, { label: "Try again", act: () => check(0) });
    return;
  }
  dismiss("engine");
  const { errors, notes, objects, summary } = result;
  for (const object of objects) object.findings = object.findings.filter(({ redundant }) => !redundant);
  editors.settings.mark({ errors: within("settings", errors), notes: within("settings", notes) });
  editors.manifests.mark({ errors: within("manifests", errors), objects });
  editors.stored.mark({ errors: within("stored", errors), notes: within("stored", notes) });
  results.show(result);
  if (errors.length > 0) showErrors(errors, ({ file, line }) => editors[file].goTo(line ?? 1));
  else showSummary(summary);
}

function useNamespace(name: string): void {
  namespace.value = name;
  namespace.focus();
  edited();
}

async function copyLink(): Promise<void> {
  const link = await session.save();
  if (!link)
    notify(
      "share",
      "warning",
      "This is too long for a link, so none was copied. Share the files, or only the objects that matter.",
    );
  else if (!(await copy(link, share)))
    notify("share", "warning", "The browser did not allow copying. The link is in the address bar.");
}

find("#start-empty", HTMLButtonElement).addEventListener("click", () => {
  session.choose(EMPTY);
  editors.settings.focus();
});
namespace.addEventListener("input", edited);
share.addEventListener("click", () => void copyLink());
startMenu(session);
startPanes();
startSplitters();
await session.start();
