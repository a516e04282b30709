// The quick launcher must do with a ticket just what the launcher in Node does.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect } from "vitest";
import { readOnlySandbox } from "../server/workspace/sandbox/bubblewrap";
import { quickLaunch } from "../server/workspace/sandbox/quick-ticket";
import { readRecords } from "../server/workspace/sandbox/records";
import { test } from "./support/test";
import { ROOT } from "./support/world";

const NODE = [process.execPath, join(ROOT, "dist/launcher.cjs")];
const NOTICES = ["seconds", "memory", "processes", "output", "blocked", "offline"];
const INHERITED = { MY_TOKEN: "a", "odd-key": "b", KEPT_KEY: "c", kept_key: "d", Changed: "e", output: "f", GONE: "g" };

let count = 0;

function prepare(world, script, changes = {}) {
  const dir = join(world.dir, `command-${++count}`);
  const [file, records] = [join(dir, "tickets/ticket"), join(dir, "records")];
  for (const folder of ["tickets", "records"]) mkdirSync(join(dir, folder), { recursive: true });
  const ticket = {
    script,
    sandbox: [...readOnlySandbox({ processes: null, network: null }, true), "--"],
    path: { before: ["/before"], after: ["/after"] },
    record: { file: join(records, "record"), label: `"it's" 100%s` },
    env: { CHANGED: "it's new", GONE: null },
    keptSecrets: ["KEPT_KEY"],
    masked: ["hunter*2"],
    limits: { seconds: 60, memory: 1000, processes: 100, output: 10 },
    notices: Object.fromEntries(NOTICES.map((name) => [name, `[${name}]`])),
    isOffline: false,
    overflow: { bytes: 30_000, lines: 100, file: join(dir, "whole"), notice: "[cut]" },
    ...changes,
  };
  writeFileSync(file, JSON.stringify(ticket));
  const options = { cwd: world.dir, env: { ...world.env, ...INHERITED }, extendEnv: false, reject: false };
  const start = ([program, ...args]) =>
    execa(program, args, { ...options, all: true, encoding: "latin1", stripFinalNewline: false });
  return { dir, records, start, node: [...NODE, file], quick: () => quickLaunch(file, ticket, NODE) };
}

describe.runIf(process.platform === "linux")("the quick launcher", () => {
  const LOST = "bwrap: Can't bind mount /a on /a: No such file or directory";
  test.for([
    ["plain output", "echo a; echo b >&2; printf ' c\\\\ %%s\\n\\n'; exit 3", "a\nb\n c\\ %s\n\n"],
    ["every byte", 'for n in {1..255} 0 1 127; do printf "\\\\$(printf %o $n)"; done', "\xff\0\x01\x7f"],
    [
      "variables",
      "env | grep -iE '^(my_|odd|kept|changed|output|gone|ticket|path=)' | sort",
      "KEPT_KEY=c\nPATH=/before:",
    ],
    ["its shell's state", 'echo "$0 $# $- [$REPLY]"; wait; grep SigIgn /proc/self/status; cat', "bash 0 hBc []\n"],
    ["a secret", "echo hunter*2", Buffer.from("••••••••").toString("latin1")],
    ["a refused write", "touch /refused", "[blocked]"],
    ["a refused connection", "echo ECONNREFUSED; exit 1", "[offline]"],
    ["a failure with no network", "exit 1", "[offline]", { isOffline: true }],
    ["many lines", "seq 101", "101\n\n[cut]"],
    ["many bytes", "head -c 40000 /dev/zero | tr '\\0' x", "x\n[cut]"],
    ["slow output", "printf a; sleep 0.5; echo b; exit 4", "ab\n"],
    ["the sandbox's words as its own", `echo "${LOST}"; exit 1`, LOST],
    ["a signal to its group", "echo a; kill 0", "a\n"],
    [
      "a closed output",
      "exec >&- 2>&-; sleep 60",
      "[seconds]",
      { limits: { seconds: 1, memory: 1000, processes: 100, output: 10 } },
    ],
  ])("treats %s as Node's does", async ([, script, expected, changes], { shared: world }) => {
    const [ours, theirs] = [prepare(world, script, changes), prepare(world, script, changes)];
    const [quick, node] = await Promise.all([ours.start(ours.quick()), theirs.start(theirs.node)]);
    expect(quick.all).toContain(expected);
    expect(quick.all).toBe(node.all);
    expect(quick.exitCode).toBe(node.exitCode);
  });

  test("runs a ticket once, keeps its record, and prints the news", async ({ shared: world }) => {
    const { dir, records, start, quick, node } = prepare(world, "echo ran");
    writeFileSync(join(records, "a.news"), "[news]");
    const argv = quick();
    expect((await start(argv)).all).toBe("ran\n\n[news]\n");
    expect(readRecords(records)).toMatchObject([{ label: `"it's" 100%s`, background: true }]);
    expect(readdirSync(join(dir, "tickets"))).toEqual([]);
    for (const again of [argv, node]) expect((await start(again)).all).not.toMatch(/^ran/m);
  });

  test("passes on no descriptor that the agent's program has left open", async ({ shared: world }) => {
    const { start, quick } = prepare(world, "ls /proc/self/fd");
    const leaky = ["bash", "-c", 'exec "$@" 8</dev/null 40</dev/null', "bash"];
    expect((await start([...leaky, ...quick()])).all).toBe("0\n1\n2\n3\n");
  });

  test("starts a command again if the sandbox lost a mount", async ({ shared: world }) => {
    const failed = join(world.dir, "failed");
    const once = `[ -e "$0" ] && exec "$@"; : > "$0"; echo "${LOST}" >&2; exit 1`;
    const sandbox = ["/bin/sh", "-c", once, failed, ...readOnlySandbox({ processes: null, network: null }, true), "--"];
    const { start, quick } = prepare(world, "echo ran", { sandbox });
    expect((await start(quick())).all).toBe(`${LOST}\nran\n`);
  });

  test("takes its command along when it is killed", async ({ shared: world }) => {
    const { records, start, quick } = prepare(world, "echo started; sleep 60");
    const launcher = start(quick());
    await new Promise((resolve) => launcher.stdout.once("data", resolve));
    const stat = `/proc/${readRecords(records)[0].tree.group}/stat`;
    launcher.kill("SIGKILL");
    await expect.poll(() => existsSync(stat) && !readFileSync(stat, "utf8").includes(") Z")).toBe(false);
  });
});
