// The one socket: it keeps the queries fresh, and carries the terminals.
import { type QueryClient, useQueryClient } from "@tanstack/react-query";
import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { io, type Socket } from "socket.io-client";
import type { ClientEvents, ServerEvents } from "@/server/core/api/inputs";
import type { RunEvent } from "@/server/core/model/event";

export type LiveSocket = Socket<ServerEvents, ClientEvents>;
type Live = { socket: LiveSocket | null; disconnected: boolean };

/** Long enough to gather one command's burst of events, short enough to feel instant. */
const COALESCE_MS = 100;
/** The server is on this machine, so asking often is cheap. */
const RECONNECT_MS = 1500;

const LiveContext = createContext<Live>({ socket: null, disconnected: false });

export function useLive(): Live {
  return useContext(LiveContext);
}

export function LiveProvider({ token, children }: { token: string; children: ReactNode }) {
  const client = useQueryClient();
  const [live, setLive] = useState<Live>({ socket: null, disconnected: false });

  useEffect(() => {
    let after: number | undefined;
    let retry: number | undefined;
    const refresh = refresher(client);
    const socket: LiveSocket = io({
      transports: ["websocket"],
      auth: (give) => give({ token, after }),
      reconnectionDelay: 300,
      reconnectionDelayMax: RECONNECT_MS,
    });
    const lost = () => {
      setLive((now) => (now.disconnected ? now : { socket, disconnected: true }));
      if (socket.active) return;
      // socket.io gives up once it is turned away. If the token is the cause, this request signs the page out.
      void client.invalidateQueries({ queryKey: ["home"] });
      retry = window.setTimeout(() => socket.connect(), RECONNECT_MS);
    };
    socket.on("connect", () => {
      setLive({ socket, disconnected: false });
      void client.invalidateQueries();
    });
    socket.on("disconnect", lost);
    socket.on("connect_error", lost);
    socket.on("moved", ({ port, code }) =>
      location.replace(Object.assign(new URL(location.href), { port: String(port), hash: `code=${code}` })),
    );
    socket.on("grants", () => {
      for (const key of ["grants", "suggested grants", "audit", "launch"]) void refetch(client, [key]);
    });
    socket.on("devices", () => void refetch(client, ["devices"]));
    socket.on("queue", () => {
      for (const key of ["queue", "morning", "factories"]) void refetch(client, [key]);
    });
    socket.on("event", (event) => {
      after = event.seq;
      refresh(event.runId);
      if (changesSuggestions(event)) void refetch(client, ["suggested grants"]);
    });
    return () => {
      clearTimeout(retry);
      socket.off().close();
    };
  }, [client, token]);

  return <LiveContext value={live}>{children}</LiveContext>;
}

/** An unattended run may refuse many calls in a row, so those are counted when it is over. */
function changesSuggestions(event: RunEvent): boolean {
  const isOwners = "decider" in event && event.decider === "owner" && event.type !== "call.finished";
  return isOwners || event.type === "run.closed";
}

/** Refetches in rounds. A round finishes before the next starts, so a stream of events cannot starve the screen. */
function refresher(client: QueryClient): (runId: string) => void {
  const changed = new Set<string>();
  let running = false;
  const drain = async () => {
    running = true;
    while (changed.size > 0) {
      await new Promise((resolve) => setTimeout(resolve, COALESCE_MS));
      const keys = [
        ["home"],
        ["queue"],
        ["morning"],
        ["factories"],
        ["grants"],
        ["audit"],
        ...[...changed].map((id) => ["run", id]),
      ];
      changed.clear();
      await Promise.all(keys.map((queryKey) => refetch(client, queryKey)));
    }
    running = false;
  };
  return (runId) => {
    changed.add(runId);
    if (!running) void drain();
  };
}

/** Invalidating alone would reuse a first request still in flight, whose answer may be older than the event. */
async function refetch(client: QueryClient, queryKey: string[]): Promise<void> {
  await client.cancelQueries({ queryKey });
  await client.invalidateQueries({ queryKey });
}
