// Running a round of mutants only while no real check needs the machine.
import type { Check } from "../../core/model/evidence";
import type { Project } from "../../core/model/project";
import { type Slots, takeSpareSlots } from "../checks/slots";
import type { MutationRunner } from "./mutate-claim";

/** Resolves once the run has, or no longer has, something else that its mutants must give way to. */
export type UntilTaken = (isTaken: boolean, signal: AbortSignal) => Promise<unknown>;

export function inSpareTime(
  slots: Slots,
  project: Project,
  tests: Check[],
  signal: AbortSignal,
  untilTaken?: UntilTaken,
): MutationRunner["whenFree"] {
  const exclusive = project.checks.some(
    (spec) => spec.exclusive && tests.some(({ name, kind }) => name === spec.name || kind === "verify"),
  );
  return async (work) => {
    for (;;) {
      await untilTaken?.(false, signal);
      const turn = new AbortController();
      const stop = AbortSignal.any([signal, turn.signal]);
      const release = await takeSpareSlots(slots, exclusive, signal, () => turn.abort());
      untilTaken?.(true, stop).then(
        () => turn.abort(),
        () => {},
      );
      try {
        return await work(stop);
      } catch (error) {
        if (signal.aborted || !turn.signal.aborted) throw error;
      } finally {
        turn.abort();
        release();
      }
    }
  };
}
