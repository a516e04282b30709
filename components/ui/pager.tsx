// The links to the newer and the older page of a list. Pages count from 1, and the address holds the number.
import clsx from "clsx";
import { usePageQuery } from "../client/page-query";
import { ButtonLink } from "./button";

export function usePageNumber(name = "page"): number {
  const page = Number(usePageQuery().get(name));
  return Number.isSafeInteger(page) && page > 1 && page < 1e9 ? page : 1;
}

type Props = { what: string; name?: string; size: number; total: number; className?: string };

/** `name` is that of the page's number in the address. It shows nothing for a list that fits one page. */
export function Pager({ what, name = "page", size, total, className }: Props) {
  const query = usePageQuery();
  const page = usePageNumber(name);
  const last = Math.max(1, Math.ceil(total / size));
  if (page === 1 && last === 1) return null;
  const link = (label: string, to: number, isThere: boolean) => (
    <ButtonLink
      small
      href={`${location.pathname}?${new URLSearchParams({ ...Object.fromEntries(query), [name]: `${to}` })}`}
      aria-disabled={!isThere}
      className={isThere ? "" : "pointer-events-none opacity-50"}
    >
      {label}
    </ButtonLink>
  );
  return (
    <nav
      aria-label={`Pages of ${what}`}
      className={clsx("flex items-center gap-2 text-muted text-xs tabular-nums", className)}
    >
      <span className="mr-auto pr-1">
        {page > last
          ? `There are only ${total} ${what}`
          : `${(page - 1) * size + 1}–${Math.min(page * size, total)} of ${total} ${what}`}
      </span>
      {link("Newer", Math.max(1, Math.min(page - 1, last)), page > 1)}
      {link("Older", Math.min(page + 1, last), page < last)}
    </nav>
  );
}
