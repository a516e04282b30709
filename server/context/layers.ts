// The layers of one seat: the project's own, and Muster's live state.

import { type Briefing, describeRule, LayerSpec, type LiveState } from "../core/model/context";
import type { Run, Seat } from "../core/model/run";
import { changesWork } from "../core/model/team";
import { isOpen } from "../core/workflow/asks";
import { areRivals, attemptServedBy } from "../core/workflow/attempts";
import { describeTask } from "../core/workflow/task-state";
import { assembleContext, countTokens } from "./assemble";
import { repeats } from "./gardener";
import { leaf } from "./xml";

/** In tokens, unless the project says otherwise. */
export const STATE_BUDGETS: Record<LiveState, number> = {
  profile: 600,
  rules: 1000,
  discoveries: 1500,
  asks: 1500,
  tasks: 1500,
};

const builtIn = (state: LiveState, priority: number, refresh: LayerSpec["refresh"]): LayerSpec =>
  LayerSpec.parse({ name: state, state, disclosure: "fill", priority, refresh, budget: STATE_BUDGETS[state] });

/** A message reaches its reader by itself, so open ASKs are needed again only after a compaction. */
const BUILT_IN = [
  builtIn("asks", 100, "once"),
  builtIn("rules", 50, "turn"),
  builtIn("discoveries", -1, "turn"),
  builtIn("profile", -2, "turn"),
];

/** A project's layer replaces the built-in one that has its name or its state. */
export function specsOf(run: Run, seat: Seat): LayerSpec[] {
  const isFor = ({ agents }: LayerSpec): boolean =>
    agents.length === 0 || agents.some((name) => name.toLowerCase() === seat.agent.toLowerCase());
  const own = run.project.context.layers.filter(isFor);
  return [...own, ...BUILT_IN.filter(({ name }) => !own.some((layer) => layer.name === name || layer.state === name))];
}

/** What agents wrote never goes into a system prompt. */
export function isOwners({ state }: LayerSpec): boolean {
  return state === null || state === "profile" || state === "rules";
}

export function layerWithHeading({ name, text }: { name: string; text: string }): string {
  return text && `## ${name}\n\n${text}`;
}

/** It throws if the index layers do not fit. */
export function placeLayers(run: Run, seat: Seat, specs: LayerSpec[], overview: string): Briefing["layers"] {
  const layers = specs.map((spec) => ({
    ...spec,
    text: spec.state ? latest(spec, stateLines(run, seat, spec.state, overview)) : spec.text,
  }));
  const originals = repeats(layers);
  const distinct = layers
    .filter((layer) => !originals.has(layer))
    .map((layer) => ({ ...layer, text: layerWithHeading(layer) }));
  const placed = assembleContext({
    layers: distinct,
    task: taskWords(run, seat),
    budget: run.project.context.budget,
  }).layers;
  return layers.flatMap((layer) => {
    const source = layer.file ?? (layer.state ? "live state" : "the project's file");
    const repeated = {
      state: "left-out",
      repeats: originals.get(layer)?.name,
      why: `It repeats "${originals.get(layer)?.name}".`,
      text: "",
      tokens: 0,
    } as const;
    const placement = placed.find(({ name }) => name === layer.name) ?? repeated;
    const isTrimmed = placement.state === "included" && layer.state && layer.text.startsWith(OMITTED);
    const trimmed = isTrimmed && {
      state: "cut" as const,
      why: `Its own budget of ${layer.budget} holds only its latest entries.`,
    };
    return layer.state && !layer.text ? [] : { ...placement, ...trimmed, name: layer.name, source };
  });
}

/** The words in which keywords are looked for. */
function taskWords(run: Run, seat: Seat): string {
  const task = run.tasks.find(({ id }) => id === seat.task);
  const work = task ?? run.jobs.find(({ id }) => id === seat.job);
  const own = work && [work.title, work.context, ...work.expected, ...work.must, ...(task?.files ?? [])];
  return (own ?? [run.goal, run.brief?.text, ...run.followUps.map(({ text }) => text)]).join("\n");
}

function stateLines(run: Run, seat: Seat, state: LiveState, overview: string): string[] {
  switch (state) {
    case "profile":
      return overview ? [leaf("profile", `\n${overview}\n`)] : [];
    case "rules":
      return (changesWork(seat.mode) || seat.mode === "oracle" ? run.project.golden : []).map((rule) =>
        leaf("golden-rule", [describeRule(rule), rule.why].filter(Boolean).join(" "), {
          name: rule.name,
          severity: rule.severity,
        }),
      );
    case "discoveries":
      return run.discoveries
        .filter((found) => !areRivals(run, seat.id, found.seat))
        .map(({ seat: from, text }) => leaf("discovery", text, { from }));
    case "tasks":
      // The goal stands where its leading attempt does, of which the others must not hear.
      if (attemptServedBy(run, seat.id)) return [];
      return run.tasks.map((task) => leaf("task", task.title, { id: task.id, state: describeTask(run, task) }));
    case "asks":
      return run.messages
        .filter(isOpen)
        .filter(
          ({ id, from }) =>
            from === seat.id ||
            run.deliveries.some((d) => d.about === id && d.seat === seat.id && d.state === "delivered"),
        )
        .map(({ id, from, to, ask, blocker }) =>
          leaf(
            from === seat.id ? "you-await-an-answer" : "you-owe-an-answer",
            run.private ? "(not stored)" : (ask ?? blocker)?.slice(0, 1000),
            { id, from, to },
          ),
        );
  }
}

const OMITTED = "Earlier entries were cut.";

/** As many of the last lines as its budget holds. */
function latest({ name, budget = Infinity }: LayerSpec, lines: string[]): string {
  let room = budget - countTokens(layerWithHeading({ name, text: OMITTED }));
  const first = lines.findLastIndex((line) => {
    room -= countTokens(`${line}\n`);
    return room < 0;
  });
  return (first < 0 ? lines : [OMITTED, ...lines.slice(first + 1)]).join("\n");
}
