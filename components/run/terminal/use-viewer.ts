// A viewer of one seat's terminal, for as long as its component is shown.

import { useEffect, useRef, useState } from "react";
import { useAccess } from "@/components/client/access";
import { useLive } from "@/components/client/live";
import type { Seat } from "@/server/core/model/run";
import type { Status, Viewer } from "./viewer";

export function useViewer(runId: string, { id: seat, launches, state }: Seat) {
  const { socket } = useLive();
  const readOnly = useAccess().isLimited;
  const host = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<Viewer | null>(null);
  const [status, setStatus] = useState<Status>("attaching");
  const [error, setError] = useState<unknown>(null);

  useEffect(() => {
    if (!socket) return;
    let opened: Viewer | undefined;
    let wanted = true;
    // xterm needs a browser, and measures its font once, so both must be loaded first.
    Promise.all([import("./viewer"), document.fonts.load('13px "JetBrains Mono Variable"')]).then(
      ([{ openViewer }]) => {
        if (!wanted || !host.current) return;
        opened = openViewer({ host: host.current, socket, runId, seat, readOnly, onStatus: setStatus });
        setViewer(opened);
      },
      setError,
    );
    return () => {
      wanted = false;
      opened?.close();
    };
  }, [socket, runId, seat, readOnly]);

  useEffect(() => viewer?.follow({ launches, state }), [viewer, launches, state]);

  return { host, viewer, status, error };
}
