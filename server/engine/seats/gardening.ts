// The gardener's round of one seat: spent signals are dropped, its layers are looked over, and its work meets the golden rules.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { readLayer } from "../../config/project/context-file";
import { rulesBroken } from "../../context/context-signals";
import { type GardenLayer, garden } from "../../context/gardener";
import { specsOf } from "../../context/layers";
import type { Briefing, LayerSpec } from "../../core/model/context";
import { droppedDelivery } from "../../core/model/items";
import type { Delivery, Run, Seat } from "../../core/model/run";
import { changesWork } from "../../core/model/team";
import { plural } from "../../core/text";
import { levelOf, meters } from "../../core/workflow/budget";
import { owes, queuedFor } from "../../core/workflow/work";
import { git, orNull } from "../../workspace/git";
import { baselineOf, currentTree } from "../../workspace/snapshot";
import { openWorktree } from "../../workspace/worktrees";
import { commit, type Engine } from "../engine";
import { breachesOf } from "../tasks/golden";

/** Writes what it finds into `briefing`. Gives the signal for breaches of which the seat has not been told. */
export async function runGardener(
  engine: Engine,
  run: Run,
  seat: Seat,
  briefing: Briefing,
  { judgesWork }: { judgesWork: boolean },
): Promise<string> {
  const joined = (spec: LayerSpec): boolean =>
    !spec.state && briefing.layers.some(({ name, text, repeats }) => name === spec.name && (text || repeats));
  const layers = await Promise.all(
    specsOf(run, seat)
      .filter(joined)
      .map((spec) => lookedOver(run, seat, spec)),
  );
  const findings = garden({ layers, staleDays: run.project.context.staleDays }).findings.map(({ detail }) => detail);
  const all = [...new Set([...findings, ...briefing.findings])];
  Object.assign(briefing, { gardenedAt: seat.turns, findings });
  await commit(engine, { runId: run.id }, (latest) => {
    const signals = queuedFor(latest, seat)
      .filter(({ kind }) => kind === "signal" || kind === "reminder")
      .map((delivery) => ({ text: delivery.text, applies: applies(latest, seat, delivery), delivery }));
    const spent = garden({ signals }).dropped.map(({ delivery }) => droppedDelivery(delivery));
    const fresh = all
      .filter((finding) => !latest.warnings.includes(finding))
      .slice(0, Math.max(0, MAX_WARNINGS - latest.warnings.length));
    const lines = [
      ...fresh,
      ...(spent.length > 0 ? [`${plural(spent.length, "signal")} for ${seat.id} no longer applied.`] : []),
    ];
    if (lines.length === 0) return null;
    return {
      event: { type: "context.gardened", seat: seat.id, text: lines.join(" ") },
      facts: { warnings: [...latest.warnings, ...fresh] },
      put: { deliveries: spent },
    };
  });
  return judgesWork ? newBreaches(run, seat, briefing) : "";
}

/** The run's page shows this many; the inspector shows all. */
const MAX_WARNINGS = 6;

function applies(run: Run, seat: Seat, { topic }: Delivery): boolean {
  if (topic === "limit") return meters(run).some((meter) => levelOf(meter) !== "ok");
  return !topic || topic === owes(run, seat);
}

async function lookedOver(
  run: Run,
  seat: Seat,
  { name, file, text: frozen, refresh, disclosure }: LayerSpec,
): Promise<GardenLayer> {
  const now = file ? await readLayer(run.repo, run.project, file).catch(() => null) : frozen;
  const text = refresh === "turn" ? (now ?? frozen) : frozen;
  const named = [...text.matchAll(/`(?:\.\/)?((?:[\w-][\w.-]*\/)+[\w.-]+\.[a-z]\w*)`/g)].map(([, path]) => `${path}`);
  const folders = [run.repo, seat.worktree].flatMap((root) =>
    ["", run.folder, dirname(file ?? "")].map((folder) => join(root, folder)),
  );
  const gone = [...new Set(named)].filter((path) => !folders.some((folder) => existsSync(join(folder, path))));
  const stale = [
    now === null && `comes from ${file}, which can no longer be read`,
    now !== text && `is as ${file} was at launch, and that file has changed since`,
    gone.length > 0 && `names ${gone.slice(0, 3).join(", ")}, which the repository does not have`,
  ].find((why) => why !== false);
  const seconds =
    file &&
    run.project.context.staleDays &&
    (await git(run.repo, ["log", "-1", "--format=%ct", "--", `:(literal)${file}`]).catch(orNull));
  return { name, text, disclosure, stale, changedAt: seconds ? Number(seconds) * 1000 : undefined };
}

async function newBreaches(run: Run, seat: Seat, briefing: Briefing): Promise<string> {
  const worktree =
    run.project.golden.length > 0 &&
    changesWork(seat.mode) &&
    (await openWorktree(run.repo, seat.worktree).catch(orNull));
  const tree = worktree && (await currentTree(worktree, baselineOf(run, seat)).catch(orNull));
  if (!tree) return "";
  const told = new Set(briefing.breaches.map(({ id }) => id));
  briefing.breaches = await breachesOf(run, seat.from ?? run.base, tree);
  const fresh = briefing.breaches.filter(({ id }) => !told.has(id));
  return fresh.length > 0 ? rulesBroken(run, fresh, "working") : "";
}
