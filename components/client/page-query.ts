// The query in the page's address. Next draws a changed one when it has time, and until then every link and filter
// still leads on from the old view. A change made here is drawn before the next click or key.
// biome-ignore lint/style/noRestrictedImports: this is the one reader
import { usePathname, useSearchParams } from "next/navigation";
import { useMemo, useSyncExternalStore } from "react";

const watchers = new Set<() => void>();

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  window.addEventListener("popstate", watcher);
  return () => {
    watchers.delete(watcher);
    window.removeEventListener("popstate", watcher);
  };
}

export function usePageQuery(): URLSearchParams {
  const page = usePathname();
  const routed = useSearchParams().toString();
  // Between two pages, the address is that of the other one.
  const current = () => (location.pathname === page ? location.search.slice(1) : routed);
  const query = useSyncExternalStore(watch, current, () => routed);
  return useMemo(() => new URLSearchParams(query), [query]);
}

/** Opens another view of this page. It needs no request, so it works while disconnected. */
export function pushView(href: string): void {
  history.pushState(null, "", href);
  for (const watcher of watchers) watcher();
}

/** As `pushView`, but Back skips the view that it replaces. */
export function replaceView(href: string): void {
  history.replaceState(null, "", href);
  for (const watcher of watchers) watcher();
}
