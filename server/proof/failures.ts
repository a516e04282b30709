// Names the tests that failed, from a JUnit file or from a runner's output.
import { XMLParser } from "fast-xml-parser";
import type { TestCounts } from "../core/model/evidence";
import { linesOf } from "./test-counts";

/** Past this many, the rest go unnamed, and so cannot be excused. */
const MAX_NAMED = 500;

/** In each, group 1 is the name. A runner's failure is read from only one of its mentions. */
const RUNNERS: { runner: string; line: RegExp; needs?: RegExp }[] = [
  { runner: "pytest", line: /^(?:FAILED|ERROR) (\S+\.py(?:::[^\s[]+\[.*?\]|::.*?)?)(?: - .*)?$/ },
  { runner: "unittest", line: /^(?:FAIL|ERROR): (\S+ \(.*)$/ },
  { runner: "vitest", line: /^ +FAIL {2}(.+?)(?: \[ .* \])?$/, needs: /^ *Tests {2,}/ },
  { runner: "cargo", line: /^test (.+) \.\.\. FAILED$/ },
  { runner: "go", line: /^\s*--- FAIL: (\S+) \(/ },
  { runner: "vitest", line: /^ +(Errors {2}\d+ errors?)$/, needs: /^ *Tests {2,}/ },
  { runner: "bun", line: /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/ },
  { runner: "rspec", line: /^rspec \S+ # (.+)$/ },
  {
    runner: "minitest",
    line: /^([A-Z][\w:]*(?: .*)?#test_.*?)(?: \[\S+:\d+\])?:$/,
    needs: /^\d+ runs, \d+ assertions/,
  },
  { runner: "test-unit", line: /^(?:Failure|Error): (test.*?\([\w:]+\))/, needs: /^\d+ tests, \d+ assertions/ },
  { runner: "maven", line: /^(?:\[ERROR\] )?(?!Tests run)(\S.*?)(?: --)? +Time elapsed: .* <<< (?:FAILURE|ERROR)!$/ },
  { runner: "dotnet", line: /^ {2}Failed (.+) \[(?:< )?\d[\w ]*\]$/, needs: /^ *Failed! +- / },
  { runner: "dotnet", line: /^failed (.+) \(\d[\w ]*\)$/, needs: /^Test run summary: / },
  { runner: "playwright", line: /^ {2}\d+\) (.+ › .+?)(?: ─+)?$/, needs: /^Running \d+ tests? using / },
];

/** A name stands once for each time that it failed. */
export function failedTests(output: string): string[] {
  const lines = linesOf(output);
  const listed = RUNNERS.filter(({ needs }) => !needs || lines.some((line) => needs.test(line))).flatMap(({ line }) =>
    lines.flatMap((text) => line.exec(text)?.[1]?.replace(/:\d+:\d+ › /, " › ") ?? []),
  );
  return [...listed, ...[tap, goPackages, nodeSpec, jest, mocha, phpunit].flatMap((reader) => reader(lines))].slice(
    0,
    MAX_NAMED,
  );
}

/** As TAP, node:test, Go, Cargo, and pytest and unittest with -v name them. */
const SKIPS = [
  /^ *(?:not )?ok \d+(?: -)? (.+?) # (?:SKIP|TODO)\b/i,
  /^ *[﹣✔⚠] (.+?) (?:\([\d.]+ms\) )?# /,
  /^\s*--- SKIP: (\S+)/,
  /^test (.+) \.\.\. ignored/,
  /^(\S+::\S+) (?:SKIPPED|XFAIL)/,
  /^(test\w* \(.*\)) \.\.\. (?:skipped|expected failure)/,
];

/** Empty if the output names none. */
export function skippedTests(output: string): { skips?: string[] } {
  const skips = linesOf(output).flatMap((line) => SKIPS.flatMap((skip) => skip.exec(line)?.[1] ?? []));
  return skips.length > 0 && skips.length <= MAX_NAMED ? { skips } : {};
}

const STOPS = [
  // pytest runs no test once a file cannot be imported, and with -x none after the first failure.
  /^!+ (Interrupted: |stopping after \d+ failures|xdist\..*Interrupted)/,
  // Maven skips the modules that need one that failed.
  /^\[INFO\] .* \.* ?SKIPPED$/,
  // Maven, Gradle and .NET run no test of a project that does not compile.
  /^\[ERROR\] COMPILATION ERROR|^> Task \S*:compile\w* FAILED$|: error (CS|FS|BC|NU|MSB)\d+: /,
];

export function hasStoppedEarly(output: string): boolean {
  return linesOf(output).some((line) => STOPS.some((stop) => stop.test(line)));
}

/** It lists risky and skipped tests in the same form, under headings of their own. */
function phpunit(lines: string[]): string[] {
  let isFailures = false;
  return lines.flatMap((line) => {
    const heading = /^There (?:was|were) \d+ (.*):$/.exec(line)?.[1];
    if (heading) isFailures = /^(error|failure)s?$/.test(heading);
    return (isFailures && /^\d+\) ([\w\\]+::\w+(?: with data set (?:#\d+|".*?"))?)/.exec(line)?.[1]) || [];
  });
}

function tap(lines: string[]): string[] {
  const names: string[] = [];
  /** The open subtests, or tape's one current test. */
  let titles: { indent: number; title: string }[] = [];
  /** The indent of the last failure, until the test around it has closed. */
  let failedAt = -1;
  const hasSubtests = lines.some((line) => line.startsWith("# Subtest: "));
  for (const line of lines) {
    const indent = line.search(/\S|$/);
    const title = (hasSubtests ? /^ *# Subtest: (.+)$/ : /^# (.+)$/).exec(line)?.[1];
    if (title) titles = [...titles.filter((open) => open.indent < indent), { indent, title }];
    const point = /^ *(not )?ok \d+(?: -)?(?: (.*?))?(?: # time=.*)?$/.exec(line);
    if (!point) continue;
    const [, not, name = ""] = point;
    const onlyCloses = failedAt > indent;
    const hasFailed = not !== undefined && !/(?<!\\)# *(skip|todo)\b/i.test(name);
    if (hasFailed || onlyCloses) failedAt = hasFailed ? indent : -1;
    const above = titles.filter((open) => (hasSubtests ? open.indent < indent : true)).map((open) => open.title);
    if (hasFailed && !onlyCloses) names.push([...above, name].join(" > "));
  }
  return names;
}

/** A package that fails with no test to its name did not build, or crashed. */
function goPackages(lines: string[]): string[] {
  let hasNamed = false;
  return lines.flatMap((line) => {
    const [, outcome, name = ""] = /^(ok|FAIL) *\t(\S+)/.exec(line) ?? [];
    const isUnnamed = outcome === "FAIL" && !hasNamed;
    hasNamed = !outcome && (hasNamed || line.startsWith("--- FAIL"));
    return isUnnamed ? [name] : [];
  });
}

function nodeSpec(lines: string[]): string[] {
  const start = lines.indexOf("✖ failing tests:");
  return start < 0 ? [] : lines.slice(start + 1).flatMap((line) => /^✖ (.+?)(?: \([\d.]+ms\))?$/.exec(line)?.[1] ?? []);
}

function jest(lines: string[]): string[] {
  if (!lines.some((line) => line.startsWith("Test Suites: "))) return [];
  const end = lines.indexOf("Summary of all failing tests");
  let file = "";
  const names = lines.slice(0, end < 0 ? undefined : end).flatMap((line) => {
    file = /^ ?(?:FAIL|PASS) +(\S+)/.exec(line)?.[1] ?? file;
    const name = /^ {2}● (?!Console$)(.+)$/.exec(line)?.[1];
    return name ? [`${file} › ${name}`] : [];
  });
  return [...new Set(names)];
}

function mocha(lines: string[]): string[] {
  const start = lines.findIndex((line) => /^ {2}\d+ failing$/.test(line));
  const list = start < 0 ? "" : lines.slice(start).join("\n");
  return [...list.matchAll(/^ {2}\d+\) ((?:.*\n){0,10}?.*):$/gm)].map(([, name = ""]) => name.replace(/\n\s+/g, " > "));
}

type Node = Record<string, unknown>;

/** Null if it holds no test. */
export function readJunit(xml: string): { tests: TestCounts; failures: string[] } | null {
  const cases: Node[] = [];
  const collect = (node: unknown): void => {
    for (const [key, value] of Object.entries(typeof node === "object" && node ? node : {})) {
      if (key === "testcase") for (const one of [value].flat()) cases.push({ ...one });
      else collect(value);
    }
  };
  try {
    collect(new XMLParser({ ignoreAttributes: false }).parse(xml));
  } catch {
    return null;
  }
  const hasFailed = (one: Node): boolean => "failure" in one || "error" in one;
  const failed = cases.filter(hasFailed);
  const skipped = cases.filter((one) => "skipped" in one && !hasFailed(one)).length;
  const failures = failed
    .slice(0, MAX_NAMED)
    .map((one) => [one["@_classname"], one["@_name"]].filter(Boolean).join(" > "));
  return cases.length > 0
    ? { tests: { passed: cases.length - failed.length - skipped, failed: failed.length, skipped }, failures }
    : null;
}
