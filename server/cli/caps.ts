// `muster caps`: showing and setting the machine's caps.
import type { QueueView } from "../core/api/queue";
import type { Caps } from "../core/model/caps";
import { formatAmount } from "../core/workflow/budget";
import { withServer } from "./own-server";

export type CapFlags = Partial<Omit<Caps, "cost">> & { cost?: number | false; json?: boolean };

export async function caps({ json, cost, ...given }: CapFlags): Promise<void> {
  const { caps: set, load } = await withServer(async (server) => {
    await server.call("/api/caps", { ...given, cost: cost === false ? null : cost });
    return server.call<QueueView>("/api/queue?ended=0");
  });
  const lines = [
    `Runs at work:    ${load.runs} of ${set.runs}`,
    `Agents at work:  ${load.agents} of ${set.agents}`,
    `Checks running:  ${load.checks} of ${set.checks}`,
    `Cost today:      ${formatAmount("cost", load.cost)}${set.cost === null ? ", with no cap" : ` of ${formatAmount("cost", set.cost)}`}`,
    `A queued run's agent programs are ended once it has waited ${formatAmount("minutes", set.restMinutes)} for you.`,
  ];
  console.log(json ? JSON.stringify({ caps: set, load }) : lines.join("\n"));
}
