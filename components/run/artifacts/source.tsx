// A file's numbered lines. Of a long file it draws those around the marked line, and more on request.
import clsx from "clsx";
import { memo, useEffect, useMemo, useRef, useState } from "react";
import { CodeLine } from "../code/code-line";
import { highlight } from "../code/highlight";
import { More, PAGE_LINES } from "../code/more";

export function Source({ text, path, marked }: { text: string; path: string; marked: number | null }) {
  const lines = useMemo(() => text.replace(/\r?\n$/, "").split(/\r?\n/), [text]);
  const start = Math.floor((Math.min(marked ?? 1, lines.length) - 1) / PAGE_LINES);
  const [[first, last], setPages] = useState([start, start] as [number, number]);
  return (
    <div className="py-2 font-mono text-xs [tab-size:4]">
      <More left={first * PAGE_LINES} noun="line" onClick={() => setPages([first - 1, last])} />
      {Array.from({ length: last - first + 1 }, (_, index) => (first + index) * PAGE_LINES).map((from) => (
        <Page key={from} lines={lines} from={from} path={path} marked={marked} />
      ))}
      <More left={lines.length - (last + 1) * PAGE_LINES} noun="line" onClick={() => setPages([first, last + 1])} />
    </div>
  );
}

type PageProps = { lines: string[]; from: number; path: string; marked: number | null };

const Page = memo(function Page({ lines, from, path, marked }: PageProps) {
  const mark = useRef<HTMLDivElement>(null);
  useEffect(() => {
    mark.current?.scrollIntoView({ block: "center" });
  }, []);
  const own = lines.slice(from, from + PAGE_LINES);
  const pieces = highlight(own, path);
  return own.map((text, index) => {
    const number = from + index + 1;
    const isMarked = number === marked;
    return (
      <div
        key={number}
        ref={isMarked ? mark : undefined}
        aria-current={isMarked ? "location" : undefined}
        className={clsx("flex border-l-2", isMarked ? "border-accent bg-accent/10" : "border-transparent")}
      >
        <span className="w-13 shrink-0 select-none pr-3 text-right text-muted">{number}</span>
        <div className="written min-w-0 flex-1 pr-3">
          <CodeLine text={text} pieces={pieces[index]} />
        </div>
      </div>
    );
  });
});
