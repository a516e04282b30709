// The arguments of `muster factory` and `muster batch`.
import { type Command, Option } from "commander";
import { Profile } from "../core/model/team";
import type { BatchFlags, RetryFlags } from "./batch";
import type { SaveFlags } from "./factory";

export function addFactoryCommands(program: Command, collect: (value: string, earlier?: string[]) => string[]): void {
  const under = (parent: Command, usage: string, description: string, isDefault = false): Command =>
    parent
      .command(usage, { isDefault })
      .description(description)
      .option("--json", "print the result as one JSON value");
  const exitWith = (code: number): void => {
    process.exitCode = code;
  };

  const factory = program.command("factory").description("list factories, or save a run as one");
  under(factory, "list [dir]", "list a repository's factories, with their inputs, history and batches", true).action(
    async (dir: string | undefined, flags: { json?: boolean }) => (await import("./factory")).list(dir ?? ".", flags),
  );
  under(factory, "save [run]", "save a run that ships in .muster/factories")
    .option("--name <name>", "the factory's name (default: the one that an agent proposed)")
    .option("--input <name[:type]=words>", "make these words of the goal an input; may be repeated", collect)
    .action(async (run: string | undefined, flags: SaveFlags) => (await import("./factory")).save(run, flags));

  const batch = program.command("batch").description("run a factory over many rows, in stages");
  under(batch, "run <factory> <file> [dir]", "run it over a CSV or JSONL file; exits 0 if every row ships", true)
    .option("--parallel <number>", "how many rows run at once (default: 2)", Number)
    .addOption(new Option("--profile <name>", "the compute profile").choices(Profile.options))
    .option("--limit <measure=number>", "limit each run; may be repeated", collect)
    .option("--private", "keep only hashes of delivered messages")
    .option("--rehearse <file>", "replace the model with this script")
    .option("--unattended", "refuse whatever would ask, and end a row rather than wait for the owner")
    .action(async (name: string, file: string, dir: string | undefined, flags: BatchFlags) =>
      exitWith(await (await import("./batch")).start(name, file, dir ?? ".", flags)),
    );
  under(batch, "retry <id>", "run the failed rows again, and go on")
    .option("--row <number>", "only this row", Number)
    .option("--set <name=value>", "another value for that row; may be repeated", collect)
    .action(async (id: string, flags: RetryFlags) => exitWith(await (await import("./batch")).retry(id, flags)));
  under(batch, "stop <id>", "stop a batch and its runs").action(async (id: string, flags: { json?: boolean }) =>
    (await import("./batch")).stop(id, flags),
  );
}
