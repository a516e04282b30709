// What this browser keeps, and all its tabs share.

/** Holds what a full storage refuses, until the page closes. */
const unstored = new Map<string, string | null>();

export function readKept(key: string): string | null {
  return unstored.has(key) ? (unstored.get(key) ?? null) : localStorage.getItem(key);
}

/** Null removes it. */
export function keep(key: string, text: string | null): void {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent("storage", { key }));
}

export function keptKeys(prefix: string): string[] {
  return [...Object.keys(localStorage), ...unstored.keys()].filter((key) => key.startsWith(prefix));
}

export function watchKept(listener: () => void): () => void {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}
