// What a call would do, given the sandbox that its seat has: one with processes, a /tmp and a stash of the seat's own.
import type { Action } from "../core/model/call";
import type { Access, Effect } from "./effect";
import { absoluteOf, effectOnPath, type Place, realPlace } from "./place";
import { hostsIn } from "./programs/outside";
import { shellEffects } from "./shell/walk";
import { takenNames } from "./tmp";

/** `taken` are the names in the real /tmp that the call takes for the seat. */
export function seatEffects(action: Action, place: Place): { effects: Effect[]; taken: string[] } {
  const first = effectsOf(action, place);
  if (!place.sandbox) return { effects: first, taken: [] };
  const taken = takenNames(first, realPlace(place));
  const isMoved = place.sandbox === "bubblewrap" && taken.length > 0;
  return { effects: isMoved ? effectsOf(action, { ...place, tmpNames: taken }) : first, taken };
}

export function effectsOf(action: Action, place: Place): Effect[] {
  const touches = (kind: Access, paths: string[]): Effect[] =>
    paths.map((path) => effectOnPath(kind, absoluteOf(path, place), realPlace(place), null));
  const start = { kind: "start", span: null, commands: [] } satisfies Partial<Effect>;
  switch (action.kind) {
    case "shell":
      return shellEffects(action.command, place);
    case "read":
      return touches(action.recursive ? "search" : "read", [action.path]);
    case "write":
      return [...touches("write", [action.path, ...(action.also ?? [])]), ...touches("delete", action.deletes ?? [])];
    case "team":
      return [];
    case "connect": {
      const subject = `${action.host}, which the project does not list. Approving it once holds for this agent until it ends`;
      return [{ ...start, deed: "connect", subject, hosts: [action.host] }];
    }
    case "other":
      // The agent's program runs such a tool itself, where no sandbox holds it.
      return [{ ...start, deed: "unknown", subject: `the tool ${action.tool}`, isClient: true, ...pageOf(action) }];
  }
}

function pageOf({ tool, input }: Extract<Action, { kind: "other" }>): { hosts?: string[] } {
  const url = /^web_?fetch$/i.test(tool) && typeof input === "object" && input && "url" in input && input.url;
  return typeof url === "string" ? hostsIn([url]) : {};
}
