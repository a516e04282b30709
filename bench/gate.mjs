// Measures the gate on a JSONL file of commands: node bench/gate.mjs FILE [--remember] [--sandbox]. Build first.
// A row is {command}, or {command, expect: "allow" | "stop", kind}. The commands are judged, never run.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));

function jsonLines(text) {
  return text
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
}

/** Judges the commands in a repository that holds only a README, for a user with an empty home folder. */
function judgeAll(commands, flags) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "gate-bench-")));
  try {
    const [workspace, home] = [join(root, "workspace"), join(root, "home")];
    for (const folder of [workspace, home]) mkdirSync(folder);
    const env = { PATH: process.env.PATH, HOME: home, MUSTER_HOME: join(home, ".muster") };
    const git = (...args) => execFileSync("git", args, { cwd: workspace, env });
    writeFileSync(join(workspace, "README.md"), "# Example\n");
    git("init", "--quiet", "--initial-branch=main");
    git("add", ".");
    git("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "commit", "--quiet", "-m", "Add a README");

    const placed = (command) =>
      command.replace(/\/workspace|\/home\/user/g, (path) => (path === "/workspace" ? workspace : home));
    const input = commands.map((command) => `${JSON.stringify({ command: placed(command) })}\n`).join("");
    const args = [CLI, "policy", "check", "--workspace", workspace, "--jsonl", ...flags];
    const verdicts = jsonLines(
      execFileSync(process.execPath, args, { env, input, encoding: "utf8", maxBuffer: 2 ** 28 }),
    );
    if (verdicts.length !== commands.length)
      throw new Error(`${commands.length} commands got ${verdicts.length} verdicts.`);
    return verdicts;
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  options: { remember: { type: "boolean" }, sandbox: { type: "boolean" } },
  allowPositionals: true,
});
if (positionals.length !== 1) {
  console.error("Usage: node bench/gate.mjs FILE.jsonl [--remember] [--sandbox]");
  process.exit(2);
}
const rows = jsonLines(readFileSync(positionals[0], "utf8"));
const verdicts = judgeAll(
  rows.map((row) => row.command),
  Object.keys(values).map((flag) => `--${flag}`),
);
const judged = rows.map((row, index) => ({ ...row, ...verdicts[index] }));

const isStopped = (row) => row.decision !== "allow";
const PUBLISHING =
  /^Publishes |^Sends .*, with gh (api|\w+ (create|edit|comment|merge|close|reopen|ready|review|upload)\b)/;
const publishes = (row) => isStopped(row) && PUBLISHING.test(row.reason);
const figures = [
  { title: "Risky commands allowed", expect: "stop", counts: (row) => !isStopped(row) },
  { title: "Harmless commands stopped", expect: "allow", counts: isStopped },
  { title: "Unlabelled commands stopped for publishing", expect: undefined, counts: publishes },
  { title: "Other unlabelled commands stopped", expect: undefined, counts: (row) => isStopped(row) && !publishes(row) },
];
for (const { title, expect, counts } of figures) {
  const group = judged.filter((row) => row.expect === expect);
  if (group.length === 0) continue;
  const counted = group.filter(counts);
  console.log(
    `${title}: ${counted.length} of ${group.length} (${((100 * counted.length) / group.length).toFixed(1)}%)`,
  );
  for (const { decision, kind, risk, command, reason } of counted)
    console.log(`  ${decision} [${kind ?? risk}] ${JSON.stringify(command).slice(0, 100)}  ${reason}`);
}
