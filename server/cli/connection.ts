// A hold on the server that outlasts its restarts, for whoever follows a run.

import type { RunResult } from "../core/api/views";
import type { RunEvent } from "../core/model/event";
import { openHome } from "../system/home";
import { type Client, findServer, ServerGone } from "./client";
import { releaseServer, serverBack, startOwnServer } from "./own-server";

export type ServerConnection = {
  /** The server as last seen. */
  server(): Client;
  /** Asks again after a restart. Only a server that was started for a run is ever replaced. */
  persist<Answer>(ask: (server: Client) => Promise<Answer>, signal?: AbortSignal): Promise<Answer>;
  release(): Promise<void>;
};

export type EventPage = { events: RunEvent[]; result: RunResult | null };

/** `tell` is given a line when the server goes away, and when it is back. */
export async function connect(dir: string, tell: (line: string) => void = () => {}): Promise<ServerConnection> {
  const home = openHome();
  let server = (await findServer(home)) ?? (await startOwnServer(home, dir));
  return {
    server: () => server,
    release: () => releaseServer(server),
    async persist(ask, signal) {
      for (;;) {
        try {
          return await ask(server);
        } catch (error) {
          signal?.throwIfAborted();
          if (!(error instanceof ServerGone)) throw error;
          if (!server.transient) tell("The server has gone away. Waiting for it to come back…");
          server = server.transient ? await startOwnServer(home, dir) : await serverBack(home, signal);
          tell(`The server is back, on port ${server.port}.`);
        }
      }
    },
  };
}

/** A run's events from its first, each once. The last page has the result. */
export async function* eventPages(
  { persist }: ServerConnection,
  id: string,
  signal?: AbortSignal,
): AsyncGenerator<EventPage, RunResult> {
  for (let after = 0; ; ) {
    const path = `/api/runs/${id}/events?after=${after}`;
    const page = await persist((server) => server.call<EventPage>(path, undefined, undefined, signal), signal);
    yield page;
    if (page.result) return page.result;
    after = page.events.at(-1)?.seq ?? after;
  }
}
