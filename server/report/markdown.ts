// Writing Markdown. What users and agents wrote is fenced or escaped, so it stays text.
import { withAttachmentsNamed } from "../core/model/attachment";
import type { Run } from "../core/model/run";
import { plain } from "../core/text";

/** A zero-width space keeps a code host from reading a mention, a link or an issue to close. */
export function inline(text: string): string {
  return plain(text)
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|&~!#$]/g, "\\$&")
    .replace(/[@#](?=\w)|:(?=\/\/)|www(?=\.)/gi, "$&\u200b");
}

export function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${withAttachmentsNamed(plain(text)).trim()}\n${fence}`;
}

export function page(run: Run, title: string, blocks: (string | false | null | undefined)[]): string {
  const mark = run.rehearsal && "**This run was a rehearsal: a script stood in for the model.**";
  return `${[`# ${title}`, mark, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

export const list = (entries: string[]): string => entries.map((entry) => `- ${entry}`).join("\n");

export function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
