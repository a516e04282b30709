// The repository that the owner is in: that of this page or its run, or else the last one that this tab showed.
import { usePathname } from "next/navigation";
import { useEffect } from "react";
import { usePageQuery } from "./page-query";
import { useHome, useRun } from "./queries";

const KEY = "muster.repo";

/** Undefined while that is the folder on which Muster was opened, which needs no naming in a link. */
export function useOtherRepo(): string | undefined {
  const query = usePageQuery();
  const run = useRun(usePathname().startsWith("/run") ? (query.get("id") ?? "") : "").data?.run;
  const own = query.get("repo") || run?.repo;
  useEffect(() => {
    if (own) sessionStorage.setItem(KEY, own);
  }, [own]);
  const [repo, dir] = [own ?? sessionStorage.getItem(KEY), useHome().data?.dir];
  return repo && repo !== dir ? repo : undefined;
}

export function useRepo(): string | undefined {
  const [other, home] = [useOtherRepo(), useHome()];
  return other ?? home.data?.dir;
}
