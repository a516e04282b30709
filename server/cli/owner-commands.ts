// The arguments of the commands with which the owner watches and steers runs.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { AmendFlags } from "./amend";
import type { DecideFlags } from "./decide";
import { withPullRequestFlags } from "./forge-flags";
import type { LogFlags } from "./log";
import type { PullRequestFlags } from "./pull-request";
import type { StatusFlags } from "./status";
import type { SteerFlags } from "./steer";

type Given = string | undefined;

function pageNumber(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Pages count from 1.");
}

function entryCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1.");
}

export function addOwnerCommands(program: Command): void {
  const command = (usage: string, description: string): Command =>
    program.command(usage).description(description).option("--json", "print the result as one JSON value");
  const steering = (verb: "pause" | "resume" | "stop" | "land" | "update" | "archive", description: string): Command =>
    command(`${verb} [run]`, description).action(async (run: Given, flags: SteerFlags) =>
      (await import("./steer"))[verb](run, flags),
    );
  const deciding = (verb: "approve" | "deny", description: string): Command =>
    command(`${verb} [id]`, description)
      .option("--note <text>", "words for the agent")
      .action(async (id: Given, flags: DecideFlags) => (await import("./decide")).decide(verb, id, flags));

  command("status [run]", "show what needs you and how the runs stand; with a run, its agents and tasks too")
    .option("--dismiss", "show damage to stored data for the last time")
    .option("--page <number>", "show this page of the runs, 20 to a page; --json alone gives all", pageNumber)
    .action(async (run: Given, flags: StatusFlags) => (await import("./status")).status(run, flags));
  command("log [run] [seat]", "print an agent's conversation: what it was told and said, its calls and its claims")
    .option("--full", "print results, deliveries and long diffs too")
    .option("--search <text>", "only the entries that hold this text")
    .option("--last <number>", "only so many entries, from the end", entryCount)
    .option("--follow", "go on printing until the run ends")
    .action(async (run: Given, seat: Given, flags: LogFlags) => (await import("./log")).log(run, seat, flags));
  deciding("approve", "allow a call, accept a goal, plan or checks, or have an agent or task try again")
    .option("--remember", "allow this call from now on, for 30 days")
    .option("--pattern", "remember the offered pattern, and not only this exact call")
    .option("--this-run", "remember it only for this run");
  deciding("deny", "refuse a call, send back a goal, plan or checks, or drop a task");
  command("answer <text...>", "answer a message, the planner's questions or a decision")
    .usage("[options] [id] <text...>")
    .action(async (words: string[], flags: DecideFlags) => (await import("./decide")).answer(words, flags));

  command("message [run] [text]", "write to an agent; what you say becomes part of the goal")
    .usage("[options] [run] <text>")
    .option("--to <seat>", "the agent, or a room as #name (default: whoever leads the work)")
    .option("--attach <file>", "send this image or file along; may be repeated", (file, all: string[] = []) => [
      ...all,
      file,
    ])
    .action(async (first: Given, second: Given, flags: AmendFlags & { attach?: string[] }, self: Command) => {
      const words = second ?? first ?? self.error("error: missing required argument 'text'");
      const text = await (await import("./attaching")).withFiles(words, flags.attach);
      return (await import("./amend")).message(second === undefined ? undefined : first, text, flags);
    });
  command("excuse [run] [tests...]", "list the tests that fail on the base, or let them go on failing")
    .option("--all", "excuse all that still fail")
    .addOption(new Option("--none", "take all excuses back").conflicts("all"))
    .option("--check <name>", "only in this check")
    .action(async (run: Given, tests: string[], flags: AmendFlags) =>
      (await import("./amend")).excuse(run, tests, flags),
    );
  command("override [run]", "let a run's work ship although the ship gate refuses it")
    .requiredOption("--reason <text>", "why; the report and the commit message show it")
    .action(async (run: Given, flags: AmendFlags) => (await import("./amend")).override(run, flags));

  steering("pause", "pause a run, or one agent").option("--agent <seat>", "only this agent");
  steering("resume", "resume a run, or one agent")
    .option("--agent <seat>", "only this agent")
    .addOption(
      new Option("--use <files>", "if the run's files have changed: go on as launched, or take the changes")
        .choices(["frozen", "current"])
        .conflicts("agent"),
    );
  command("switch [run]", "give an agent's seat to another program or model, with a hand-over")
    .option("--agent <seat>", "the agent (default: the only one that has started)")
    .option("--to <runtime[:model]>", "what takes over (default: the next of its fallback)")
    .action(async (run: Given, flags: SteerFlags) => (await import("./steer")).switchProgram(run, flags));
  steering("stop", "end a run, or one of its commands").option(
    "--command <id>",
    "end only this command, background process or check, which `muster status RUN` lists",
  );
  steering("land", "land a run's work on your branch")
    .option("--message <text>", "the commit message")
    .addOption(
      new Option("--all", "prove all runs that ship together, and land those that keep the branch green").conflicts(
        "message",
      ),
    );
  steering("update", "fetch the target branch, merge it into a run, and prove the result");
  withPullRequestFlags(command("pr [run]", "push a run's work, and open or update its pull request"))
    .option("--title <text>", "its title")
    .option("--follow", "answer its CI, reviews and conflicts from now on")
    .option("--no-follow", "stop that")
    .option("--look", "look at it now, or try a failed step again")
    .action(async (run: Given, flags: PullRequestFlags) => (await import("./pull-request")).pr(run, flags));
  steering("archive", "put an ended run away, and free its disk");

  command("open [run]", "open the dashboard with a fresh sign-in link")
    .option("--no-open", "print the link without opening a browser")
    .action(async (run: Given, flags: { json?: boolean; open: boolean }) =>
      (await import("./steer")).openPage(run, flags),
    );
  program
    .command("attach [run] [seat]")
    .description("show an agent's terminal in this one; Ctrl-] detaches")
    .action(async (run: Given, seat: Given) => (await import("./attach")).attach(run, seat));
  command("tmux [run]", "open a tmux session with a window for each agent").action(
    async (run: Given, flags: { json?: boolean }) => (await import("./tmux")).tmux(run, flags),
  );
}
