// A seat's services, which last from its set-up until it is cleared away or its run ends.
import { basename } from "node:path";
import { servicesDown, servicesRestarted } from "../../context/shell-signals";
import type { Run, Seat } from "../../core/model/run";
import { entriesOf } from "../../workspace/sandbox/bounds";
import { type Client, endedServices, endServices, failureOfServices } from "../../workspace/services/services";
import { admitFor } from "../calls/connections";
import { PREVIEW } from "../delivery/preview";
import { type Engine, exclusively } from "../engine";

export function clientOf(engine: Engine, run: Run, { id, worktree }: Seat): Client {
  return { seat: id, worktree, outlives: true, admit: admitFor(engine, { runId: run.id, seat: id }) };
}

/** Before a command: if one has ended, all are started again. Gives what the agent must be told of that. */
export async function reviveServices(engine: Engine, run: Run, seat: Seat, signal: AbortSignal): Promise<string> {
  if (!run.project.services) return "";
  return exclusively(engine, `${run.id}/services/${seat.id}`, async () => {
    const ended = await endedServices(engine.home, run, seat.id);
    if (ended.length === 0) return "";
    const down = await failureOfServices(engine.home, run, clientOf(engine, run, seat), signal);
    return down ? servicesDown(down.message) : servicesRestarted(ended, run.project.setup);
  });
}

/** Those of its seats, and whatever a crash has left of its checks'. */
export async function endAllServices({ home }: Engine, run: Run): Promise<void> {
  const clients = entriesOf(home.shell(run.id, ""))
    .map((folder) => basename(folder))
    .filter((client) => client !== PREVIEW);
  await Promise.all(clients.map((client) => endServices(home, run, client)));
}
