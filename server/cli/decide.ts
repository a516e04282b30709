// `muster approve`, `deny` and `answer`: settle one need.
import { randomUUID } from "node:crypto";
import type { HomeView } from "../core/api/views";
import { Problem } from "../core/errors";
import type { Need } from "../core/model/need";
import { plain } from "../core/text";
import { needTitle } from "../core/workflow/need-text";
import { handleOf, isNamed, needLine, theOnly } from "./choose";
import { choicesFor, commandsFor, type DecisionFlags, type Verb } from "./need-choices";
import { withServer } from "./own-server";

export type DecideFlags = Omit<DecisionFlags, "words"> & { json?: boolean };

/** What `status` prints as an id. One that is settled already must not become the answer to something else. */
const HANDLE = /^[0-9a-f]{6}$/;

export async function decide(verb: "approve" | "deny", id: string | undefined, flags: DecideFlags): Promise<void> {
  if ((flags.pattern || flags.thisRun) && !flags.remember)
    throw new Problem("--pattern and --this-run say what to remember.", "Add --remember.");
  await settle(verb, flags, () => ({ id }));
}

export function answer(words: string[], flags: DecideFlags): Promise<void> {
  const [first = "", ...rest] = words;
  return settle("answer", flags, ({ needs, runs }) => {
    // A run's id starts with its goal's words, with which an answer may well start too.
    const isKnown = needs.some(
      (need) => need.id === first || handleOf(need) === first || (need.kind === "approval" && need.call.id === first),
    );
    const isId = isKnown || runs.some(({ id }) => id === first);
    if (!isId && HANDLE.test(first))
      throw new Problem(
        `There is no open need that matches "${first}".`,
        `If that is your answer, put an id first: muster answer ID ${first}`,
      );
    if (isId && rest.length === 0)
      throw new Problem("The answer is missing.", "Give an id, then the answer: muster answer ID TEXT");
    return isId ? { id: first, words: rest } : { id: undefined, words };
  });
}

function settle(
  verb: Verb,
  flags: DecideFlags,
  read: (home: HomeView) => { id: string | undefined; words?: string[] },
): Promise<void> {
  return withServer(async (server) => {
    const home = await server.call<HomeView>("/api/home");
    const { id, words } = read(home);
    const need = chooseNeed(home.needs, verb, id);
    const choice = choicesFor(need)[verb];
    const unused = (["remember", "pattern", "note"] as const).find(
      (flag) => flags[flag] && !choice?.args?.includes(`--${flag}`),
    );
    if (!choice || unused)
      throw new Problem(
        `${choice ? `--${unused}` : `\`muster ${verb}\``} does not apply to this: ${needTitle(need)}`,
        ["Use one of these:", ...commandsFor(need).map(({ command }) => command)].join("\n  "),
      );
    const [path, body] = choice.request({ ...flags, words });
    await server.call(`/api/runs/${need.runId}/${path}`, body, randomUUID());
    const done = { id: handleOf(need), run: need.runId, kind: need.kind, title: needTitle(need), did: choice.does };
    console.log(flags.json ? JSON.stringify(done) : plain(`${needLine(need)}\nDone: ${choice.does}.`));
  });
}

function chooseNeed(needs: Need[], verb: Verb, id: string | undefined): Need {
  const fits = (need: Need): boolean => verb in choicesFor(need);
  if (id === undefined) return theOnly(needs.filter(fits), `need to ${verb}`, needLine);
  const named = needs.filter((need) => isNamed(need, id));
  return theOnly(named.some(fits) ? named.filter(fits) : named, `open need that matches "${id}"`, needLine);
}
