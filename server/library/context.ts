// `muster-control/context`: prompt layers, the gardener and signals.
import { signal as signalOf } from "../context/signal";

export { type Assembled, assembleContext, countTokens, type Layer, type Placement } from "../context/assemble";
export { type Garden, type GardenFinding, type GardenLayer, type GardenSignal, garden } from "../context/gardener";

/** What happened, why, and numbered steps to take, as XML in which all text is escaped. */
export function signal({ event, cause, steps }: { event: string; cause: string; steps: string[] }): string {
  return signalOf(event, cause, steps);
}
