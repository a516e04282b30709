import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { play } from "../../../e2e/support/played";
import { DecisionInput } from "../../core/api/inputs";
import type { Call } from "../../core/model/call";
import { now } from "../../core/model/items";
import { judge } from "../../policy/gate";
import { mask, secretValues } from "../../policy/secrets";
import { findCall } from "../../store/calls";
import { openStore } from "../../store/database";
import type { Home } from "../../system/home";
import { commit, createEngine, record } from "../engine";
import { callRecorded, decideCall } from "./calls";
import { acceptSuggestedGrant, suggestGrants } from "./suggested-grants";

/** An engine on a real database, with one run whose calls are judged and never run. */
async function start(facts = {}) {
  const repo = mkdtempSync(join(tmpdir(), "muster-suggested-"));
  const store = await openStore(join(repo, "muster.db"));
  onTestFinished(() => store.close().then(() => rmSync(repo, { recursive: true })));
  const engine = createEngine({} as Home, store, "");
  const run = { ...play({}).run, repo, ...facts };
  const event = { type: "run.launched", text: "" } as const;
  await record(engine, run, { event, facts: run, put: { seats: run.seats, tasks: run.tasks } }, undefined);
  const place = {
    worktree: repo,
    repo,
    temp: "/t",
    home: "/h",
    musterHome: "/m",
    workRoot: "/w",
    mode: "implement",
  } as const;
  const target = { runId: run.id };
  let count = 0;
  async function ask(command: string): Promise<string> {
    const judgement = judge({ kind: "shell", command }, place);
    const action = { kind: "shell", command: mask(command, secretValues(process.env)) };
    const open = { state: "waiting", decider: null, note: null, result: null, saved: null, decidedAt: null };
    const call = { id: `c${++count}`, seat: "builder", tool: "bash", action, judgement, at: now(), ...open } as Call;
    await commit(engine, target, (latest) => callRecorded(latest, call));
    return call.id;
  }
  const decide = (id: string, decision: string) =>
    decideCall(engine, target, id, DecisionInput.parse({ decision, pattern: true }));
  async function approveTwice(command: string) {
    for (const id of [await ask(command), await ask(command)]) await decide(id, "once");
  }
  return { engine, ask, decide, approveTwice, call: (id: string) => findCall(store, run.id, id) };
}

test("accepting grants for good, and lets go on the waiting calls that the grants now answer in whole", async () => {
  const { engine, ask, decide, approveTwice, call } = await start();
  await approveTwice("npm install zod");
  await decide(await ask("npm install yaml"), "remember");
  const [both, more] = [await ask("npm install zod yaml"), await ask("npm install zod ms")];
  const [{ id }] = await suggestGrants(engine);
  const grant = await acceptSuggestedGrant(engine, id);
  expect(grant).toMatchObject({ covers: [{ kind: "package", name: "zod" }], runId: null, expiresAt: null });
  expect(call(both)).toMatchObject({ state: "allowed", decider: "grant" });
  expect(call(more)?.state).toBe("waiting");
  expect(await suggestGrants(engine)).toEqual([]);
});

test("a suggestion cannot be accepted once a call that was waiting has been denied", async () => {
  const { engine, ask, decide, approveTwice } = await start();
  await approveTwice("git push origin main");
  const third = await ask("git push origin main");
  const [suggested] = await suggestGrants(engine);
  expect(suggested).toMatchObject({ kind: "exact", label: "git push origin main", approved: 2, runs: 1 });
  await decide(third, "deny");
  await expect(acceptSuggestedGrant(engine, suggested.id)).rejects.toThrow("does not suggest");
});

test("nothing is suggested from a private run", async () => {
  const { engine, approveTwice } = await start({ private: true });
  await approveTwice("npm install zod");
  expect(await suggestGrants(engine)).toEqual([]);
});

test("a pattern that holds a secret is not suggested", async () => {
  vi.stubEnv("SHOP_TOKEN", "hush-hush-hush");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { engine, approveTwice } = await start();
  await approveTwice("npm install hush-hush-hush");
  await approveTwice("npm install zod");
  expect((await suggestGrants(engine)).map(({ label }) => label)).toEqual(["adding the package `zod`"]);
});
