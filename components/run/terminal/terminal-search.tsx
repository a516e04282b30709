// Searching a terminal, its scrollback included.
import { ChevronDown, ChevronUp, Search } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "@/components/ui/button";
import type { Found, Viewer } from "./viewer";

export function TerminalSearch({ viewer }: { viewer: Viewer }) {
  const [text, setText] = useState("");
  const [found, setFound] = useState<Found>({ resultIndex: -1, resultCount: 0 });
  useEffect(() => viewer.onFound(setFound), [viewer]);
  const change = (next: string) => {
    setText(next);
    viewer.find(next, "older");
  };
  const { resultIndex, resultCount } = found;
  return (
    <search className="flex shrink-0 items-center gap-1">
      <Search aria-hidden className="ml-1 size-3" />
      <input
        aria-label="Search the terminal"
        placeholder="Search"
        autoComplete="off"
        spellCheck={false}
        className="-outline-offset-2 mr-1 h-6 w-32 rounded px-1 text-ink placeholder:text-muted"
        value={text}
        onChange={({ target }) => change(target.value)}
        onKeyDown={({ key, shiftKey }) => {
          if (key === "Enter") viewer.find(text, shiftKey ? "newer" : "older");
          if (key === "Escape") change("");
        }}
      />
      {text && (
        <>
          <output>
            {resultCount === 0
              ? "No match"
              : resultIndex < 0
                ? `${resultCount} or more`
                : `${resultIndex + 1} of ${resultCount}`}
          </output>
          <Button small look="quiet" aria-label="Older match" onClick={() => viewer.find(text, "older")}>
            <ChevronUp aria-hidden />
          </Button>
          <Button small look="quiet" aria-label="Newer match" onClick={() => viewer.find(text, "newer")}>
            <ChevronDown aria-hidden />
          </Button>
        </>
      )}
    </search>
  );
}
