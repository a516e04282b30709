// The owner's token, or this device's. It lives in localStorage, which, unlike a cookie, other ports of this host cannot read.
const KEY = "muster.token";
const listeners = new Set<() => void>();

export function currentToken(): string | null {
  return localStorage.getItem(KEY);
}

export function setToken(token: string | null): void {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  for (const listener of listeners) listener();
}

/** Also hears other tabs, so one fresh link signs them all in. */
export function watchToken(listener: () => void): () => void {
  listeners.add(listener);
  window.addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    window.removeEventListener("storage", listener);
  };
}
