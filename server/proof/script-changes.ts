// Whether a changed script can still fail where it could before. No run shows that while all its commands pass.
import { posix } from "node:path";
import { without } from "./changed-file";
import { simpleCommands } from "./reach";

const EXCUSES =
  /\|\|(?! *(?:exit [1-9$]|\{|fail|die))|\bexit 0\b|\bset \+e\b|^\t@?-|\.IGNORE\b|&(?<![&>]&)[ \t]*$|(?<!\|)\|(?!\|)/gm;
const WRAPPERS = /^(npx|env|cross-env|exec|time|nyc|c8|\w+=.*)$/;
const IDLE = /^(echo|printf|cd|rm|mkdir|set|export|true|:)$/;

/** Each program that it runs, with the script that a package manager is asked for. */
function programsIn(script: string): string[] {
  return simpleCommands(script.replace(/^\t[@+-]*|^[\w.-]+ *:.*/gm, "")).flatMap((words) => {
    const [first = "", ...rest] = words.slice(
      Math.max(
        0,
        words.findIndex((word) => !WRAPPERS.test(word)),
      ),
    );
    const task = /^(npm|pnpm|yarn|make|go|cargo)$/.test(first)
      ? rest.find((word) => word !== "run" && !word.startsWith("-"))
      : "";
    return IDLE.test(first) ? [] : `${posix.basename(first)} ${task}`;
  });
}

export function asksLess(before: string, after: string): boolean {
  const count = (script: string, pattern: RegExp): number => script.match(pattern)?.length ?? 0;
  const programs = programsIn(after);
  const goesOn = count(after, /;/g) > count(before, /;/g) && !/\b(for|if|while)\b/.test(after);
  return (
    programsIn(before).some((program) => !programs.includes(program)) ||
    without(before.match(/\bset -\w*e/g) ?? [], after.match(/\bset -\w*e/g) ?? [], () => "").length > 0 ||
    count(after, EXCUSES) > count(before, EXCUSES) ||
    goesOn
  );
}
