// The order that a plan gives outside its "Depends On" fields: in a sentence, and by Spec Kit's phases and `[P]` marks.
import type { WrittenTask } from "./plan-text";

const ID = String.raw`[a-z]+[-_]?\d+[a-z]?(?:\.\d+)*\b`;
const THROUGH = String.raw`\s*(?:[-–—]|\.{2,3}|\bto\b|\bthrough\b)\s*`;
const RANGE = new RegExp(String.raw`\b(${ID})${THROUGH}(${ID})`, "gi");
const LIST = String.raw`${ID}(?:(?:${THROUGH}|(?:\s*(?:[,&+/]|\band\b))+\s*)${ID})*`;
const AFTER = "(?:depends?(?: (?:up)?on)?|dependent on|dependenc(?:y|ies)|deps?|blocked by|requires?|needs|after)";
const WAITS = new RegExp(String.raw`(?<!(?:not|n't|no|never) )\b${AFTER}:?\s+(?:tasks? )?(${LIST})`, "gi");
/** As in "T008 blocks T009" and "Tests (T004-T007) before implementation (T008-T014)". */
const SENTENCE = new RegExp(
  String.raw`^[^\d]*?\b(${LIST})(?: \([^)\d]*\)|\))?:? (?:must (?:be )?\w+ |comes? )?(${AFTER}|blocks?|before):? (?:[a-z ]+\()?(${LIST})`,
  "i",
);

/** With each range, such as T001-T003, as the ids that stand from one end to the other. */
export function withRanges(text: string, ids: string[]): string {
  return text.replace(RANGE, (all, first: string, last: string) => {
    const [from, to] = [ids.indexOf(first.toUpperCase()), ids.indexOf(last.toUpperCase())];
    return from >= 0 && to > from && !ids.includes(all.toUpperCase()) ? ids.slice(from, to + 1).join(", ") : all;
  });
}

/** By task, what sentences say that it waits for. An id of another form than the plan's, such as `ES2022`, is none. */
export function statedOrder(tasks: WrittenTask[], ids: string[]): Map<string, string[]> {
  const formOf = (id: string): string => id.replace(/\d.*/, "");
  const idsIn = (list = ""): string[] =>
    (withRanges(list, ids).toUpperCase().match(new RegExp(ID, "gi")) ?? []).filter((id) =>
      ids.some((known) => formOf(known) === formOf(id)),
    );
  const order = new Map(tasks.map(({ id }): [string, string[]] => [id, []]));
  const plain = (text: string): string => text.replace(/[`*]/g, "").slice(0, 2000);
  for (const { id, title, prose, remarks } of tasks) {
    const own = [title, ...prose.filter((line) => !remarks.includes(line) && !SENTENCE.test(plain(line)))];
    for (const [, list] of plain(own.join("\n")).matchAll(WAITS))
      order.get(id)?.push(...idsIn(list).filter((other) => other !== id));
    for (const [, left, verb = "", right] of prose.map((line) => SENTENCE.exec(plain(line)) ?? [])) {
      const [later, earlier] = /^(blocks?|before)$/i.test(verb) ? [right, left] : [left, right];
      for (const waiting of idsIn(later))
        order.get(waiting)?.push(...idsIn(earlier).filter((other) => other !== waiting));
    }
  }
  return order;
}

const PARALLEL = /^(\[\w+\]\s*)*\[P\]/;

/**
 * In Spec Kit's lists a phase waits for the one before it, and a task for those above it, unless both are marked `[P]`.
 * A task that names what it waits for does not wait for the rest of its phase.
 */
export function withListOrder<Task extends { id: string; dependsOn: string[] }>(
  tasks: Task[],
  written: WrittenTask[],
): Task[] {
  const isMarked = written.some(({ title, phase }) => PARALLEL.test(title) || (phase > 0 && /^\[US\d+\]/.test(title)));
  if (!isMarked) return tasks;
  const waits = new Map(tasks.map(({ id, dependsOn }) => [id, [...dependsOn]]));
  const reached = (from: string): Set<string> => {
    const found = new Set([from]);
    for (const id of found) for (const next of waits.get(id) ?? []) found.add(next);
    return found;
  };
  for (const [index, task] of written.entries()) {
    const own = waits.get(task.id) ?? [];
    const isStated = own.length > 0 || task.fields.has("Depends On");
    const above = written.slice(0, index);
    const isBeside = ({ title, section }: WrittenTask) => PARALLEL.test(title) && section === task.section;
    const last = PARALLEL.test(task.title) ? above.findLastIndex((other) => !isBeside(other)) : index;
    const earlier = above.filter(({ phase }, at) => phase < task.phase || (!isStated && at <= last));
    let known = reached(task.id);
    for (const { id } of earlier.reverse()) {
      if (known.has(id) || reached(id).has(task.id)) continue;
      own.unshift(id);
      known = reached(task.id);
    }
  }
  return tasks.map((task) => ({ ...task, dependsOn: waits.get(task.id) ?? [] }));
}
