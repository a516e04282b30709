// What a failed test said, cut from its runner's output.
import { linesOf } from "./test-counts";

/** The line with which a runner begins its account of one failure. */
const HEADING = /^\s*(not ok \d+|\d+\) |[✖●] |FAIL {2}|--- FAIL: |=== RUN |(FAIL|ERROR): |---- .+ stdout ----$)/;
/** pytest quotes source code, whose lines can look like any other runner's, and parts its frames with "_ _ _". */
const PYTEST = { heading: /^_+ (?!_ )(.+) _+$/, end: /^=+ .+ =+$/, message: /^E {2,}/ };
/** A line that belongs to no failure. */
const END =
  /^\s*(ok \d+|# |1\.\.\d+$|[✔✓ℹ⎯]|--- (PASS|SKIP): |={5,}|failures:$|(FAIL|PASS|ok)(\s|$)|Test Suites: |Ran \d+ tests? in |Finished in |\(pass\) )/;
/** Frames outside the project, and what a runner says of every failure. */
const NOISE =
  /node:(internal|async_hooks)|node_modules\/|site-packages\/|<anonymous>\)$|RUST_BACKTRACE|^\s*([-.^~_ ]*|test at .*|(duration_ms|failureType|type|name|code|stack): .*)$/;
const MESSAGE = /^\s*(error: |[\w.]*(Error|Exception)\b[^(]*:)|panicked at/;
/** A line of a diff, other than its legend. */
const DIFFERENCE = /^\s*[-+](?! (actual|expected) - (actual|expected)$)/;

const MAX = { lines: 12, width: 300, before: 2 };

type Section = { heading: string; body: string[]; quotesSource?: boolean };

/** Each test's message, by its name as `failedTests` gives it. A test whose message cannot be found is left out. */
export function failureMessages(output: string, tests: string[]): Map<string, string> {
  const sections = sectionsOf(linesOf(output)).filter(({ body }) => body.length > 0);
  return new Map(
    tests.flatMap((test): [string, string][] => {
      const parts = test.split(/^\S+\.py::/.test(test) ? /(?<!\[.*)::/ : / [>›] |::/).map((part) => part.trim());
      const name = parts.at(-1) ?? test;
      // A heading that says more than the name is that of a test with a longer one.
      const fit = ({ heading }: Section): number =>
        1000 * parts.filter((part) => heading.includes(part)).length - heading.length;
      // pytest leaves the file out of its headings.
      const namesFile = ({ body }: Section): number => Number(body.some((line) => line.startsWith(`${parts[0]}:`)));
      const [best] = sections
        .filter(({ heading }) => heading.includes(name))
        .sort((a, b) => fit(b) - fit(a) || namesFile(b) - namesFile(a));
      return best ? [[test, gist(best.body)]] : [];
    }),
  );
}

function sectionsOf(lines: string[]): Section[] {
  const sections: Section[] = [];
  let open: Section | null = null;
  let since: string[] = [];
  /** Tape names a test in a comment above its assertions. */
  let title = "";
  // Mocha marks each failure where it occurs, and explains them all after this line.
  const start = lines.findIndex((line) => /^ {2}\d+ failing$/.test(line));
  for (const line of lines.slice(start + 1).map((each) => each.slice(0, MAX.width))) {
    if (/^# (?!Subtest: )/.test(line)) title = line;
    const heading = PYTEST.heading.exec(line)?.[1];
    if (heading) {
      open = { heading, body: [], quotesSource: true };
      sections.push(open);
    } else if (open?.quotesSource) {
      if (PYTEST.end.test(line)) open = null;
      else if (PYTEST.message.test(line) || !NOISE.test(line)) open.body.push(line);
    } else if (line.startsWith("(fail) ")) {
      // Bun names a test after its message.
      sections.push({ heading: line, body: since });
      [open, since] = [null, []];
    } else if (HEADING.test(line)) {
      // Vitest lists the tests that share a message above it.
      const above = /^\s*FAIL {2}/.test(line) ? sections.at(-1)?.body : undefined;
      open = { heading: line.startsWith("not ok") ? `${title} ${line}` : line, body: above?.length === 0 ? above : [] };
      sections.push(open);
    } else if (start >= 0 && open && !open.heading.endsWith(":")) open.heading += ` ${line.trim()}`;
    else if (END.test(line)) [open, since] = [null, []];
    else if (!NOISE.test(line)) (open?.body ?? since).push(line);
  }
  return sections;
}

function messageAt(lines: string[]): number {
  const marked = lines.findIndex((line) => PYTEST.message.test(line));
  return marked >= 0 ? marked : lines.findIndex((line) => MESSAGE.test(line));
}

/** A long account is shown from just before its message. */
function gist(body: string[]): string {
  const from = Math.max(0, Math.min(messageAt(body) - MAX.before, body.length - MAX.lines));
  const kept = body.slice(from, from + MAX.lines);
  const indent = Math.min(...kept.map((line) => line.search(/\S/)));
  return kept.map((line) => line.slice(indent)).join("\n");
}

/** The line of a message that says most, by which like failures are grouped. */
export function causeIn(message: string): string {
  const lines = message.split("\n");
  const [line = "", ...after] = lines.slice(Math.max(0, messageAt(lines)));
  const differences = after.filter((each) => DIFFERENCE.test(each));
  const details = (differences.length > 0 ? differences : after).slice(0, 2).join(" ");
  return (/(: \|-?|:)$/.test(line) ? details || line : line).replace(/\s+/g, " ").trim();
}
