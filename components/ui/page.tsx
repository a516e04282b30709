// The frame of a page, and what stands in for its data until that is there.
import clsx from "clsx";
import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf, Problem } from "@/server/core/errors";
import { Button } from "./button";
import { Empty } from "./empty";
import { Ticked } from "./text";

const WIDTHS = { narrow: "max-w-3xl", usual: "max-w-5xl", wide: "max-w-7xl" };

type Props = { title: string; about: string; aside?: ReactNode; width?: keyof typeof WIDTHS; children: ReactNode };

export function Page({ title, about, aside, width = "usual", children }: Props) {
  return (
    <div className={clsx("mx-auto w-full px-4 py-5 sm:py-8", WIDTHS[width])}>
      <div className="mb-5 flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="flex-1 basis-64">
          <h1 className="font-semibold text-[15px]">{title}</h1>
          <p className="text-muted">{about}</p>
        </div>
        {aside}
      </div>
      {children}
    </div>
  );
}

/** A part of a page, with a heading and something small beside that. */
export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title}>
      <div className="mb-2 flex min-h-6 items-center justify-between gap-4">
        <h2 className="font-semibold">{title}</h2>
        <div className="flex items-center gap-2 text-muted text-xs">{aside}</div>
      </div>
      {children}
    </section>
  );
}

type Query = { error: unknown; refetch: () => unknown };

/** Grey rows while `query` loads, then its failure. */
export function Awaited({ what, query: { error, refetch } }: { what: string; query: Query }) {
  if (!error) return <Skeleton what={what} />;
  const retry = <Button onClick={() => refetch()}>Try again</Button>;
  return (
    <div role="alert" className="card wrap-anywhere">
      <Empty icon={CloudOff} title={`Could not load ${what}`} actions={retry}>
        <Ticked text={`${messageOf(error)} ${error instanceof Problem ? error.fix : ""}`} />
      </Empty>
    </div>
  );
}

export function Skeleton({ what }: { what: string }) {
  return (
    <div aria-busy className="card divide-y">
      <p className="sr-only">Loading {what}…</p>
      {["w-2/5", "w-3/5", "w-1/3"].map((width) => (
        <div key={width} className="flex h-14 flex-col justify-center gap-2 px-4 motion-safe:animate-pulse">
          <div className={clsx("h-2.5 rounded-full bg-line", width)} />
          <div className="h-2 w-1/5 rounded-full bg-sunken" />
        </div>
      ))}
    </div>
  );
}
