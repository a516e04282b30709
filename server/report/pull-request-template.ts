// Putting Muster's text into a repository's template. Marks around each part let a later push rewrite that part alone,
// and keep what people have written or ticked since.

import { fromMarkdown } from "mdast-util-from-markdown";
import { NO_SPANS } from "../core/markdown";
import type { BodyParts } from "./pull-request";

type Part = keyof BodyParts;

/** The headings of a template under which each part belongs. */
const HEADINGS: Record<Part, RegExp> = {
  issue: /\b(issues?|tickets?|fixes|closes)\b/i,
  proof: /\b(test\w*|verif\w*|validation|proof)\b/i,
  about: /\b(summary|description|overview|what|(?<!(type|kind)s? of |breaking )changes?)\b/i,
};
const ORDER: Part[] = ["issue", "about", "proof"];

/** A line such as `Fixes #(issue)`, which waits for a number. */
const ISSUE_BLANK = /^(?:fix|close|resolve)\w*:? *#(?!\d).*$/im;

const MAX_TEMPLATE = 10_000;

function region(part: Part, text: string): string {
  return `<!-- muster:${part} -->\n${text.replaceAll("<!-- ", "<!--\u200b ")}\n<!-- /muster:${part} -->`;
}

function patternOf(part: Part): RegExp {
  return new RegExp(`<!-- muster:${part} -->.*?<!-- /muster:${part} -->`, "s");
}

/** No box is ticked: a checklist is the owner's word. */
export function fillTemplate(template: string, parts: BodyParts): string {
  const text = template.replace(/^---\n.*?\n---\n/s, "").slice(0, MAX_TEMPLATE);
  const blank = parts.issue ? ISSUE_BLANK.exec(text) : null;
  const headings = fromMarkdown(text, { extensions: [NO_SPANS] }).children.flatMap(({ type, position }) =>
    type === "heading" ? { start: position?.start.offset ?? 0, end: position?.end.offset ?? 0 } : [],
  );
  const edits = ORDER.filter((part) => parts[part]).map((part) => {
    const index = headings.findIndex(({ start, end }) => partUnder(text.slice(start, end)) === part);
    const sectionEnd = index < 0 ? text.length : (headings[index + 1]?.start ?? text.length);
    const [from, to] =
      part === "issue" && blank ? [blank.index, blank.index + blank[0].length] : [sectionEnd, sectionEnd];
    return { from, to, put: region(part, parts[part]) };
  });
  const blocks: string[] = [];
  let done = 0;
  for (const { from, to, put } of edits.sort((a, b) => a.from - b.from)) {
    blocks.push(text.slice(done, from), put);
    done = to;
  }
  return [...blocks, text.slice(done)].flatMap((block) => block.trim() || []).join("\n\n");
}

function partUnder(heading: string): Part | undefined {
  return (Object.keys(HEADINGS) as Part[]).find((part) => HEADINGS[part].test(heading));
}

/** Null if the body has none of Muster's marks. A part that someone has deleted stays out, unless it is the proof. */
export function refillBody(body: string, parts: BodyParts): string | null {
  if (!ORDER.some((part) => patternOf(part).test(body))) return null;
  const refilled = ORDER.reduce((text, part) => text.replace(patternOf(part), () => region(part, parts[part])), body);
  return patternOf("proof").test(body) ? refilled : `${refilled.trimEnd()}\n\n${region("proof", parts.proof)}`;
}
