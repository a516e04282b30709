// Counts the tests in TAP streams, as tape, node-tap and node:test write them.
import type { TestCounts } from "../core/model/evidence";

type Stream = {
  /** What the `ok` and `not ok` lines add up to. */
  lines: TestCounts;
  /** The `# pass 3` lines at its end. */
  summary: Map<string, number>;
  /** Whole tests that tape skipped, which it reports only in a comment. */
  skippedTests: number;
  indent: number;
};

const POINT = /^( *)(not )?ok(?: (\d+))?(?: .*)?$/;
const SUMMARY = /^(?:#|ℹ) (tests|suites|pass|fail|cancelled|skip|skipped|todo) +(\d+)$/;

export function countTap(lines: string[]): TestCounts[] {
  const streams: Stream[] = [];
  let stream: Stream | undefined;
  let yamlIndent: number | undefined;
  const open = (): Stream => {
    const fresh = { lines: { passed: 0, failed: 0, skipped: 0 }, summary: new Map(), skippedTests: 0, indent: 0 };
    streams.push(fresh);
    return fresh;
  };

  for (const line of lines) {
    // A failure's details may quote anything, other TAP included.
    const indent = line.search(/\S|$/);
    if (yamlIndent !== undefined && (indent >= yamlIndent || line === "")) {
      if (indent === yamlIndent && line.trim() === "...") yamlIndent = undefined;
      continue;
    }
    yamlIndent = stream && /^ +---$/.test(line) ? indent : undefined;

    const point = POINT.exec(line);
    const [, key, count] = SUMMARY.exec(line) ?? [];
    if (/^TAP version \d+/.test(line)) stream = open();
    else if (key) {
      if (key === "tests" && (!stream || stream.summary.has(key))) stream = open();
      stream?.summary.set(key, Number(count));
    } else if (point) {
      const isOver = !stream || stream.summary.has("tests");
      if (isOver && point[3] !== "1") continue;
      if (!stream || isOver) stream = open();
      addPoint(stream, line, indent, Boolean(point[2]));
    } else if (stream && /^# SKIP\b/.test(line)) stream.skippedTests++;
  }
  return streams.flatMap(total);
}

function addPoint(stream: Stream, line: string, indent: number, failed: boolean): void {
  const closesSubtests = indent < stream.indent;
  stream.indent = indent;
  if (closesSubtests) return;
  if (/(?<!\\)# *(skip|todo)\b/i.test(line)) stream.lines.skipped++;
  else stream.lines[failed ? "failed" : "passed"]++;
}

function total({ lines, summary, skippedTests }: Stream): TestCounts[] {
  const of = (key: string): number => summary.get(key) ?? 0;
  if (summary.has("cancelled")) {
    return [{ passed: of("pass"), failed: of("fail") + of("cancelled"), skipped: of("skipped") + of("todo") }];
  }
  if (!summary.has("tests") || !summary.has("pass")) {
    const cutShort = { ...lines, skipped: lines.skipped + skippedTests };
    return cutShort.passed + cutShort.failed + cutShort.skipped > 0 ? [cutShort] : [];
  }
  // tape counts skipped and todo assertions among its passes.
  const skipped = Math.max(lines.skipped, of("skip") + of("todo"));
  const passed = Math.max(0, Math.min(of("pass"), of("tests") - of("fail") - skipped));
  return [{ passed, failed: of("fail"), skipped: skipped + skippedTests }];
}
