// `muster attach`: an agent's terminal in this one. It comes straight from the keeper, so the server may come and go.
import { setTimeout as delay } from "node:timers/promises";
import type { TerminalFrame } from "../core/api/inputs";
import type { HomeView, RunView } from "../core/api/views";
import { Problem } from "../core/errors";
import { type Home, openHome } from "../system/home";
import { type Attachment, attachTerminal, type TerminalId } from "../terminals/client";
import { withoutQueries } from "../terminals/queries";
import { chooseRun, chooseSeat, GOING } from "./choose";
import { findServer } from "./client";
import { withServer } from "./own-server";

/** How often to look for an agent that has no terminal. */
const RETRY_MS = 500;

// biome-ignore lint/suspicious/noControlCharactersInRegex: Ctrl-], plain and in the two extended keyboard protocols
const DETACH = /\x1d|\x1b\[93;5(?::[12])?u|\x1b\[27;5;93~/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: what a terminal sends for focus and the mouse
const NOT_TYPING = /\x1b\[(?:[IO]|<[\d;]+[Mm]|M...)/g;

/** Undoes what a program may have switched on: margins, other screen, mouse, focus, paste, key protocols and colours. */
const RESTORE = [
  "\x1b[?2026l\x1b[?1047l\x1b7\x1b[r\x1b8",
  ...[1, 1000, 1002, 1003, 1004, 1006, 2004, 2031].map((mode) => `\x1b[?${mode}l`),
  "\x1b[<99u\x1b[>4;0m\x1b>\x1b[4l\x1b[?7h\x1b[0m\x1b[0 q\x1b[?25h",
].join("");
const CLEAR = "\x1b[H\x1b[2J";

export async function attach(first: string | undefined, second: string | undefined): Promise<void> {
  const id = await withServer(async (server): Promise<TerminalId> => {
    const { runs } = await server.call<HomeView>("/api/home");
    const onlySeat = first !== undefined && second === undefined && !runs.some(({ id }) => id.startsWith(first));
    const run = await chooseRun(server, onlySeat ? undefined : first, GOING);
    return { runId: run.id, seat: chooseSeat(run, onlySeat ? first : second).id };
  });
  const { stdin, stdout } = process;
  if (!stdin.isTTY || !stdout.isTTY)
    throw new Problem("`muster attach` needs a terminal.", "Run it in one, with no pipe; or use `muster status`.");
  stdin.setRawMode(true).setEncoding("utf8");
  const farewell = await relay(openHome(), id).finally(() => {
    stdout.write(`${RESTORE}\x1b[999B`);
    stdin.setRawMode(false).pause();
  });
  console.log(`\n${farewell}`);
}

/** Joins this terminal to the agent's, through any restarts of it. Gives the reason that it ended. */
async function relay(home: Home, id: TerminalId): Promise<string> {
  const { stdin, stdout } = process;
  let attachment: Attachment | undefined;
  /** Whether the last size was set by typing here. */
  let sizing = false;
  let waiting = false;
  let left = false;
  const resize = (): void => {
    if (stdout.columns > 1 && stdout.rows > 1)
      attachment?.send({ type: "resize", cols: stdout.columns, rows: stdout.rows });
  };

  const leaving = new Promise<string>((resolve) => {
    const leave = (): void => {
      left = true;
      attachment?.detach();
      resolve(`Detached from ${id.seat}.`);
    };
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, leave);
    stdout.on("error", leave).on("resize", () => sizing && resize());
    stdin.on("end", leave).on("error", leave);
    stdin.on("data", (keys: string) => {
      const [text = "", afterDetach] = keys.split(DETACH);
      if (!sizing && text.replace(NOT_TYPING, "")) {
        sizing = true;
        resize();
      }
      if (text) attachment?.send({ type: "input", text });
      if (afterDetach !== undefined) leave();
    });
  });

  /** Resolves when there is no terminal, or no longer one. */
  const show = (): Promise<void> =>
    new Promise((gone) => {
      let filter = withoutQueries();
      const acknowledge = (frame: { offset: number }) => () => own.send({ type: "ack", offset: frame.offset });
      const draw = (frame: TerminalFrame): void => {
        if (frame.type === "data") {
          stdout.write(filter(frame.bytes), acknowledge(frame));
        } else if (frame.type === "size") {
          sizing &&= frame.cols === stdout.columns && frame.rows === stdout.rows;
        } else if (frame.type === "screen") {
          if (frame.live || !waiting) stdout.write(RESTORE + CLEAR + frame.screen, acknowledge(frame));
          if (!frame.live) gone();
          else [filter, waiting, sizing] = [withoutQueries(), false, false];
        } else gone();
      };
      const own = attachTerminal(home, id, draw);
      attachment = own;
    });

  async function follow(): Promise<string> {
    while (!left) {
      await show();
      if (await isOver(home, id)) return `${id.seat} has finished.`;
      if (!waiting && !left) stdout.write(`${RESTORE}\r\nWaiting for ${id.seat} to start. Ctrl-] detaches.\r\n`);
      waiting = true;
      await delay(RETRY_MS);
    }
    return leaving;
  }
  return Promise.race([leaving, follow()]);
}

/** False while the server is away, since it may yet start the agent again. */
async function isOver(home: Home, { runId, seat }: TerminalId): Promise<boolean> {
  const view = await (await findServer(home))?.call<RunView>(`/api/runs/${runId}`).catch(() => undefined);
  return view !== undefined && (view.run.endedAt !== null || view.run.seats.some((s) => s.id === seat && s.retired));
}
