// What a call would do, given the sandbox that its seat has: one with processes, a /tmp and a stash of the seat's own.
import type { Action } from "../core/model/call";
import { accessFor } from "./access";
import type { Access, Effect } from "./effect";
import { defaultObjections } from "./objection";
import { absoluteOf, effectOnPath, type Place, realPlace } from "./place";
import { shellEffects } from "./shell/walk";
import { takenNames } from "./tmp";

/** `taken` are the names in the real /tmp that the call takes for the seat. */
export function seatEffects(action: Action, place: Place): { effects: Effect[]; taken: string[] } {
  const first = effectsOf(action, place);
  if (!place.sandbox) return { effects: first, taken: [] };
  const taken = takenNames(first, realPlace(place));
  const effects =
    place.sandbox === "bubblewrap" && taken.length > 0 ? effectsOf(action, { ...place, tmpNames: taken }) : first;
  const asking = defaultObjections(effects, place.mode).flatMap(({ effect }) => effect ?? []);
  const { unconfined, git } = accessFor(asking, effects);
  const stranded = effects.flatMap((effect): Effect[] => {
    if (effect.kind !== "start") return [];
    // Through sudo, the agent means the machine's processes.
    const isOwnSignal = effect.deed === "own-signal" && !asking.some((other) => leadsTo(other, effect));
    const isLost = (isOwnSignal && unconfined) || (effect.deed === "own-git" && (unconfined || git === "shared"));
    return isLost ? [{ ...effect, deed: "stranded" }] : [];
  });
  if (!unconfined || action.kind !== "shell") return { effects: [...effects, ...stranded], taken };
  return { effects: [...effectsOf(action, { ...place, sandbox: undefined }), ...stranded], taken: [] };
}

function leadsTo(outer: Effect, inner: Effect): boolean {
  return inner.commands.slice(0, -1).some((argv) => argv === outer.commands.at(-1));
}

export function effectsOf(action: Action, place: Place): Effect[] {
  const touches = (kind: Access, paths: string[]): Effect[] =>
    paths.map((path) => effectOnPath(kind, absoluteOf(path, place), realPlace(place), null));
  switch (action.kind) {
    case "shell":
      return shellEffects(action.command, place);
    case "read":
      return touches(action.recursive ? "search" : "read", [action.path]);
    case "write":
      return [...touches("write", [action.path, ...(action.also ?? [])]), ...touches("delete", action.deletes ?? [])];
    case "team":
      return [];
    case "other":
      return [{ kind: "start", deed: "unknown", subject: `the tool ${action.tool}`, span: null, commands: [] }];
  }
}
