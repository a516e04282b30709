import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import headless from "@xterm/headless";
import { expect, onTestFinished, test } from "vitest";
import { Backlog } from "./backlog";
import { withoutQueries } from "./queries";
import { Terminal } from "./terminal";
import { attachViewer } from "./viewer";

function start(script, typing = undefined) {
  const dir = mkdtempSync(join(tmpdir(), "muster-terminal-"));
  const record = join(dir, "screen.json");
  const terminal = new Terminal(
    { file: "bash", args: ["-c", script], cwd: dir, env: { PATH: "/usr/bin:/bin" } },
    record,
    typing,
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
  const viewer = attachViewer(terminal, from, (frame) => {
    seen.frames.push(frame);
    seen.text += frame.screen ?? Buffer.from(frame.bytes ?? []).toString();
    seen.offset = frame.offset ?? seen.offset;
    if (acks) setImmediate(() => viewer.ack(seen.offset));
  });
  onTestFinished(viewer.dispose);
  return Object.assign(seen, { ack: viewer.ack, leave: viewer.dispose });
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

test("typing holds back a flood in another terminal, which loses nothing by it", async () => {
  const typing = { into: null, at: 0 };
  const [typed, flooding] = [start("cat", typing), start("seq -f n%g. 30000", typing)];
  const keys = setInterval(() => typed.terminal.type("x"), 20);
  onTestFinished(() => clearInterval(keys));
  typed.terminal.type("x");
  let pauses = 0;
  flooding.terminal.on("output", () => (pauses = Math.max(pauses, flooding.terminal.pacing.pauses)));
  await flooding.ended;
  expect(pauses).toBeGreaterThan(0);
  expect(numbers(flooding.terminal.backlog.read(0, 1e6).toString())).toEqual(upTo(30000));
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

test("watching never resizes, and a new viewer starts at the size that was last set", async () => {
  const { terminal, ended } = start("read; stty size; read; stty size");
  const first = watch(terminal);
  terminal.input("\r");
  await expect.poll(() => first.text).toContain("30 100");
  terminal.resize(132, 40);
  const second = watch(terminal);
  await expect.poll(() => second.frames[0]).toMatchObject({ type: "screen", cols: 132, rows: 40 });
  expect(first.frames.filter(({ type }) => type === "size")).toEqual([{ type: "size", cols: 132, rows: 40 }]);
  terminal.input("\r");
  expect(await ended).toMatchObject({ cols: 132, rows: 40, text: expect.stringContaining("40 132") });
});

test("a viewer that arrives in the middle of an escape sequence gets all of it", async () => {
  const { terminal } = start("stty -echo; printf 'n1.\\e[3'; read; printf '1mn2.'; read");
  await once(terminal, "output");
  const late = watch(terminal);
  await expect.poll(() => late.text).toContain("n1.");
  terminal.input("\r");
  await expect.poll(() => late.text).toContain("\x1b[31mn2.");
});

test.for([1, 2])("only the keeper answers a query with %i real terminals attached", async (viewers) => {
  const ask = "printf '\\e[c\\e[>c\\e[?2004$p\\e[6n'; read -d R a; echo asked";
  const { terminal, ended } = start(`stty -echo; read; ${ask}; read b; echo "rest=[$b]"`);
  const shown = Array.from({ length: viewers }, () => {
    const [real, filter, seen] = [new headless.Terminal(), withoutQueries(), { ready: false, text: "" }];
    real.onData((reply) => terminal.input(reply));
    const viewer = attachViewer(terminal, undefined, (frame) => {
      seen.ready = true;
      if (frame.type !== "data") return;
      const bytes = filter(frame.bytes);
      real.write(bytes, () => (seen.text += bytes));
    });
    onTestFinished(viewer.dispose);
    return seen;
  });
  await expect.poll(() => shown.every(({ ready }) => ready)).toBe(true);
  terminal.input("\r");
  await expect.poll(() => shown.every(({ text }) => text.includes("asked"))).toBe(true);
  terminal.input("\r");
  expect((await ended).text).toContain("rest=[]");
});

test("queries are taken out wherever the output is cut, and nothing else is", () => {
  const kept = "é\x1b[31m\x1b[>1u\x1b[22;0t\x1b]0;why?\x07\x1b]11;#000\x07\x1b[2 q";
  const queries = "\x1b[c\x1b[6n\x1b[?u\x1b[>q\x1b[16t\x1b]11;?\x1b\\\x1b]4;1;?\x07\x1bP$qm\x1b\\\x1b[?2026$p";
  const bytes = Buffer.from(kept + queries + kept);
  for (let cut = 0; cut <= bytes.length; cut++) {
    const filter = withoutQueries();
    expect(String(Buffer.concat([filter(bytes.subarray(0, cut)), filter(bytes.subarray(cut))]))).toBe(kept + kept);
  }
});

test("only the latest output is kept, and a viewer from before that gets a screen of bounded size", async () => {
  const backlog = new Backlog();
  backlog.append(Buffer.alloc(5_000_000));
  expect([backlog.holds(4_400_000), backlog.holds(4_500_000)]).toEqual([false, true]);

  const { terminal } = start("yes $(printf %099d 0) | head -n 12000; echo the end; read");
  const live = watch(terminal);
  await expect.poll(() => live.text, { timeout: 30_000 }).toContain("the end");
  const back = watch(terminal, { from: { epoch: terminal.epoch, offset: 0 } });
  await expect.poll(() => back.text, { timeout: 30_000 }).toContain("the end");
  expect([back.frames[0].type, back.text.length < 400_000]).toEqual(["screen", true]);
});

test("a viewer that a flood leaves behind ends with the whole scrollback", async () => {
  const { terminal } = start("stty -echo; ulimit -c 0; trap 'seq -f n%g. 3000; read; exit' QUIT; read; yes");
  const slow = watch(terminal, { acks: false });
  terminal.input("\r");
  await expect.poll(() => slow.frames.at(-1).type).toBe("data");
  slow.ack(slow.offset);
  await expect.poll(() => terminal.backlog.end, { timeout: 30_000 }).toBeGreaterThan(3_000_000);
  slow.ack(slow.offset);
  await expect.poll(() => slow.frames.at(-1), { timeout: 30_000 }).toMatchObject({ type: "screen" });
  terminal.input("\x1c");
  const whole = () => {
    slow.ack(slow.offset);
    return numbers(slow.text).slice(-3000);
  };
  await expect.poll(whole, { timeout: 30_000 }).toEqual(upTo(3000));
  expect(slow.frames.findLast(({ type }) => type === "screen").epoch).toBe(terminal.epoch);
});

test("a long paste arrives whole and in order, even if the program is slow to read it", async () => {
  const paste = `${upTo(40_000).join("\n")}\n`;
  const check = `head -c ${paste.length} | cmp - <(seq 40000) && echo same`;
  const { terminal, ended } = start(`stty raw -echo; echo ready; sleep 0.2; ${check}`);
  await once(terminal, "output");
  terminal.input(paste.slice(0, 100_000));
  terminal.input(paste.slice(100_000));
  expect((await ended).text).toContain("same");
});
