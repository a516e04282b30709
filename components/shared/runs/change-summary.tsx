// What a finished run changes, and how much.
import { useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { follow, runPath } from "@/components/client/http";
import { Commit, Ticked } from "@/components/ui/text";
import type { Digest, Size } from "@/server/core/api/morning";
import { plain, plural } from "@/server/core/text";

export function SizeFigure({ files, added, removed }: Size) {
  return (
    <span className="tabular-nums">
      {plural(files, "file")} <span className="text-good">+{added}</span> <span className="text-bad">−{removed}</span>
    </span>
  );
}

/** It is read once it comes into view, since hundreds of runs may wait. Its two lines keep their height meanwhile. */
export function ChangeSummary({ runId, commit }: { runId: string; commit: string }) {
  const place = useRef<HTMLDivElement>(null);
  const [enabled, setEnabled] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (seen) => seen.some(({ isIntersecting }) => isIntersecting) && setEnabled(true),
    );
    if (place.current) observer.observe(place.current);
    return () => observer.disconnect();
  }, []);
  const digest = useQuery({
    queryKey: ["run", runId, "digest"],
    queryFn: () => follow<Digest>(runPath(runId, "digest")),
    enabled,
  }).data;
  const notable = digest?.notable ?? [];
  return (
    <div ref={place}>
      <p title={digest?.sentence ?? ""} className="h-5 truncate">
        <Ticked text={digest?.sentence ?? ""} />
      </p>
      <p className="truncate text-muted text-xs [&>*+*]:before:mx-1.5 [&>*+*]:before:content-['·']">
        {digest?.size && <SizeFigure {...digest.size} />}
        {digest?.proof.map(({ text }) => (
          <span key={text}>{plain(text)}</span>
        ))}
        {notable.length > 0 && (
          <span title={notable.join("\n")} className="text-warn">
            {notable.length} worth a look
          </span>
        )}
        <Commit id={commit} />
      </p>
    </div>
  );
}
