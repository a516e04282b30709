// Runs in a seat's terminal: loads Gemini CLI into this process, puts the gate into it, and only then starts it.
// Its hooks would not do: one that fails lets the call through, and a repository's settings can switch them all off.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "../../core/errors";
import { connectSeat, readSeatFile } from "../bridge/connection";
import { listen } from "../bridge/listener";
import { bridgedAgent, fail } from "../bridge/member";
import { installGate } from "./gate";
import { geminiInbox } from "./inbox";
import { type Config, loadGemini, wrap } from "./internals";
import { locateGemini } from "./locate";
import { watchProvider } from "./provider";
import { applySettings } from "./settings";
import { followTurns } from "./turns";

/** A repository's `.env` could send the user's key elsewhere, or run code outside the sandbox, and an agent can write one. */
const IGNORE_ENV = "--ignore-env";
const REHEARSAL_MODEL = "gemini-2.5-pro";
/** How long the result of a call that was ended waits for the signal that says why. */
const SIGNAL_MS = 5000;

async function start(): Promise<void> {
  const seat = readSeatFile();
  const muster = connectSeat(seat);
  const agent = bridgedAgent(muster);
  const sessionFile = join(seat.state, "session.json");
  const earlier = existsSync(sessionFile) ? JSON.parse(readFileSync(sessionFile, "utf8")) : null;
  const resume: string | null = earlier && existsSync(earlier.transcript) ? earlier.id : null;
  const { script, main } = locateGemini();
  const [gemini, listener] = await Promise.all([loadGemini(main), listen(seat, muster, {})]);
  let config: Config | undefined;
  let isResuming = resume !== null;

  const inbox = geminiInbox((hint) => {
    if (!isBusy()) config?.injectionService.addInjection(hint, "background_completion");
  });
  installGate(gemini, agent, async (seconds) => {
    await muster.report({ type: "timed-out", seconds });
    await Promise.race([inbox.arrival(), delay(SIGNAL_MS)]);
  });
  const takeRefusal = watchProvider(gemini, seat, muster);
  const isBusy = followTurns(gemini, { muster, agent, inbox, sessionFile, takeRefusal });
  wrap(gemini, "Config", "initialize", async (own, initialize) => {
    await initialize();
    config ??= own;
  });
  wrap(gemini, "GeminiClient", "resumeChat", async (_, resumeChat, ...args) => {
    await resumeChat(...args);
    isResuming = false;
  });

  /** The kickoff waits for this. Without a sign-in there is no line to the provider, and the program shows a dialog. */
  async function serve(): Promise<void> {
    while (!config?.getContentGenerator() || isResuming) await delay(50);
    await config.waitForMcpInit();
    if (config.getToolRegistry().getToolsByServer("muster").length === 0)
      throw new Error(
        `Gemini CLI did not load the team tools. One of its settings may forbid the MCP server "muster".`,
      );
    agent.become({ type: "ready", model: config.getModel() });
    await agent.deliver(500_000, inbox.hand);
  }

  const model = seat.rehearsal ? REHEARSAL_MODEL : seat.model;
  const args = [...(model ? [`--model=${model}`] : []), ...(resume ? [`--resume=${resume}`] : [])];
  // Whatever loads settings looks for that flag, but the parser of arguments, which `main` calls at once, refuses it.
  process.argv = [process.execPath, script, ...args, IGNORE_ENV];
  applySettings(gemini, seat, listener);
  process.argv.pop();
  const running = gemini.main();
  process.argv.push(IGNORE_ENV);
  await Promise.all([running, serve()]).catch((error: unknown) => {
    // The program has taken over the console.
    gemini.writeToStderr(`${messageOf(error)}\n`);
    process.exit(1);
  });
}

await start().catch(fail);
