// The command palette.
import { Command, defaultFilter } from "cmdk";
import { Search } from "lucide-react";
import { useState } from "react";
import { Kbd } from "../ui/keys";
import { Modal } from "../ui/modal";
import { type Section, usePaletteEntries } from "./palette-entries";

/** Below this, the letters merely occur somewhere in a long title. */
const LEAST_SCORE = 0.05;

export function Palette({ onKeys, onClose }: { onKeys: () => void; onClose: () => void }) {
  const [search, setSearch] = useState("");
  const all = usePaletteEntries(onKeys);
  const sections = search.trim() ? matching(all, search.trim()) : all;
  return (
    <Modal label="Command palette" onClose={onClose}>
      {(close) => (
        <Command
          loop
          label="Jump to"
          shouldFilter={false}
          vimBindings={false}
          onKeyDown={(event) => event.key === "Enter" && event.repeat && event.preventDefault()}
        >
          <div className="flex items-center gap-2.5 border-b px-4">
            <Search aria-hidden className="size-3.5 text-muted" />
            <Command.Input
              placeholder="Jump to a page, run, agent, team or factory, or to what needs you…"
              className="h-12 min-w-0 flex-1 outline-none placeholder:text-muted"
              value={search}
              onValueChange={setSearch}
            />
            <Kbd>Esc</Kbd>
          </div>
          <Command.List className="max-h-[min(26rem,60vh)] scroll-py-2 overflow-y-auto p-1.5">
            <Command.Empty className="p-8 text-center text-muted">Nothing matches. Try fewer letters.</Command.Empty>
            {sections.map(([heading, entries]) => (
              <Command.Group
                key={heading}
                heading={<p className="truncate px-2.5 pt-2 pb-1 font-medium text-muted text-xs">{heading}</p>}
              >
                {entries.map(({ id, label, detail, key, icon: Icon, perform }) => (
                  <Command.Item
                    key={id}
                    value={id}
                    className="flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2.5 data-[selected=true]:bg-ink/6"
                    onSelect={() => {
                      close();
                      perform();
                    }}
                  >
                    <Icon aria-hidden className="size-3.5 shrink-0 text-muted" />
                    <span className="flex-1 truncate">{label}</span>
                    {detail && <span className="max-w-1/3 truncate text-muted text-xs">{detail}</span>}
                    {key && <Kbd>{key}</Kbd>}
                  </Command.Item>
                ))}
              </Command.Group>
            ))}
          </Command.List>
        </Command>
      )}
    </Modal>
  );
}

/** The best match comes first, and its section with it. */
function matching(sections: Section[], search: string): Section[] {
  const found = sections
    .flatMap(([heading, entries]) =>
      entries.map((entry) => ({ heading, entry, score: defaultFilter(entry.label, search, [entry.detail ?? ""]) })),
    )
    .filter(({ score }) => score >= LEAST_SCORE)
    .sort((a, b) => b.score - a.score);
  return [...new Set(found.map(({ heading }) => heading))].map((name) => [
    name,
    found.filter(({ heading }) => heading === name).map(({ entry }) => entry),
  ]);
}
