// Telling the owner of damage to what Muster stores, until they have seen it.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Fault } from "../core/api/views";
import type { DamagedRow } from "../store/database";
import { OWNER_DEVICES } from "../store/documents";
import { damagedIn, moveWithCompanions } from "../system/damage";
import { sha256 } from "../system/hash";
import type { Home } from "../system/home";
import { outsideAddress } from "./devices";
import type { Engine } from "./engine";
import { readSettings } from "./settings";

type Damage = { id: string; error: string; fix: string; dismiss(): void };

export function damageFaults(engine: Engine): Fault[] {
  return damageOf(engine).map(({ id, error, fix }) => ({ runId: null, error, fix, damage: id }));
}

/** What was set aside moves to the folder `damaged`, and stays there. */
export function dismissDamage(engine: Engine, id: string): void {
  mkdirSync(engine.home.damaged, { recursive: true });
  damageOf(engine)
    .find((damage) => damage.id === id)
    ?.dismiss();
}

function damageOf(engine: Engine): Damage[] {
  const { home, store } = engine;
  // Damage is found by reading.
  readSettings(engine);
  outsideAddress(engine);
  // Files in two folders may have the same name.
  const idOf = (path: string): string => relative(dirname(home.database), path).replaceAll("/", "-");
  const files = [dirname(home.database), home.formerFiles.batches, home.formerFiles.orders]
    .flatMap(damagedIn)
    .map(({ path, was }) => ({
      id: idOf(path),
      error: `${was} was damaged, and is kept as ${basename(path)}.`,
      fix: consequenceOf(home, was),
      dismiss: () => moveWithCompanions(path, join(home.damaged, idOf(path))),
    }));
  const rows = [...store.damaged].flatMap(([key, row]) => {
    const id = `row-${sha256(key).slice(0, 12)}`;
    const seen = join(home.damaged, `${id}.txt`);
    const { error, fix } = describeRow(home, row);
    return existsSync(seen) ? [] : { id, error, fix, dismiss: () => writeFileSync(seen, `${error}\n${fix}\n`) };
  });
  return [...files, ...rows];
}

/** What Muster does without such a thing, whether it was in a row or still in a file of format 2. */
const WITHOUT = {
  Grant: "That grant allows nothing, so its calls ask again.",
  Settings: "The webhook and the other settings are off until you set them again in Settings.",
  Batch: "The batch's runs remain, and no more of its rows start. Start a new batch with the rows that are left.",
  Entry: "That goal is left out of the queue. Add it again, unless it has a run.",
  Schedule: "That schedule queues nothing. Add it again.",
  Order: "Muster sends that run's unfinished checks to a worker again.",
  Briefing: "That agent is given its context again if it goes on.",
};

function consequenceOf(home: Home, file: string): string {
  const { settings, batches, orders } = home.formerFiles;
  if (file === home.database)
    return `Muster goes on with the runs, grants and settings that could still be read, and has stopped the batches that were running. Every run's branch and its report in ${home.report("")} remain. If you have a backup, stop Muster and put it in place.`;
  if (file === settings) return WITHOUT.Settings;
  if (file === home.token)
    return "Muster has made a new token. Sign other browsers in with `muster open`; stop and follow up any run that was going.";
  if ([file, dirname(file)].includes(batches)) return WITHOUT.Batch;
  if ([file, dirname(file)].includes(orders)) return WITHOUT.Order;
  return "Muster has made a new one, and nothing is lost.";
}

function describeRow(home: Home, { table, id, runId, cause }: DamagedRow): { error: string; fix: string } {
  const error = `The row ${id} of the table ${table} in ${home.database} is damaged: ${cause}.`;
  if (table === "Call") return { error, fix: `That call of the run ${runId} is left out of the audit and the report.` };
  if (table === "Settings" && id.startsWith(OWNER_DEVICES))
    return { error, fix: "No device gets in. Name the outside address and pair your devices again in Settings." };
  if (table !== "Run" && table !== "Item") return { error, fix: WITHOUT[table] };
  return {
    error,
    fix: `The run ${runId} is left out, and its rows, its branch and its report are untouched. It comes back if you correct that row and start Muster again.`,
  };
}
