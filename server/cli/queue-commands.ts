// The arguments of `muster queue`, `muster schedule`, `muster caps` and `muster morning`.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { CapFlags } from "./caps";
import type { MorningFlags } from "./morning";
import type { AddFlags } from "./queue";
import type { ScheduleFlags } from "./schedule";

type Json = { json?: boolean };

function amount(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a number.");
}

/** Call it once `run` has all its flags, which `queue add` and `schedule add` share. */
export function addQueueCommands(program: Command): void {
  const under = (parent: Command, usage: string, description: string, isDefault = false): Command =>
    parent
      .command(usage, { isDefault })
      .description(description)
      .option("--json", "print the result as one JSON value");
  const withGoals = (command: Command): Command => {
    const shared = program.commands.find((each) => each.name() === "run")?.options ?? [];
    for (const option of shared) if (!["detach", "prepare", "json"].includes(option.name())) command.addOption(option);
    return command
      .addOption(new Option("--label <name>", "one goal for each open issue that has this label").conflicts("factory"))
      .addOption(
        new Option("--list <file>", "one goal, or #ISSUE, for each line; - is standard input").conflicts("factory"),
      );
  };
  const entries = () => import("./queue");

  const queue = program.command("queue").description("list the goals that wait for their turn, and change them");
  under(queue, "list", "list the queue, ended entries included", true)
    .option("--wait", "return once all have ended")
    .action(async (flags: Json & { wait?: boolean }) => (await entries()).list(flags));
  withGoals(under(queue, "add [dir]", "queue goals, issues or a factory, and leave a server at work"))
    .option("--after <entry>", "start only once this entry's work has landed")
    .action(async (dir: string | undefined, flags: AddFlags) => (await entries()).add(dir ?? ".", flags));
  for (const verb of ["pause", "resume"])
    under(queue, `${verb} [entry]`, `${verb} the whole queue, or one entry; runs that have started go on`).action(
      async (id: string | undefined, flags: Json) => (await entries()).pause(id, verb === "pause", flags),
    );
  under(queue, "move", "move a waiting entry")
    .argument("<entry>")
    .argument("<place>", "its new place among those that wait; 1 is next", amount)
    .action(async (id: string, place: number, flags: Json) => (await entries()).move(id, place, flags));
  under(queue, "after <entry> [first]", "start an entry once another has landed; with none, stop waiting").action(
    async (id: string, first: string | undefined, flags: Json) => (await entries()).after(id, first, flags),
  );
  under(queue, "remove <entry>", "remove an entry that waits or has ended").action(async (id: string, flags: Json) =>
    (await entries()).act("remove", id, flags),
  );
  under(queue, "retry <entry>", "queue an ended entry again, for a new run").action(async (id: string, flags: Json) =>
    (await entries()).act("retry", id, flags),
  );

  const schedule = program.command("schedule").description("add to the queue on a cron line");
  under(schedule, "list", "list the schedules", true).action(async (flags: Json) =>
    (await import("./schedule")).list(flags),
  );
  withGoals(under(schedule, "add [dir]", "queue a factory, a label's issues or goals at set times"))
    .requiredOption("--cron <line>", 'minute, hour, day, month and weekday, such as "0 22 * * 1-5"')
    .option("--zone <name>", "the time zone of that line (default: this machine's)")
    .action(async (dir: string | undefined, flags: ScheduleFlags) =>
      (await import("./schedule")).add(dir ?? ".", flags),
    );
  under(schedule, "remove <id>", "remove a schedule").action(async (id: string, flags: Json) =>
    (await import("./schedule")).remove(id, flags),
  );

  under(program, "caps", "show the machine's caps and their use, or set them")
    .option("--runs <number>", "runs at work at once", amount)
    .option("--agents <number>", "agents at work at once", amount)
    .option("--checks <number>", "checks at once", amount)
    .option("--cost <dollars>", "cost a day", amount)
    .option("--no-cost", "have no cap on cost")
    .option("--rest-minutes <number>", "end a queued run's agent programs once it has waited this long for you", amount)
    .action(async (flags: CapFlags) => (await import("./caps")).caps(flags));

  under(program, "morning", "show what has happened since you last looked")
    .option("--hours <number>", "go back this far instead", amount)
    .option("--send", "send the digest to the webhook now")
    .option("--daily <time>", "send it to the webhook each day at this time, such as 08:00")
    .option("--no-daily", "stop that")
    .action(async (flags: MorningFlags) => (await import("./morning")).morning(flags));
}
