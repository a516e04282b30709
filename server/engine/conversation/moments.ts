// What Muster keeps of a transcript's moment: masked like the audit, and cut to a bounded size.
import { structuredPatch } from "diff";
import { z } from "zod";
import { ConversationEntry } from "../../core/api/conversation";
import { describeAction, USE_ID_LENGTH } from "../../core/model/call";
import type { Delivery } from "../../core/model/run";
import { plain } from "../../core/text";
import { mask, maskAll } from "../../policy/secrets";
import type { Runtime } from "../../runtimes/runtime";
import type { Edit, Moment } from "../../runtimes/transcript";

/** Characters that are kept of words, and of a call's input, diff or result. */
export const KEPT = { words: 20_000, part: 8000 };
/** So much of a delivery's start identifies it. Claude Code gets little more than this of a long one. */
const DELIVERY_START = 2000;
/** Two texts that differ in more lines are shown as replaced whole, since comparing them would hold up the server. */
const MAX_EDITED_LINES = 400;

/** The stored format: a new field needs a default. */
export const KeptMoment = z.object({
  kind: z.enum(["told", "typed", "said", "thought", "compacted", "error", "interrupted", "call", "script", "result"]),
  at: z.iso.datetime(),
  /** Of a call, this is the prose in a team tool's input. */
  text: z.string(),
  id: z.string().optional(),
  title: z.string().optional(),
  /** The ids of the deliveries that it brought. */
  deliveries: z.array(z.string()).optional(),
  action: ConversationEntry.shape.action,
  input: z.string().optional(),
  diff: z.string().optional(),
  delegate: z.string().optional(),
  ok: z.boolean().nullish(),
});
export type KeptMoment = z.infer<typeof KeptMoment>;

type Setting = { runtime: Pick<Runtime, "action">; secrets: string[]; deliveries: Delivery[] };

export function keptMoment(moment: Moment, at: string, { runtime, secrets, deliveries }: Setting): KeptMoment {
  const { kind } = moment;
  const shown = (text: string, size = KEPT.part): string => shownText(text, secrets, size);
  switch (moment.kind) {
    case "told": {
      const brought = deliveriesIn(moment.text, at, deliveries);
      const text = brought.length > 0 ? "" : shown(moment.text, KEPT.words);
      return { kind, at, title: shown(moment.title, 200), text, deliveries: brought };
    }
    case "script":
      return { kind, at, id: moment.id.slice(0, USE_ID_LENGTH), text: shown(moment.text) };
    case "result":
      return { kind, at, id: moment.id.slice(0, USE_ID_LENGTH), text: shown(moment.text), ok: moment.ok };
    case "call": {
      const { tool, edits, delegate } = moment;
      const action = runtime.action(tool, moment.input);
      const input = edits || action.kind === "shell" ? {} : maskAll(withShortTexts(moment.input), secrets);
      const title = action.kind === "other" ? tool : describeAction(action);
      return {
        ...{ kind, at, id: moment.id.slice(0, USE_ID_LENGTH), action: action.kind },
        // A command keeps its control characters, which the screen spells out.
        title: cut(mask(cut(title, 2 * KEPT.part), secrets), KEPT.part),
        text: action.kind === "team" ? shown(proseIn(input)) : "",
        input: Object.keys(input).length > 0 ? cut(JSON.stringify(input, null, 2), KEPT.part) : undefined,
        diff: edits && cut(edits.map((edit) => diffOf(edit, secrets)).join("\n"), KEPT.part),
        delegate: delegate && shown(delegate, 200),
      };
    }
    default:
      return { kind, at, text: shown(moment.text, KEPT.words) };
  }
}

/** It is masked with room to spare, so that the cut leaves no half of a secret that the mask would miss. */
export function shownText(text: string, secrets: string[], size: number): string {
  const left = Math.max(0, text.length - 2 * size);
  return cut(mask(plain(cut(text, 2 * size)), secrets), size, left).trimEnd();
}

/** Keeps the start and the end. `earlier` characters were left out of its middle before. */
function cut(text: string, size: number, earlier = 0): string {
  if (text.length <= size) return text;
  const left = (text.length - size + earlier).toLocaleString("en");
  return `${text.slice(0, size / 2)}\n… about ${left} characters are left out …\n${text.slice(-size / 2)}`;
}

function withShortTexts(input: Record<string, unknown>): Record<string, unknown> {
  return JSON.parse(
    JSON.stringify(input, (_key, value: unknown) => (typeof value === "string" ? cut(value, 2 * KEPT.part) : value)),
  );
}

function proseIn({ to, result, summary, context, ask, blocker, reason, text }: Record<string, unknown>): string {
  const words = [summary, context, ask, blocker, reason, text].filter((each) => typeof each === "string").join("\n");
  const lead = typeof to === "string" ? `To ${to}` : result;
  return words && typeof lead === "string" ? `${lead}: ${words}` : words;
}

/** Of deliveries that read alike, such as reminders, it is the latest that had been made by then. */
function deliveriesIn(text: string, at: string, deliveries: Delivery[]): string[] {
  const made = deliveries.filter((delivery) => delivery.at <= at);
  const latest = new Map(made.map((delivery) => [delivery.text.slice(0, DELIVERY_START).trim(), delivery.id]));
  return [...latest].flatMap(([start, id]) => (start && text.includes(start) ? id : []));
}

function diffOf(edit: Edit, secrets: string[]): string {
  const masked = (text: string): string => mask(cut(text, 8 * KEPT.part), secrets).replace(/\n$/, "");
  if ("patch" in edit) return masked(edit.patch);
  const [before, after] = [masked(edit.before), masked(edit.after)];
  const options = { context: 3, maxEditLength: MAX_EDITED_LINES };
  const patch = before && after && structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", options);
  if (patch) return patch.hunks.map(({ lines }) => lines.join("\n")).join("\n@@\n");
  const signed = (sign: string, text: string): string[] => (text ? text.split("\n").map((line) => sign + line) : []);
  return [...signed("-", before), ...signed("+", after)].join("\n");
}
