// `muster factory list` and `muster factory save`.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import type { FactoryView, Files } from "../core/api/views";
import { Problem } from "../core/errors";
import type { BatchView } from "../core/model/batch";
import { formatDuration, plain } from "../core/text";
import { chooseRun, type Fit } from "./choose";
import { withServer } from "./own-server";

export type SaveFlags = { name?: string; input?: string[]; json?: boolean };

export function list(dir: string, { json }: { json?: boolean }): Promise<void> {
  return withServer(async (server) => {
    const factories = await server.call<FactoryView[]>(`/api/factories?${new URLSearchParams({ repo: resolve(dir) })}`);
    const batches = await server.call<BatchView[]>("/api/batches");
    console.log(
      json ? JSON.stringify(factories) : plain(factories.map((each) => describe(each, batches)).join("\n\n")),
    );
  });
}

function describe({ name, description, builtIn, fault, inputs, history }: FactoryView, batches: BatchView[]): string {
  const { runs, ended, shipped, medianMs, meanCost } = history;
  const own = batches.filter(({ rows }) => rows.some(({ run }) => runs.some(({ id }) => id === run)));
  const lines = [
    `${name}${builtIn ? " (built in)" : ""}  ${description}`,
    fault && `${fault.error} ${fault.fix}`,
    ...Object.entries(inputs).map(
      ([key, spec]) =>
        `--set ${key}=<${spec.options?.join("|") ?? spec.type}>${spec.default === undefined ? "" : `  (default: ${spec.default})`}`,
    ),
    medianMs !== null &&
      `${shipped} of ${ended} shipped; median time ${formatDuration(medianMs)}; ${meanCost === null ? "cost unknown" : `$${meanCost.toFixed(2)} a run`}`,
    ...own.map(({ id, file, state }) => `Batch ${id} of ${file}: ${state}`),
  ];
  return lines.filter(Boolean).join("\n  ");
}

const SHIPPED: Fit = { noun: "run that ships", fits: ({ status }) => ["ship", "landed", "answered"].includes(status) };

export function save(given: string | undefined, flags: SaveFlags): Promise<void> {
  return withServer(async (server) => {
    const { id, proposedFactory: proposed } = await chooseRun(server, given, SHIPPED);
    const name = flags.name ?? proposed?.name;
    if (!name) throw new Problem("The factory needs a name.", "Add --name NAME.");
    const body = { ...proposed, name, inputs: flags.input?.map(inputOf) ?? proposed?.inputs };
    const { folder, files } = await server.call<Files>(`/api/runs/${id}/factory`, body, randomUUID());
    console.log(
      flags.json
        ? JSON.stringify({ folder, files: Object.keys(files) })
        : plain(`Saved in ${folder}. Run it with: muster run --factory ${name}`),
    );
  });
}

function inputOf(text: string): object {
  const [, name, type, value] = /^([^=:]+)(?::(\w+))?=(.+)$/s.exec(text) ?? [];
  if (!name) throw new Problem(`--input ${text} names no words.`, "Write it as module=billing or limit:integer=20.");
  return { name, type, value };
}
