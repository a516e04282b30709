// The keys that work on every page, and the button for those who have not met them yet.

import { Search } from "lucide-react";
import { useEffect, useState } from "react";
import { launchUrl } from "../client/urls";
import { useOtherRepo } from "../client/use-repo";
import { useCardKeys } from "../shared/inbox/card-keys";
import { useGo } from "../ui/app-link";
import { Button } from "../ui/button";
import { isCommand, Kbd } from "../ui/keys";
import { KeyList, paletteKey } from "./key-list";
import { Palette } from "./palette";

export function Keyboard() {
  const [open, setOpen] = useState<"palette" | "keys" | null>(null);
  const go = useGo();
  const repo = useOtherRepo();
  useCardKeys();
  useEffect(() => {
    const listen = (event: KeyboardEvent) => {
      if (opensPalette(event)) {
        event.preventDefault();
        if (!event.repeat && !document.querySelector("dialog[open]")) setOpen("palette");
      }
      if (!isCommand(event)) return;
      if (event.key === "?") setOpen("keys");
      if (event.key !== "n") return;
      // The goal may have the focus before this key has been typed.
      event.preventDefault();
      go(launchUrl({ repo }));
    };
    document.addEventListener("keydown", listen);
    return () => document.removeEventListener("keydown", listen);
  }, [go, repo]);
  const closer = (closed: typeof open) => () => setOpen((now) => (now === closed ? null : now));
  return (
    <>
      <Button
        look="quiet"
        aria-label="Command palette"
        className="ml-auto h-7! px-2!"
        onClick={() => setOpen("palette")}
      >
        <Search aria-hidden />
        <span aria-hidden className="flex items-center gap-2 font-normal max-md:hidden">
          Jump to <Kbd>{paletteKey()}</Kbd>
        </span>
      </Button>
      {open === "palette" && <Palette onKeys={() => setOpen("keys")} onClose={closer("palette")} />}
      {open === "keys" && <KeyList onClose={closer("keys")} />}
    </>
  );
}

/** In a terminal, Ctrl+K is the program's. */
function opensPalette({ key, ctrlKey, metaKey, target }: KeyboardEvent): boolean {
  return key === "k" && (metaKey || (ctrlKey && !(target instanceof Element && target.closest(".xterm"))));
}
