// Reads how many tests passed, failed and were skipped from a check's output, whichever runner wrote it.
import type { TestCounts } from "../core/model/evidence";
import { plain } from "../core/text";
import { countTap } from "./tap";

/** What pnpm, Bun, Turborepo and concurrently put before each line of a package's output. */
const PACKAGE_PREFIX = /^(?:[\w@/.-]+[ :]test[\w:-]*:|\[[\w@/:.-]+\]:?)(?: |$)/;

/** No summary is this long, and the cut keeps every pattern fast on any output. */
const MAX_LINE = 2000;

const OUTCOMES: [keyof TestCounts, RegExp][] = [
  [
    "skipped",
    /^(skip|skipped|pending|todo|ignored|xfailed|incomplete|todos|expected fail|known failures?|did not run)$/,
  ],
  ["passed", /^(pass|passed|passing|flaky|xpassed|risky|deprecated)$/],
  ["failed", /^(fail|failed|failing|errors?|interrupted)$/],
];

/** Summary lines made of "3 passed" phrases. `needs` tells the runner's lines from chance ones like them. */
const SUMMARIES: { runner: string; line: RegExp; needs?: RegExp }[] = [
  { runner: "jest", line: /^Tests: +((?:\d+ \w+, )*\d+ total)$/ },
  { runner: "vitest", line: /^ *Tests {2,}(\d.*) \(\d+\)$/ },
  { runner: "mocha", line: /^ *(\d+ (?:passing|failing|pending))(?: \(\w+\))?$/, needs: /^ *\d+ passing\b/ },
  { runner: "ava", line: /^ *(\d+ (?:tests? (?:passed|failed|skipped|todo)|known failures?))$/ },
  { runner: "bun", line: /^ *(\d+ (?:pass|fail|skip|todo))$/, needs: /^Ran \d+ tests? across / },
  {
    runner: "playwright",
    line: /^ {2}(\d+ (?:passed|failed|flaky|skipped|interrupted|did not run))(?: \([\d.]+\w+\))?$/,
    needs: /^Running \d+ tests? using |^ {2}\d+ passed \(/,
  },
  { runner: "cargo", line: /^test result: \w+\. (\d+ passed; \d+ failed; \d+ ignored)/ },
  { runner: "nextest", line: /^ *Summary \[.*\] [\d/]+ tests? run: (.*)$/ },
];

export function linesOf(output: string): string[] {
  return plain(output.replace(/\r+\n?/g, "\n"))
    .split("\n")
    .map((line) => line.slice(0, MAX_LINE).trimEnd().replace(PACKAGE_PREFIX, ""));
}

/** Null when the output counts no tests. */
export function countTests(output: string): TestCounts | null {
  const lines = linesOf(output);
  const found = [countTap, summaries, pytest, unittest, go, rspec, pest, totals, testingPlatform].flatMap((reader) =>
    reader(lines),
  );
  return found.length > 0 ? sum(found) : null;
}

function sum(counts: TestCounts[]): TestCounts {
  const of = (key: keyof TestCounts): number => counts.reduce((total, count) => total + count[key], 0);
  return { passed: of("passed"), failed: of("failed"), skipped: of("skipped") };
}

function matches(lines: string[], pattern: RegExp): RegExpExecArray[] {
  return lines.map((line) => pattern.exec(line)).filter((match) => match !== null);
}

function phrases(text: string): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const [, count, word = ""] of text.matchAll(/(\d+) (?:tests? )?([a-z]+(?: [a-z]+)*)/g)) {
    const outcome = OUTCOMES.find(([, pattern]) => pattern.test(word))?.[0];
    if (outcome) counts[outcome] += Number(count);
  }
  return counts;
}

function summaries(lines: string[]): TestCounts[] {
  return SUMMARIES.filter(({ needs }) => !needs || lines.some((line) => needs.test(line))).flatMap(({ line }) =>
    matches(lines, line).map(([, text = ""]) => phrases(text)),
  );
}

function pytest(lines: string[]): TestCounts[] {
  const summary =
    /^(?:=+ )?(no tests ran|\d+ [a-z ]+?(?:, \d+ [a-z ]+?)*) in [\d.]+(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
  const found = matches(lines, summary)
    .filter(([, text = ""]) =>
      /\b(passed|failed|skipped|deselected|xfailed|xpassed|errors?|no tests ran)(,|$)/.test(text),
    )
    .map(([, text = ""]) => phrases(text));
  if (found.length === 0) return [];

  // Each failing subtest is counted as a test. Left so, fixing them would look like running fewer tests.
  const subtests = matches(lines, /^SUBFAILED.* (\S+::\S+)/).map(([, id]) => id);
  const failed = new Set(matches(lines, /^FAILED (\S+::\S+)/).map(([, id]) => id));
  const parents = new Set(subtests.filter((id) => !failed.has(id))).size;
  const all = sum(found);
  return [
    { ...all, passed: Math.max(0, all.passed - parents), failed: Math.max(0, all.failed + parents - subtests.length) },
  ];
}

function unittest(lines: string[]): TestCounts[] {
  return lines.flatMap((line, index) => {
    const ran = /^Ran (\d+) tests? in [\d.]+s$/.exec(line);
    if (!ran) return [];
    const result = lines.slice(index + 1, index + 6).find((next) => /^(OK|FAILED|NO TESTS RAN)\b/.test(next)) ?? "";
    const of = (key: string): number => Number(new RegExp(`(?:\\(|, )${key}=(\\d+)`).exec(result)?.[1] ?? 0);
    const skipped = of("skipped") + of("expected failures");
    // One test can fail many times, once for each subtest.
    const decided = Math.max(0, Number(ran[1]) - skipped);
    const failed = Math.min(decided, of("failures") + of("errors") + of("unexpected successes"));
    return [{ passed: decided - failed, failed, skipped }];
  });
}

/** Without -v, Go names only the tests that fail. A test with subtests is counted as those. */
function go(lines: string[]): TestCounts[] {
  if (!lines.some((line) => line.startsWith("=== RUN "))) return [];
  const results = matches(lines, /^\s*--- (PASS|FAIL|SKIP): (\S+) \(/);
  return results
    .filter(([, , name], index) => !results[index + 1]?.[2]?.startsWith(`${name}/`))
    .map(([, result = ""]) => phrases(`1 ${result.toLowerCase()}`));
}

function rspec(lines: string[]): TestCounts[] {
  return matches(lines, /^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?/).map(
    ([, all, failed, pending = 0]) => ({
      passed: Number(all) - Number(failed) - Number(pending),
      failed: Number(failed),
      skipped: Number(pending),
    }),
  );
}

/** Pest, and `artisan test`. A test with a warning or a notice has passed. */
function pest(lines: string[]): TestCounts[] {
  return matches(lines, /^ {2}Tests: +(\d+ [a-z]+(?:, \d+ [a-z]+)*)(?: \(\d+ assertions?\))?$/).map(([, text = ""]) =>
    phrases(text.replace(/warnings?|notices?/g, "passed")),
  );
}

/** Summaries that give a total, and those of it that did not pass. */
const TOTALS: { runner: string; line: RegExp }[] = [
  { runner: "phpunit", line: /^OK \((\d+ tests?), \d+ assertions?\)$/ },
  { runner: "phpunit", line: /^(Tests: \d+, Assertions: \d+.*)\.$/ },
  { runner: "minitest", line: /^(\d+ (?:runs|tests), \d+ assertions, \d+ failures, \d+ errors, .*)$/ },
  // The line of each class goes on with its time.
  {
    runner: "maven",
    line: /^(?:\[\w+\] )?(Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+)(?:, Flakes: \d+)?$/,
  },
  {
    runner: "dotnet",
    line: /^ *(?:Passed|Failed|Skipped)! +- (Failed: +\d+, Passed: +\d+, Skipped: +\d+, Total: +\d+)/,
  },
  { runner: "dotnet", line: /^Test summary: (total: \d+, failed: \d+, succeeded: \d+, skipped: \d+)/ },
];

function totals(lines: string[]): TestCounts[] {
  return TOTALS.flatMap(({ line }) => matches(lines, line).map(([, text = ""]) => ofTotal(text.split(", "))));
}

/** Each figure is a number and its word, in either order. */
function ofTotal(figures: string[]): TestCounts {
  const of = (word: RegExp): number =>
    figures
      .filter((figure) => word.test(figure.replace(/[\d:]/g, "").trim()))
      .reduce((total, figure) => total + Number(/\d+/.exec(figure)?.[0]), 0);
  const failed = of(/^(failures|errors|failed)$/i);
  const skipped = of(/^(skipped|skips|incomplete|pendings|omissions)$/i);
  return { passed: Math.max(0, of(/^(tests?|runs|tests run|total)$/i) - failed - skipped), failed, skipped };
}

/** `dotnet test` on Microsoft.Testing.Platform gives each figure a line. */
function testingPlatform(lines: string[]): TestCounts[] {
  return lines.flatMap((line, index) => {
    if (!line.startsWith("Test run summary: ")) return [];
    const rest = lines.slice(index + 1);
    const start = rest.findIndex((next) => /^ +total: \d+$/.test(next));
    return start < 0 ? [] : [ofTotal(rest.slice(start, start + 4))];
  });
}
