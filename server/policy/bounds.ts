// Dividing a call's objections between the owner and the sandbox, and working out the access that it then runs with.
import type { CallAccess } from "../core/model/call";
import type { NetworkSetting } from "../core/model/rules";
import { accessFor, isInside, leaving, type Needs } from "./access";
import { sandboxAnswer } from "./confinement";
import type { Effect } from "./effect";
import { needOf } from "./needs";
import { defaultObjections, type Objection } from "./objection";
import type { Place } from "./place";

export type Bounded = {
  /** Those of the default rules that the sandbox does not answer. */
  objections: Objection[];
  access: CallAccess;
  /** The effects that would happen outside the sandbox. */
  unconfined: Effect[];
};

/** No rule asks about such a program, but one that the owner has allowed by name keeps the network. */
const UNFAMILIAR: Omit<Objection, "effect"> = {
  rule: "unfamiliar",
  decision: "ask",
  risk: "execute",
  reason: "",
  fix: [],
};

/** `isAllowed` says whether a rule or grant of the owner's answers an objection. Such a program gets what it would by asking. */
export function withinBounds(
  { effects, taken }: { effects: Effect[]; taken: string[] },
  place: Place,
  network: NetworkSetting,
  isAllowed: (objection: Objection) => boolean,
): Bounded {
  const asksForNetwork = effects.some((effect) => effect.kind === "start" && effect.deed === "connect");
  const weighed = defaultObjections(effects, place.mode).map((objection) => {
    const answer = sandboxAnswer(objection, place, network, asksForNetwork);
    const isOwners = answer === "offline" && !asksForNetwork && isAllowed(objection);
    const isStillConfined = asksForNetwork && sandboxAnswer(objection, place, network, false) === "offline";
    return { objection, answer: isOwners ? null : answer, isStillConfined };
  });
  const needy = [
    ...weighed.flatMap(({ objection: { effect }, answer, isStillConfined }) => {
      const isOnline = effect?.kind === "start" && answer === "passes" && effect.span;
      return effect && (answer === null ? !isStillConfined : isOnline) ? effect : [];
    }),
    ...effects.filter((effect) => effect.kind === "start" && /^(own-fetch|own-forge|declared)$/.test(effect.deed)),
  ];
  // A sed script that the gate cannot follow may write more than the files that it names.
  const opaque = new Set(
    effects.flatMap((each) => (each.kind === "start" && each.deed === "unresolved" ? (each.started ?? []) : [])),
  );
  const needs: Needs = needy.flatMap((effect) => {
    const isOpaque = effect.started !== undefined && opaque.has(effect.started);
    const need = needOf(isOpaque ? { ...effect, started: undefined } : effect, place, network);
    return need ? { effect, need } : [];
  });
  const outside = leaving(needs);
  const isOut = (effect: Effect | null): boolean => isInside(effect?.started, outside);
  const unknown = [
    ...weighed.flatMap(({ objection, answer, isStillConfined }) =>
      answer === "offline" || isStillConfined ? [objection.effect] : [],
    ),
    ...effects.filter(
      (effect) => effect.kind === "start" && effect.deed === "unfamiliar" && !isAllowed({ ...UNFAMILIAR, effect }),
    ),
  ];
  const offline = unknown.some((effect) => !isOut(effect));
  const unconfined = effects.filter(isOut);
  return {
    objections: [
      ...weighed.flatMap(({ objection, answer }) => (answer === null || isOut(objection.effect) ? objection : [])),
      ...defaultObjections(
        unconfined.flatMap((effect) => asTheOwner(effect, place)),
        place.mode,
      ),
    ],
    access: accessFor(needs, effects, { taken, offline, sandboxed: place.sandbox !== undefined }),
    unconfined,
  };
}

/** Outside the sandbox, the processes and the stash that a program reaches are the owner's. */
function asTheOwner(effect: Effect, { worktree }: Place): Effect[] {
  if (effect.kind !== "start") return [];
  if (effect.deed === "own-signal") return [{ ...effect, deed: "signal" }];
  return effect.deed === "own-git" ? [{ ...effect, kind: "git-state", zone: "worktree", path: worktree }] : [];
}
