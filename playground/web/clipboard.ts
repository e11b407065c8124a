/** Copies, and says so on the button until the next key or click. False if the browser refuses, as over plain HTTP. */
export async function copy(text: string, button: HTMLButtonElement): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    return false;
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = "Copied";
  const done = new AbortController();
  const restore = (): void => {
    button.textContent = label;
    done.abort();
  };
  for (const type of ["keydown", "pointerdown"]) addEventListener(type, restore, { signal: done.signal });
  return true;
}
