import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Terminal } from "./terminal";
import { view } from "./viewer";

function start(script) {
  const dir = mkdtempSync(join(tmpdir(), "muster-terminal-"));
  const record = join(dir, "screen.json");
  const terminal = new Terminal(
    { file: "bash", args: ["-c", script], cwd: dir, env: { PATH: "/usr/bin:/bin" } },
    record,
  );
  const ended = once(terminal, "exit").then(() => JSON.parse(readFileSync(record, "utf8")));
  onTestFinished(async () => {
    terminal.input("\x03");
    await ended;
    rmSync(dir, { recursive: true });
  });
  return { terminal, ended };
}

function watch(terminal, { from = undefined, acks = true } = {}) {
  const seen = { frames: [], text: "", offset: 0 };
  const viewer = view(terminal, from, (frame) => {
    seen.frames.push(frame);
    seen.text += frame.screen ?? Buffer.from(frame.bytes ?? []).toString();
    seen.offset = frame.offset ?? seen.offset;
    if (acks) setImmediate(() => viewer.ack(seen.offset));
  });
  onTestFinished(viewer.dispose);
  return Object.assign(seen, { leave: viewer.dispose });
}

const numbers = (text) => [...text.matchAll(/n(\d+)\./g)].map((match) => Number(match[1]));
const upTo = (last) => Array.from({ length: last }, (_, index) => index + 1);

test("a late viewer gets the screen and then the live bytes, with no gap or overlap", async () => {
  const { terminal } = start("for i in $(seq 2000); do printf '\\e[32mn%d.\\e[0m\\n' $i; done; read");
  await once(terminal, "output");
  const late = watch(terminal);
  await expect.poll(() => numbers(late.text)).toEqual(upTo(2000));
  expect(late.frames[0]).toMatchObject({ type: "screen", cols: 100, rows: 30 });
});

test("a viewer that lost its connection goes on from its offset", async () => {
  const { terminal } = start("echo n1.; read; echo n2.; read");
  const first = watch(terminal);
  await expect.poll(() => first.text).toContain("n1.");
  first.leave();
  terminal.input("\r");
  const again = watch(terminal, { from: { epoch: terminal.epoch, offset: first.offset } });
  await expect.poll(() => numbers(again.text)).toEqual([2]);
  expect(again.frames.map(({ type }) => type)).not.toContain("screen");
});

test.for([0, 1, 2])("a device query is answered exactly once with %i viewers", async (viewers) => {
  const { terminal, ended } = start("stty -echo; printf '\\e[6n'; read -d R a; echo asked; read b; echo \"rest=[$b]\"");
  for (let viewer = 0; viewer < viewers; viewer++) watch(terminal);
  await expect.poll(() => terminal.backlog.read(0, 1000).toString()).toContain("asked");
  terminal.input("\r");
  expect((await ended).text).toContain("rest=[]");
});

test("a viewer that reads nothing holds nothing up, and the last output is never lost", async () => {
  const { terminal, ended } = start("seq 400000; echo the end");
  const stuck = watch(terminal, { acks: false });
  expect((await ended).text).toMatch(/400000\nthe end$/);
  expect(stuck.text.length).toBeLessThan(400_000);
});
