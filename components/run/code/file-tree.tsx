// Files by folder, each a link, beside what they open. In a narrow pane the tree folds away above it.
import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { AppLink } from "@/components/ui/app-link";
import { Input } from "@/components/ui/field";
import { Exact } from "@/components/ui/text";
import { More } from "./more";

/** `path` is where it stands in the tree. */
export type Leaf = { path: string; href: string; current: boolean; aside?: ReactNode };

const PAGE_FILES = 200;
/** Fewer are taken in at a glance. */
const FILTER_FROM = 12;
const ROW = "-outline-offset-2 flex h-6 items-center gap-1 rounded px-1.5";

export function FileTree({ leaves, children }: { leaves: Leaf[]; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const [filter, setFilter] = useState("");
  const [shown, setShown] = useState(PAGE_FILES);
  const found = leaves.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  return (
    <div className="@container flex min-h-0 flex-1">
      <div className="flex min-w-0 flex-1 @2xl:flex-row flex-col">
        <nav
          aria-label="Files"
          className="flex @2xl:w-48 @5xl:w-64 shrink-0 flex-col @2xl:border-r border-b @2xl:border-b-0 bg-page text-xs"
        >
          <button
            type="button"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
            className="-outline-offset-2 flex @2xl:hidden h-8 items-center gap-1.5 px-3 font-medium"
          >
            <ChevronRight aria-hidden className={clsx("size-3 text-muted", open && "rotate-90")} /> Files
            <span className="text-muted">{leaves.length}</span>
          </button>
          <div className={clsx("@max-2xl:max-h-48 overflow-y-auto p-1.5", !open && "@max-2xl:hidden")}>
            {(leaves.length >= FILTER_FROM || filter) && (
              <Input
                type="search"
                aria-label="Filter the files"
                placeholder="Filter…"
                className="mb-1.5 h-6! w-full"
                value={filter}
                onChange={(event) => setFilter(event.target.value)}
              />
            )}
            {filter && found.length === 0 && <p className="px-1.5 py-1 text-muted">No file matches.</p>}
            <Folder leaves={found.slice(0, shown)} from={0} />
            <More left={found.length - shown} noun="file" onClick={() => setShown(shown + PAGE_FILES)} />
          </div>
        </nav>
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">{children}</div>
      </div>
    </div>
  );
}

/** The paths of `leaves` are alike before the character `from`. */
function Folder({ leaves, from }: { leaves: Leaf[]; from: number }) {
  const entries = new Map<string, Leaf[]>();
  for (const leaf of leaves) {
    const name = leaf.path.slice(from, leaf.path.indexOf("/", from) + 1 || undefined);
    entries.set(name, [...(entries.get(name) ?? []), leaf]);
  }
  return (
    <ul>
      {[...entries].map(([name, inside]) => (
        <li key={name}>
          {name.endsWith("/") ? (
            <Subfolder leaves={inside} from={from} />
          ) : (
            inside.map((leaf) => <File key={leaf.href} name={name} leaf={leaf} />)
          )}
        </li>
      ))}
    </ul>
  );
}

/** Folders that hold only one another share a row. */
function Subfolder({ leaves, from }: { leaves: Leaf[]; from: number }) {
  let shared = leaves[0]?.path ?? "";
  do shared = shared.slice(0, shared.lastIndexOf("/", shared.length - 2) + 1);
  while (!leaves.every(({ path }) => path.startsWith(shared)));
  return (
    <details open>
      <summary className={clsx(ROW, "text-muted hover:text-ink")}>
        <ChevronRight aria-hidden className="-ml-0.5 size-3 shrink-0 [[open]>summary>&]:rotate-90" />
        <span className="truncate">
          <Exact text={shared.slice(from, -1)} />
        </span>
      </summary>
      <div className="ml-2.5 border-l pl-1">
        <Folder leaves={leaves} from={shared.length} />
      </div>
    </details>
  );
}

function File({ name, leaf: { href, current, aside } }: { name: string; leaf: Leaf }) {
  return (
    <AppLink
      href={href}
      title={name}
      aria-current={current}
      className={clsx(ROW, current ? "bg-accent/10 font-medium text-accent" : "hover:bg-sunken")}
    >
      <span className="mr-auto truncate">
        <Exact text={name} />
      </span>
      {aside}
    </AppLink>
  );
}
