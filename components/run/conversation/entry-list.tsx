// The entries, of which only those in view are drawn. It follows the end until the reader scrolls up or unfolds something.
import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { type UIEvent, useCallback, useLayoutEffect, useRef, useState } from "react";
import { Button } from "@/components/ui/button";
import { ToneIcon } from "@/components/ui/tone";
import type { ConversationEntry } from "@/server/core/api/conversation";
import type { Run, Seat } from "@/server/core/model/run";
import { activity } from "@/server/core/workflow/activity";
import { Entry } from "./entry";

/** In pixels: the height of a folded call, and how near the end still counts as the end. */
const ROW = 32;
const NEAR_END = 8;

/** It opens at the entry that is `chosen`, unfolded, and otherwise at the end. */
type Props = { run: Run; seat: Seat; entries: ConversationEntry[]; chosen: string | undefined };

export function EntryList({ run, seat, entries, chosen }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const [start] = useState(() => entries.findIndex(({ id }) => id === chosen));
  const [follows, setFollows] = useState(start < 0);
  // Scrolling to a chosen entry may reach the end, which must not count as the reader's wish to follow it.
  const hasMoved = useRef(start < 0);
  const [open, setOpen] = useState(() => new Set(chosen ? [chosen] : []));
  const list = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => entries[index]?.id ?? index, [entries]),
    estimateSize: () => ROW,
    overscan: 10,
    paddingStart: 8,
    paddingEnd: 8,
    useFlushSync: false,
  });

  useLayoutEffect(() => {
    if (start >= 0) list.scrollToIndex(start, { align: "start" });
  }, [list, start]);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !follows) return;
    const toEnd = () => {
      box.scrollTop = box.scrollHeight;
      lastTop.current = box.scrollTop;
    };
    const observer = new ResizeObserver(toEnd);
    for (const element of [box, ...box.children]) observer.observe(element);
    toEnd();
    return () => observer.disconnect();
  }, [follows]);

  const onScroll = ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: UIEvent<HTMLElement>) => {
    if (scrollHeight - scrollTop - clientHeight <= NEAR_END) setFollows((now) => now || hasMoved.current);
    else if (scrollTop < lastTop.current) setFollows(false);
    lastTop.current = scrollTop;
  };
  const move = () => {
    hasMoved.current = true;
  };
  const toggle = useCallback((id: string) => {
    setFollows(false);
    setOpen((now) => new Set(now.has(id) ? [...now].filter((other) => other !== id) : [...now, id]));
  }, []);
  const doing = activity(run, seat);

  return (
    <>
      <div
        ref={scroller}
        role="log"
        aria-live="off"
        aria-label={`Conversation of ${seat.id}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={onScroll}
        onWheel={move}
        onPointerDown={move}
        onKeyDown={move}
        className="-outline-offset-2 absolute inset-0 overflow-y-auto [overflow-anchor:none]"
      >
        <div className="mx-auto max-w-4xl">
          <div className="relative" style={{ height: list.getTotalSize() }}>
            {list.getVirtualItems().map(({ index, key, start: top }) => {
              const entry = entries[index];
              return (
                <div
                  key={key}
                  ref={list.measureElement}
                  data-index={index}
                  style={{ top }}
                  className={clsx("absolute inset-x-0 px-2", key === chosen && "bg-accent/6")}
                >
                  {entry && (
                    <Entry runId={run.id} seat={seat.id} entry={entry} open={open.has(entry.id)} onToggle={toggle} />
                  )}
                </div>
              );
            })}
          </div>
          {!run.endedAt && (
            <p className="flex items-center gap-2 px-3.5 pb-3 text-muted text-xs">
              <ToneIcon tone={doing.tone === "busy" ? "busy" : "quiet"} /> {doing.label}
            </p>
          )}
        </div>
      </div>
      {!follows && (
        <Button
          small
          className="-translate-x-1/2 absolute bottom-2 left-1/2 shadow-sm"
          onClick={() => setFollows(true)}
        >
          <ArrowDown aria-hidden /> Follow the end
        </Button>
      )}
    </>
  );
}
