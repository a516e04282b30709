// harness0's harness.yaml, as a project's context and policy.
import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { z } from "zod";
import { LIMITS } from "../../core/limits";
import { InsidePath } from "../../core/model/project";
import { CommandPattern } from "../../core/model/rules";
import { lowerCase } from "../../core/model/team";
import { TimeoutSeconds } from "../../core/model/timeout";
import { type Converted, freeImportName, withoutEmpty } from "./converted";
import type { ImportedValue, ImportReader } from "./entry";

export const HARNESS_KEYS = {
  llm: ["provider", "model", "api_key", "base_url", "temperature", "max_tokens"],
  context: ["layers", "total_token_budget"],
  tools: ["default_risk", "max_output_tokens", "audit_enabled"],
  security: ["sandbox_enabled", "max_processes", "max_output_bytes", "default_timeout"].concat(
    "blocked_commands",
    "approval_mode",
  ),
  feedback: ["inject_hints", "signal_format", "max_signals_per_turn"],
  entropy: ["compression_threshold", "decay_check_interval", "detect_conflicts", "staleness_threshold_hours"].concat(
    "gardener_enabled",
    "gardener_interval_turns",
    "golden_rules",
  ),
};

const ALWAYS_ON = [
  ["tools", "audit_enabled"],
  ["security", "sandbox_enabled"],
  ["feedback", "inject_hints"],
  ["entropy", "detect_conflicts"],
  ["entropy", "gardener_enabled"],
] as const;

const Count = z.coerce.number().int().min(1);
const oneOf = <const Word extends string>(...words: [Word, ...Word[]]) => z.preprocess(lowerCase, z.enum(words));

type Layer = { name: string; file?: string; text?: string };

/** `home` is the folder that the layers' paths start from. */
export async function harness0(root: ImportedValue, reading: ImportReader, home: string): Promise<Converted> {
  for (const [section, key] of ALWAYS_ON) {
    const entry = root.get(section).get(key);
    if (entry.flag() === false) entry.warn("is false, but a project cannot turn that off in Muster");
  }
  const entropy = root.get("entropy");
  const layers: Layer[] = [];
  const add = (layer: Layer): void => {
    const taken = layers.map(({ name }) => name);
    const name = freeImportName(layer.name.slice(0, 76), taken);
    if (name !== layer.name) reading.warn(`A layer named "${layer.name}" is ${name}.`);
    if (layers.length < LIMITS.list) layers.push({ ...layer, name });
    else reading.warn(`The layer "${name}" was left out: a project has at most ${LIMITS.list}.`);
  };
  for (const entry of root.get("context").get("layers").items()) (await layersOf(entry, home)).forEach(add);
  const rules = goldenRules(entropy.get("golden_rules"));
  if (rules.told.length > 0) add({ name: "golden-rules", text: rules.told.join("\n") });

  const threshold = entropy.get("staleness_threshold_hours");
  const hours = threshold.fitting(Count) ?? (rules.findsStale ? 24 : undefined);
  if (hours) threshold.warn("became `context.staleDays`, which counts from a file's last commit");
  const context = {
    budget: root.get("context").get("total_token_budget").fitting(Count),
    gardenEvery: entropy.get("gardener_interval_turns").fitting(Count),
    staleDays: hours && Number((hours / 24).toPrecision(3)),
    layers,
  };
  const settings = withoutEmpty({ context, policy: policyOf(root.get("security")) });
  return { kind: "project", value: settings, files: {}, settings };
}

async function layersOf(entry: ImportedValue, home: string): Promise<Layer[]> {
  const [name, source] = [entry.get("name").required(), entry.get("source").required()];
  const keywords = entry.get("keywords").texts() ?? [];
  const level = entry.get("disclosure_level").fitting(oneOf("index", "detail")) ?? "index";
  const isBare = level === "detail" && keywords.length === 0;
  if (isBare) entry.get("disclosure_level").warn(`of "${name}" is detail with no keywords, and became fill`);
  const freshness = entry.get("freshness").fitting(oneOf("static", "per_session", "per_turn"));
  const budget = entry.get("max_tokens").fitting(Count);
  if (budget && level === "index")
    entry.get("max_tokens").warn(`of "${name}" does not cut it: an index layer that is too long stops the launch`);
  const shared = withoutEmpty({
    disclosure: isBare ? "fill" : level,
    keywords,
    priority: entry.get("priority").fitting(z.coerce.number()),
    budget,
    refresh: freshness && (freshness === "per_turn" ? "turn" : "once"),
  });
  const leave = (why: string): Layer[] => {
    entry.get("source").warn(`of "${name}" is ${source}, ${why}; the layer was left out`);
    return [];
  };
  if (source.startsWith("inline:")) return [{ name, text: source.slice("inline:".length).trim(), ...shared }];
  const path = source.replace(/^(dir|file):/, "");
  if (/^[a-z]+:/i.test(path)) return leave("and Muster reads only files and text");
  if (!InsidePath.safeParse(path).success) return leave("which is outside the repository");
  if (!source.startsWith("dir:")) return [{ name, file: path, ...shared }];
  const listed = await readdir(join(home, path), { recursive: true }).catch(() => []);
  const files = listed.filter((file) => file.endsWith(".md")).sort();
  if (files.length === 0) return leave("which has no Markdown file here");
  entry.get("source").warn(`of "${name}" became a layer for each file that ${path} has now`);
  return files.map((file) => ({ name: `${name}/${file}`, file: posix.join(path, file), ...shared }));
}

/** harness0's rules are about its own set-up and have no check, whereas each of Muster's checks the work. */
function goldenRules(list: ImportedValue): { told: string[]; findsStale: boolean } {
  const told: string[] = [];
  const ids = list.items().map((rule) => {
    const id = rule.get("id").required();
    if (id === "no_duplicate_tools") rule.warn(`${id} has no equivalent in Muster, and was left out`);
    else if (id === "no_stale_layers" || id === "no_conflicting_instructions")
      rule.warn(`${id} is left to the gardener, which reports it whatever its \`severity\` and \`description\``);
    else {
      told.push(`- ${rule.get("description").text() ?? id}`);
      rule.get("id").warn(`${id} has no check, so agents are only told of it. Give it one under \`golden\``);
    }
    return id;
  });
  return { told, findsStale: ids.includes("no_stale_layers") };
}

function policyOf(security: ImportedValue): Record<string, unknown> {
  const approval = security.get("approval_mode");
  const mode = approval.fitting(oneOf("always", "risky_only", "never"));
  if (mode === "never") approval.warn("of never allowed every call. Muster still asks before a risky one");
  const [deny, readOnly]: [string[], string[]] = [[], []];
  const blocked = security.get("blocked_commands");
  for (const entry of blocked.items()) {
    const text = entry.required();
    const target = /^>+\s*([/~][\w./-]+)$/.exec(text)?.[1];
    if (target && !target.includes("..")) {
      readOnly.push(`${target}*`);
      entry.warn(`"${text}" became the read-only path ${target}*`);
    } else if (/^[\w./]/.test(text) && CommandPattern.safeParse(text).success)
      deny.push(/[=/.-]$/.test(text) ? `${text}*` : text);
    else entry.warn(`"${text}" is NOT enforced: a rule names one program and its words`);
  }
  if (deny.length > 0)
    blocked.warn("matched any text of a command line. Muster's rules match a program that is started and its words");
  if (security.isGiven && !blocked.isGiven) blocked.warn("is not given, and harness0's default list is not imported");
  const timeout = security.get("default_timeout").fitting(z.coerce.number().pipe(TimeoutSeconds));
  return {
    ask: mode === "always" ? "always" : mode === "risky_only" ? "risky" : undefined,
    commands: { deny },
    paths: { "read-only": readOnly },
    tools: { shell: { timeout } },
  };
}
