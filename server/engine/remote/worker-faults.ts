// What keeps checks from a worker: telling the owner, and knowing when they have waited enough.
import type { Fault } from "../../core/api/views";
import type { Workers } from "../../workers/settings";
import type { Engine } from "../engine";
import type { Errand } from "./orders";

type Kind = "temporal" | "empty" | "push" | "worker" | "lost";
type Detail = Partial<Pick<Fault, "error" | "fix">>;

export type Faults = {
  show(kind: Kind, detail?: Detail): void;
  /** With no kind, whichever is shown. */
  clear(...kinds: Kind[]): void;
  /** Its reason is the fault. */
  impatient: AbortSignal;
};

function describe({ connection, queue }: Workers, kind: Kind, { error = "", fix = "" }: Detail): Required<Detail> {
  switch (kind) {
    case "temporal":
      return {
        error: `Muster cannot reach Temporal at ${connection.address}: ${error}`,
        fix: "Start that server, or correct the MUSTER_TEMPORAL_ variables and start Muster again.",
      };
    case "empty":
      return {
        error: `No worker is listening on the queue "${queue}".`,
        fix: "Start `muster worker --remote URL` with the same address, namespace and queue.",
      };
    case "lost":
      return {
        error: "Workers keep being lost in the middle of these checks.",
        fix: "Look at their output, and at their machines' memory and network.",
      };
    default:
      return { error, fix };
  }
}

export function watchFaults(engine: Engine, workers: Workers, errand: Errand): Faults {
  const key = `${errand.key}/workers`;
  const impatience = new AbortController();
  let shown: Kind | null = null;
  let timer: NodeJS.Timeout | undefined;
  return {
    impatient: impatience.signal,
    show(kind, detail = {}) {
      const { error, fix } = describe(workers, kind, detail);
      const [{ runId }, patience] = [errand, errand.patience()];
      shown = kind;
      engine.faults.set(key, { runId, error, fix: `${fix} The checks wait, and then go on by themselves.` });
      if (patience === "endless") return;
      const ms = patience === "spent" ? 0 : workers.patienceMs;
      timer ??= setTimeout(() => impatience.abort(engine.faults.get(key)?.error.replace(/\.$/, "")), ms);
    },
    clear(...kinds) {
      if (shown === null || (kinds.length > 0 && !kinds.includes(shown))) return;
      shown = null;
      engine.faults.delete(key);
      clearTimeout(timer);
      timer = undefined;
    },
  };
}
