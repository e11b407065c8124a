// Session storage: it outlives a reload but not its tab, and can still be written as the page goes away.
// It holds about 5 MB, and may be switched off.

const PREFIX = "service-annotations-playground/";

export function get(name: string): unknown {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/** Whether it was stored. If not, the last value stays. */
export function set(name: string, value: unknown): boolean {
  try {
    sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function remove(name: string): void {
  if (get(name) !== null) sessionStorage.removeItem(PREFIX + name);
}

export function names(): string[] {
  try {
    return Object.keys(sessionStorage).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

/** A name that no other tab or page load has. `crypto.randomUUID` would need HTTPS. */
export function newName(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}
