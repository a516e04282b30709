// A run, from a program. Nothing is held open between calls, so the caller's process ends when it has no more to do.
import { randomUUID } from "node:crypto";
import { runPage, signInLink } from "../cli/client";
import { connect, eventPages, type ServerConnection } from "../cli/connection";
import { launchPaths } from "../cli/launch-paths";
import type { DecisionInput, LaunchInput, ResumeInput } from "../core/api/inputs";
import type { RunView } from "../core/api/views";
import { describeAction } from "../core/model/call";
import type { Run, RunOptions, RunResult } from "./run-types";

/** Uses the running server or starts one, which exits once nobody uses it. */
export async function startRun<Output = unknown>(options: RunOptions): Promise<Run<Output>> {
  const { goal, input, unattended, profile, agents, budget } = options;
  const launch: LaunchInput = { ...launchPaths(options), goal, input, unattended, profile, agents, budget };
  const connection = await connect(launch.repo);
  try {
    const { id } = await command<{ id: string }>(connection, "/api/runs", launch);
    return handleOf(connection, id) as Run<Output>;
  } catch (error) {
    await connection.release();
    throw error;
  }
}

/** It keeps its id when it is sent again after a restart, so it changes nothing twice. */
function command<Answer>({ persist }: ServerConnection, path: string, body: object): Promise<Answer> {
  const id = randomUUID();
  return persist((server) => server.call<Answer>(path, body, id));
}

function handleOf(connection: ServerConnection, id: string): Run {
  let ended: RunResult | null = null;

  async function steer(path: string, body: DecisionInput | ResumeInput = {}): Promise<void> {
    await command(connection, `/api/runs/${id}/${path}`, body);
  }

  async function result({ signal }: { signal?: AbortSignal } = {}): Promise<RunResult> {
    if (ended) return ended;
    const pages = eventPages(connection, id, signal);
    let next = await pages.next();
    while (!next.done) next = await pages.next();
    ended = next.value;
    await connection.release();
    return ended;
  }

  return {
    id,
    result,
    async *events({ signal } = {}) {
      try {
        for await (const page of eventPages(connection, id, signal)) {
          ended = page.result ?? ended;
          for (const { seq, at, type, text } of page.events) {
            signal?.throwIfAborted();
            yield { seq, at, type, text };
          }
        }
      } finally {
        if (ended) await connection.release();
      }
    },
    async waiting() {
      if (ended) return [];
      const { run } = await connection.persist((server) => server.call<RunView>(`/api/runs/${id}`));
      return run.calls.map(({ id, seat, action, judgement: { risk, reason } }) => ({
        id,
        seat,
        action: describeAction(action),
        risk,
        reason,
      }));
    },
    decide: (call, approval) => steer(`calls/${encodeURIComponent(call)}/decision`, approval),
    pause: () => steer("pause"),
    resume: ({ use } = {}) => steer("resume", { use }),
    async cancel() {
      if (!ended) await steer("stop");
      await result();
    },
    link: () => connection.persist((server) => signInLink(server, runPage(id))),
  };
}
