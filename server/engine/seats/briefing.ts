// Giving a seat its layers: at its start, as they change, and again after a compaction.

import { readLayer } from "../../config/project/context-file";
import { overviewOf } from "../../config/project/overview";
import { kickoff } from "../../context/briefs";
import { afterCompaction, layerNews } from "../../context/context-signals";
import { baseFails } from "../../context/failure-signals";
import { isOwners, placeLayers, specsOf } from "../../context/layers";
import { messageOf } from "../../core/errors";
import { Briefing, type LayerSpec } from "../../core/model/context";
import { byId } from "../../core/model/items";
import type { Run, Seat } from "../../core/model/run";
import { readBriefing, saveBriefing } from "../../store/briefings";
import { failingOnBase, failureOf } from "../checks/failures";
import { commit, type Engine, exclusively, runOf, type SeatTarget } from "../engine";
import { runGardener } from "./gardening";

export function briefingOf(engine: Engine, target: SeatTarget): Briefing {
  byId(runOf(engine, target.runId).seats, target.seat, "seat");
  return readBriefing(engine.store, target.runId, target.seat) ?? Briefing.parse({});
}

/** `tell` may change the briefing that it is given, which is then kept. */
function brief(
  engine: Engine,
  target: SeatTarget,
  tell: (briefing: Briefing, run: Run, seat: Seat) => Promise<string>,
): Promise<string> {
  return exclusively(engine, `${target.runId}/briefing/${target.seat}`, async () => {
    const [run, briefing] = [runOf(engine, target.runId), briefingOf(engine, target)];
    const before = JSON.stringify(briefing);
    const text = await tell(briefing, run, byId(run.seats, target.seat, "seat"));
    if (JSON.stringify(briefing) === before || runOf(engine, run.id).endedAt) return text;
    await saveBriefing(engine.store, run.id, target.seat, briefing);
    return text;
  });
}

/** Places its layers as they now are. A file that is read at each turn comes from the owner's checkout, which no agent can edit. */
async function place(briefing: Briefing, run: Run, seat: Seat): Promise<void> {
  const frozen = specsOf(run, seat);
  const reread = async (spec: LayerSpec): Promise<LayerSpec> =>
    spec.file && spec.refresh === "turn"
      ? { ...spec, text: await readLayer(run.repo, run.project, spec.file).catch(() => spec.text) }
      : spec;
  const commit = seat.commit ?? seat.from ?? run.base;
  if (briefing.profile?.commit !== commit)
    briefing.profile = { commit, text: (await overviewOf(run.repo, commit, run.folder, run.project)).text };
  try {
    briefing.layers = placeLayers(run, seat, await Promise.all(frozen.map(reread)), briefing.profile.text);
  } catch (error) {
    briefing.layers = placeLayers(run, seat, frozen, briefing.profile.text);
    briefing.findings = [
      ...new Set([
        ...briefing.findings,
        `${messageOf(error)} Until they fit, agents have the files as they were at launch.`,
      ]),
    ];
  }
}

/** The texts of the wanted layers that it has not had, which now count as given. */
function unseen(
  briefing: Briefing,
  run: Run,
  seat: Seat,
  isWanted: (spec: LayerSpec, isNew: boolean) => boolean,
): string[] {
  return specsOf(run, seat).flatMap((spec) => {
    const text = briefing.layers.find(({ name }) => name === spec.name)?.text ?? "";
    const had = Object.hasOwn(briefing.given, spec.name) ? briefing.given[spec.name] : undefined;
    if (text === (had ?? "") || !isWanted(spec, !had)) return [];
    briefing.given[spec.name] = text;
    if (!text) return isOwners(spec) ? `The layer "${spec.name}" no longer applies.` : [];
    if (!had) return text;
    if (isOwners(spec)) return `${text}\n\n(This replaces the earlier "${spec.name}".)`;
    const known = new Set(had.split("\n"));
    return text
      .split("\n")
      .filter((line, index) => index === 0 || !known.has(line))
      .join("\n");
  });
}

/** What fails on the base, as far as it has not been told. */
async function baseNews(engine: Engine, briefing: Briefing, run: Run, seat: Seat): Promise<string> {
  const untold = failingOnBase(run, seat).filter(({ id }) => !briefing.failing.includes(id));
  if (untold.length === 0) return "";
  briefing.failing.push(...untold.map(({ id }) => id));
  return baseFails(run, await Promise.all(untold.map((check) => failureOf(engine, run, seat.id, check))));
}

export function kickoffOf(engine: Engine, target: SeatTarget): Promise<string> {
  return brief(engine, target, async (briefing, run, seat) => {
    await place(briefing, run, seat);
    Object.assign(briefing, { given: {}, failing: [], task: kickoff({ ...run, messages: [] }, seat, "") });
    const layers = unseen(briefing, run, seat, (spec) => !isOwners(spec));
    return kickoff(run, seat, layerNews([await baseNews(engine, briefing, run, seat), ...layers]));
  });
}

/** Its role, and the layers that the owner wrote. No compaction takes these. */
export function systemPromptOf(engine: Engine, target: SeatTarget, role: string): Promise<string> {
  return brief(engine, target, async (briefing, run, seat) => {
    await place(briefing, run, seat);
    await runGardener(engine, run, seat, briefing, { judgesWork: false });
    const names = specsOf(run, seat)
      .filter(isOwners)
      .map(({ name }) => name);
    const layers = briefing.layers.filter(({ name, text }) => text && names.includes(name));
    const system = Object.fromEntries(layers.map(({ name, text }) => [name, text]));
    Object.assign(briefing, { role, system, given: { ...briefing.given, ...system } });
    return [role, layers.length > 0 && "# About this project", ...layers.map(({ text }) => text)]
      .filter(Boolean)
      .join("\n\n");
  });
}

/** What goes to the model with a call's result, and so never wakes an agent. It is empty unless something has changed. */
export function newsFor(engine: Engine, target: SeatTarget, call: string): Promise<string> {
  return brief(engine, target, async (briefing, run, seat) => {
    if (briefing.last?.call === call) return briefing.last.text;
    const isDue = seat.turns - briefing.gardenedAt >= run.project.context.gardenEvery;
    const breaches = isDue ? await runGardener(engine, run, seat, briefing, { judgesWork: true }) : "";
    await place(briefing, run, seat);
    const layers = unseen(briefing, run, seat, (spec, isNew) => spec.refresh === "turn" || (isNew && isOwners(spec)));
    const text = [layerNews([await baseNews(engine, briefing, run, seat), ...layers]), breaches]
      .filter(Boolean)
      .join("\n\n");
    if (text) briefing.last = { call, text };
    return text;
  });
}

/** Gives what the seat must be told again. */
export async function briefAfterCompaction(engine: Engine, target: SeatTarget): Promise<string> {
  await commit(engine, target, ({ seats }) => {
    const seat = byId(seats, target.seat, "seat");
    return {
      event: {
        type: "seat.compacted",
        seat: seat.id,
        text: `The conversation of ${seat.id} was compacted, and its goal, task and open ASKs are restored`,
      },
      put: { seats: [{ ...seat, fullness: null, compactions: seat.compactions + 1 }] },
    };
  });
  return briefAgain(engine, target, afterCompaction);
}

/** For a model that no longer has the conversation. `tell` gets the layers that only the conversation held. */
export function briefAgain(
  engine: Engine,
  target: SeatTarget,
  tell: (run: Run, seat: Seat, layers: string) => string,
): Promise<string> {
  return brief(engine, target, async (briefing, run, seat) => {
    await place(briefing, run, seat);
    Object.assign(briefing, { given: { ...briefing.system }, breaches: [], failing: [] });
    const layers = unseen(briefing, run, seat, () => true);
    return tell(run, seat, layerNews([await baseNews(engine, briefing, run, seat), ...layers]));
  });
}
