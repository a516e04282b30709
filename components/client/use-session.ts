// Trades the one-use code in the start-up link, or in a pairing link, for a token.
import { useEffect, useState, useSyncExternalStore } from "react";
import { post } from "./http";
import { currentToken, setToken, watchToken } from "./session";

export type Session = { settled: boolean; token: string | null; refusal: unknown };

export function useSession(): Session {
  const token = useSyncExternalStore(watchToken, currentToken, () => null);
  const [settled, setSettled] = useState(false);
  const [refusal, setRefusal] = useState<unknown>(null);

  useEffect(() => {
    // A spent code is harmless while an earlier token still works.
    const signIn = () =>
      void redeemCode()
        .catch(setRefusal)
        .finally(() => setSettled(true));
    signIn();
    window.addEventListener("hashchange", signIn);
    return () => window.removeEventListener("hashchange", signIn);
  }, []);

  return { settled, token, refusal };
}

export async function pairDevice(code: string): Promise<void> {
  setToken((await post<{ token: string }>("/auth/device", { code })).token);
}

async function redeemCode(): Promise<void> {
  const given = new URLSearchParams(location.hash.slice(1));
  const [code, pairing] = [given.get("code"), given.get("pair")];
  if (!code && !pairing) return;
  try {
    if (pairing) await pairDevice(pairing);
    else setToken((await post<{ token: string }>("/auth/session", { code })).token);
  } finally {
    history.replaceState(null, "", location.pathname + location.search);
  }
}
