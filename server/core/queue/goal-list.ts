// Reading a pasted list of goals.

const BULLET = /^(?:[-*+•]|\d+[.)])\s+(?:\[([ xX])\]\s+)?/;

/** A goal to a line, with or without a bullet. An indented line continues one, `#12` is an issue, and ticked items and headings are left out. */
export function readGoalList(text: string): { goals: string[]; issues: number[] } {
  const lines = text
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .filter((line) => line.trim());
  const margin = lines.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const items: string[][] = [];
  for (const line of lines.map((each) => each.slice(margin).trimEnd())) {
    const last = items.at(-1);
    if (last && /^\s/.test(line)) last.push(line.trim());
    else items.push([line.trim()]);
  }
  const wanted = items
    .map((item) => item.join("\n"))
    .filter((item) => !/^#+ /.test(item) && !BULLET.exec(item)?.[1]?.trim())
    .map((item) => item.replace(BULLET, ""));
  const isIssue = (item: string): boolean => /^#[1-9]\d{0,8}$/.test(item);
  return {
    goals: wanted.filter((item) => !isIssue(item)),
    issues: wanted.filter(isIssue).map((item) => Number(item.slice(1))),
  };
}
