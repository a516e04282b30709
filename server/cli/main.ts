// The `muster` command: its arguments and its exit codes.

import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { messageOf, Problem } from "../core/errors";
import { Mode, Profile } from "../core/model/team";
import { plain } from "../core/text";
import { VERSION } from "../system/install";
import { addAttemptCommands, attemptNumber } from "./attempt-commands";
import { addDeviceCommands } from "./device-commands";
import { addFactoryCommands } from "./factory-commands";
import { withForgeFlags } from "./forge-flags";
import type { ImportFlags } from "./import";
import type { IntakeFlags } from "./intake";
import type { AuditFlags, SuggestFlags } from "./owner";
import { addOwnerCommands } from "./owner-commands";
import type { CheckFlags, ExplainFlags } from "./policy";
import type { ProveFlags } from "./prove";
import { addQueueCommands } from "./queue-commands";
import type { FollowFlags, RunFlags } from "./run-flags";
import type { ServeFlags } from "./serve";
import type { VerifyFlags } from "./verify";
import type { WorkerFlags } from "./worker";

const USAGE = "Run `muster --help` for usage.";
const DETACH = "print {run} and return, leaving a server at work";

function portNumber(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

function minutes(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number of minutes.");
}

function count(text: string): number {
  if (/^[1-9]\d{0,2}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1 to 999.");
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function withServeFlags(command: Command): Command {
  return command
    .option("--port <number>", "the port to serve on (default: 4747, or a free one)", portNumber)
    .option("--no-open", "print the link without opening a browser");
}

const program = new Command("muster")
  .description("Mission control for teams of coding agents. With no command, serves the dashboard.")
  .version(VERSION)
  .enablePositionalOptions()
  .showHelpAfterError(USAGE)
  .exitOverride();

// Each command loads only what it needs: `muster run` starts without the database's code.
withServeFlags(program)
  .argument("[dir]", "the git repository to open (default: this folder)")
  .action(async (dir: string | undefined, flags: ServeFlags) => (await import("./serve")).serve(dir, flags));

withServeFlags(program.command("demo"))
  .description("serve the dashboard with a rehearsal running on a sample repository; needs no key")
  .action(async (flags: ServeFlags) => (await import("./serve")).demo(flags));

withForgeFlags(program.command("run"))
  .description("run a team on a goal, to the end; exits 0 if the work ships and 1 if not")
  .argument("[dir]", "the git repository", ".")
  .option("--goal <text>", "what the team should do")
  .addOption(new Option("--goal-file <file>", "read the goal from this file; - is standard input").conflicts("goal"))
  .addOption(
    new Option("--attach <file>", "give the agents this image or file with the goal; may be repeated")
      .argParser(collect)
      .conflicts(["factory", "list"]),
  )
  .option("--base <rev>", "start from this branch, tag or commit (default: HEAD)")
  .addOption(new Option("--detach", DETACH).conflicts("prepare"))
  .addOption(
    new Option("--factory <name|folder>", "run this factory, which gives the goal, team and plan").conflicts([
      "goal",
      "goalFile",
      "team",
      "plan",
      "question",
    ]),
  )
  .option("--set <name=value>", "one of the factory's inputs; may be repeated", collect)
  .option("--prepare", "write and check the manifest, kickoffs and work graph, and launch nothing")
  .option("--team <name|file>", "a team's name, or a team file", "pair")
  .addOption(
    new Option("--profile <name>", "set models, effort, parallelism and limits together").choices(Profile.options),
  )
  .option("--agent <name=runtime[:model]>", "run this agent on another program or model; may be repeated", collect)
  .option(
    "--fallback <name=runtime[:model]>",
    "what takes this agent's seat over when its provider runs dry; may be repeated",
    collect,
  )
  .option("--second-vendor", "have another vendor's program review, if one is ready and the team names none")
  .option("--no-second-vendor", "do not, whatever the setting says")
  .option("--attempts <number>", "have this many seats try the goal apart, and take the best", attemptNumber)
  .option("--limit <measure=number>", "limit the run's cost, tokens, turns or minutes; may be repeated", collect)
  .option("--plan <file>", "carry out the tasks of this Markdown plan")
  .option("--input <file>", "a JSON or YAML value for a team that has an input schema")
  .option("--question", "only answer the goal, with one read-only agent (default: if it is worded as a question)")
  .option("--no-question", "treat the goal as work, however it is worded")
  .option("--private", "keep only hashes of delivered messages, as `storeBodies: false` does")
  .option("--network <true|false|hosts>", "let commands reach any host, none, or only these, separated by commas")
  .option("--rehearse <file>", "replace the model with this script")
  .option("--unattended", "refuse whatever would ask, and end rather than wait for the owner")
  .option("--allow-package <name>", "pre-approve adding this package; may be repeated", collect)
  .option("--allow-path <path>", "pre-approve writing under this path; may be repeated", collect)
  .option("--allow-command <words>", "pre-approve commands that start with these words; may be repeated", collect)
  .option("--allow-for <minutes>", "how long the pre-approvals hold", minutes, 120)
  .option("--json", "print the result as one JSON value")
  .action(async (dir: string, flags: RunFlags, command: Command) => {
    if (flags.goal === undefined && flags.goalFile === undefined && !flags.factory && !flags.issue)
      command.error("error: required option '--goal <text>' not specified");
    process.exitCode = await (await import("./run")).run(dir, flags);
  });

program
  .command("follow-up <run> <text>")
  .description("give an ended run more to do, with its agents' conversations intact, and follow it to the end")
  .option("--detach", DETACH)
  .option("--unattended", "refuse whatever would ask, and end rather than wait for the owner")
  .option("--json", "print the result as one JSON value")
  .action(async (id: string, text: string, flags: FollowFlags) => {
    process.exitCode = await (await import("./run")).followUp(id, text, flags);
  });

addOwnerCommands(program);
addAttemptCommands(program);
addQueueCommands(program);
addDeviceCommands(program);
addFactoryCommands(program, collect);

program
  .command("intake <dir>")
  .description("propose teams and factories from another tool's agents, commands, skills and rules")
  .option("--allow-sessions", "also look in the folder's conversation logs for workflows that recur")
  .option("--out <dir>", "where the report and the proposals go (default: in the state folder)")
  .option("--json", "print the proposals as one JSON value")
  .action(async (dir: string, flags: IntakeFlags) => (await import("./intake")).intake(dir, flags));

program
  .command("prove")
  .description(
    "run a commit's checks and the base's tests on its code, and list the findings; exits 0 if it holds and 1 if not",
  )
  .argument("[dir]", "the git repository", ".")
  .requiredOption("--base <rev>", "the branch, tag or commit that the work started from")
  .option("--commit <rev>", "the commit to prove", "HEAD")
  .option("--mutation-seconds <n>", "the time for finding changed lines that no test notices; 0 is off")
  .option("--json", "print the result as one JSON value")
  .action(async (dir: string, flags: ProveFlags) => {
    process.exitCode = await (await import("./prove")).prove(dir, flags);
  });

program
  .command("verify <report> [dir]")
  .description("check a report's hashes and signature, and prove its commit again; exits 0 or 1")
  .option("--signer <key>", "require this signer: a fingerprint, a public key file or an allowed_signers file")
  .option("--json", "print the findings as one JSON value")
  .action(async (report: string, dir: string | undefined, flags: VerifyFlags) => {
    process.exitCode = await (await import("./verify")).verify(report, dir, flags);
  });

program
  .command("key [dir]")
  .description("print the public key that signs a repository's reports")
  .option("--json", "print it with its fingerprint as one JSON value")
  .action(async (dir: string | undefined, flags: { json?: boolean }) => (await import("./key")).key(dir ?? ".", flags));

program
  .command("worker")
  .description("run the checks that a server sends through Temporal, at $MUSTER_TEMPORAL_ADDRESS")
  .requiredOption("--remote <url>", "the git repository to which the server pushes")
  .option("--name <name>", "what the evidence calls this worker (default: the host's name)")
  .option("--copy <dir>", "a folder with this machine's own versions of the files under `copy`")
  .option("--jobs <number>", "how many commits it checks at once", count, 1)
  .action(async (flags: WorkerFlags) => (await import("./worker")).worker(flags));

program
  .command("import <file>")
  .description("convert a file of zob-harness, harness0 or pi-ouroboros, and warn of whatever has no equivalent")
  .option("--write", "put the result under .muster/, replacing nothing")
  .option("--json", "print the result as one JSON value")
  .action(async (file: string, flags: ImportFlags) => (await import("./import")).importCommand(file, flags));

program
  .command("schemas <dir>")
  .description("write the JSON Schemas of Muster's files, and the OpenAPI description of its API")
  .action(async (dir: string) => (await import("./schemas")).writeSchemas(dir));

program
  .command("doctor")
  .description("check git, the sandbox and each agent program, and say how to fix what is missing")
  .option("--json", "print the findings as one JSON value")
  .action(async (flags: { json?: boolean }) => {
    process.exitCode = await (await import("./doctor")).doctor(flags);
  });

const policy = program.command("policy").description("see what the gate would decide, and accept a project's rules");

policy
  .command("check")
  .description('read {"command": ...} lines, run nothing, and write a decision for each')
  .option("--workspace <dir>", "the agent's folder", ".")
  .requiredOption("--jsonl", "read and write JSON lines")
  .option("--remember", "let each ask's offered grant hold for the lines after it")
  .option("--sandbox", "decide as for an agent whose sandbox is on")
  .action(async (flags: CheckFlags) => (await import("./policy")).check(flags));

policy
  .command("explain <command>")
  .description("show a command's effects, the rules that they meet, and the decision")
  .option("--workspace <dir>", "the agent's folder", ".")
  .addOption(new Option("--mode <mode>", "the agent's mode").choices(Mode.options).default("implement"))
  .option("--json", "print it as one JSON value")
  .option("--sandbox", "decide as for an agent whose sandbox is on")
  .action(async (command: string, flags: ExplainFlags) => (await import("./policy")).explain(command, flags));

policy
  .command("accept")
  .description("accept the rules in .muster/muster.yaml that allow more than the defaults")
  .argument("[dir]", "the git repository", ".")
  .action(async (dir: string) => (await import("./owner")).acceptRulesCommand(dir));

policy
  .command("suggest")
  .description("list the grants that would have saved the most approvals")
  .argument("[dir]", "the git repository", ".")
  .option("--accept <id>", "make this one, for every run of the repository and until it is revoked")
  .option("--json", "print the suggestions, or the new grant, as one JSON value")
  .action(async (dir: string, flags: SuggestFlags) => (await import("./owner")).suggest(dir, flags));

program
  .command("grants")
  .description("list the remembered approvals that are in force")
  .option("--revoke <id>", "revoke this one first")
  .option("--json", "print them as one JSON value")
  .action(async (flags: { json?: boolean; revoke?: string }) => (await import("./owner")).grants(flags));

program
  .command("audit")
  .description("print every call with its decision and result as JSON lines, newest first")
  .option("--run <id>", "only this run's")
  .option("--search <words>", "only those with all of these words")
  .option("--grants", "also a line for each grant that was made or revoked")
  .action(async (flags: AuditFlags) => (await import("./owner")).audit(flags));

program
  .command("serve-transient <dir>", { hidden: true })
  .action(async (dir: string) => (await import("./serve")).serveTransient(dir));

try {
  await program.parseAsync();
} catch (error) {
  const isUsage = error instanceof CommanderError;
  const fix = isUsage ? USAGE : error instanceof Problem ? error.fix : null;
  process.exitCode = isUsage && error.exitCode === 0 ? 0 : fix ? 2 : 1;
  // Commander has printed its own errors.
  if (!isUsage) console.error(plain(`muster: ${messageOf(error)}${fix ? `\n${fix}` : ""}`));
  if (process.exitCode && process.argv.includes("--json"))
    console.log(JSON.stringify({ error: messageOf(error), fix }));
}
// Connections to the keeper, which outlives this process, must not hold it open.
process.stdout.write("", () => process.exit());
