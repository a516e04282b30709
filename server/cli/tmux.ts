// `muster tmux`: a tmux session with a window for each agent of a run.
import { spawnSync } from "node:child_process";
import { Problem } from "../core/errors";
import { plain } from "../core/text";
import { openHome } from "../system/home";
import { installed } from "../system/install";
import { activeSeats, chooseRun, GOING } from "./choose";
import { withServer } from "./own-server";

export async function tmux(given: string | undefined, { json }: { json?: boolean }): Promise<void> {
  if (spawnSync("tmux", ["-V"]).error)
    throw new Problem("tmux is not installed.", "Install it with your package manager, or use `muster attach`.");
  const run = await withServer((server) => chooseRun(server, given, GOING));
  if (run.endedAt) throw new Problem(`${run.id} has ended.`, `See how with \`muster status ${run.id}\`.`);
  const session = `muster-${run.id}`;
  // Without "=", tmux takes any session whose name starts like this.
  const target = `=${session}:`;
  const listed = spawnSync("tmux", ["list-windows", "-t", target, "-F", "#{window_name}"], { encoding: "utf8" });
  const present = listed.status === 0 ? listed.stdout.trim().split("\n") : [];
  const windows = activeSeats(run).map(({ id }) => id);
  const added = windows.filter((seat) => !present.includes(seat));
  // A tmux server that is already running has an environment of its own.
  const muster = ["env", `MUSTER_HOME=${openHome().root}`, process.execPath, installed("dist/cli.js")];
  for (const [index, seat] of added.entries()) {
    const place = index + present.length === 0 ? ["new-session", "-s", session] : ["new-window", "-t", target];
    tell([...place, "-d", "-n", seat, ...muster, "attach", run.id, seat]);
  }
  if (json) console.log(JSON.stringify({ session, windows, added }));
  else if (process.stdin.isTTY && process.stdout.isTTY)
    tell([process.env.TMUX ? "switch-client" : "attach-session", "-t", target], "inherit");
  else console.log(plain(`${session} has a window for ${windows.join(", ")}.\nRun: tmux attach -t ${session}`));
}

function tell(args: string[], terminal: "inherit" | "ignore" = "ignore"): void {
  const { status, stderr } = spawnSync("tmux", args, { stdio: [terminal, terminal, "pipe"], encoding: "utf8" });
  if (status !== 0) throw new Problem(`tmux ${args[0]} failed: ${stderr.trim()}`, "Use `muster attach` instead.");
}
