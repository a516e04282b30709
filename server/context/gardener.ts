// The gardener: it drops what a prompt no longer needs, and reports what someone should mend.
import { plural } from "../core/text";
import { contradictions } from "./contradictions";

export type GardenFinding = { kind: "repeated" | "stale" | "contradiction"; layers: string[]; detail: string };

/** `changedAt` is when its source last changed. `stale` says why it is out of date, if the caller knows that it is. */
export type GardenLayer = {
  name: string;
  text: string;
  disclosure?: string | undefined;
  changedAt?: Date | number | undefined;
  stale?: string | undefined;
};

/** Of signals with the same `key`, or else the same text, only the last is kept. */
export type GardenSignal = { text: string; key?: string | undefined; applies?: boolean | undefined };

export type Garden<Layer, Signal> = {
  layers: Layer[];
  signals: Signal[];
  dropped: Signal[];
  findings: GardenFinding[];
};

const DAY_MS = 86_400_000;

export function garden<Layer extends GardenLayer, Signal extends GardenSignal>(input: {
  layers?: readonly Layer[] | undefined;
  signals?: readonly Signal[] | undefined;
  /** A layer that has not changed for longer is reported. */
  staleDays?: number | undefined;
}): Garden<Layer, Signal> {
  const { layers: all = [], signals = [], staleDays = Infinity } = input;
  const originals = repeats(all);
  const layers = all.filter((layer) => !originals.has(layer));
  const latest = new Map(signals.map((each) => [each.key ?? each.text, each]));
  const holds = (each: Signal): boolean => each.applies !== false && latest.get(each.key ?? each.text) === each;
  const findings = [
    ...[...originals].map(
      ([{ name }, original]): GardenFinding => ({
        kind: "repeated",
        layers: [name, original.name],
        detail: `The layer "${name}" repeats "${original.name}".`,
      }),
    ),
    ...layers.flatMap((layer) => staleness(layer, staleDays)),
    ...contradictions(layers).map(
      ([one, other]): GardenFinding => ({
        kind: "contradiction",
        layers: [one.layer, other.layer],
        detail: `"${one.sentence}" (${one.layer}) contradicts "${other.sentence}" (${other.layer}).`,
      }),
    ),
  ];
  return { layers, signals: signals.filter(holds), dropped: signals.filter((each) => !holds(each)), findings };
}

/** Each layer whose lines all stand, in order, in another that is sure to be there; and that other. */
export function repeats<Layer extends GardenLayer>(layers: readonly Layer[]): Map<Layer, Layer> {
  const linesOf = (text: string): string =>
    text
      .split("\n")
      .map((line) => line.trim().replace(/\s+/g, " "))
      .filter(Boolean)
      .join("\n");
  const isAlways = ({ disclosure = "index" }: Layer): boolean => disclosure === "index";
  const ranked = layers
    .map((layer) => ({ layer, lines: `\n${linesOf(layer.text)}\n` }))
    .filter(({ lines }) => lines.trim())
    .sort((a, b) => Number(isAlways(b.layer)) - Number(isAlways(a.layer)) || b.lines.length - a.lines.length);
  return new Map(
    ranked.flatMap(({ layer, lines }, index): [Layer, Layer][] => {
      const original = ranked.slice(0, index).find((other) => isAlways(other.layer) && other.lines.includes(lines));
      return original ? [[layer, original.layer]] : [];
    }),
  );
}

function staleness({ name, changedAt, stale }: GardenLayer, staleDays: number): GardenFinding[] {
  const days = changedAt === undefined ? 0 : (Date.now() - Number(changedAt)) / DAY_MS;
  const why = stale ?? (days > staleDays ? `has not changed for more than ${plural(staleDays, "day")}` : null);
  return why ? [{ kind: "stale", layers: [name], detail: `The layer "${name}" ${why}.` }] : [];
}
