const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

/**
 * After Esc, Tab moves the focus instead of indenting. CodeMirror's own way fails if that Esc also closed
 * a list or ended a selection, or if Tab comes two seconds late.
 */
export function leaveOnEscapeAndTab(container: HTMLElement): void {
  let isLeaving = false;
  const onKey = (event: KeyboardEvent): void => {
    if (isLeaving && event.key === "Tab") event.stopPropagation();
    if (!MODIFIERS.includes(event.key)) isLeaving = event.key === "Escape";
  };
  container.addEventListener("keydown", onKey, { capture: true });
  container.addEventListener("pointerdown", () => (isLeaving = false));
}
