// Recognising another tool's file by its content, and converting it.
import { Problem } from "../../core/errors";
import { ProjectFile } from "../project/project-file";
import { parseYaml, readText } from "../yaml-file";
import { type Converted, toYaml } from "./converted";
import { type ImportedValue, type ImportReader, startReading } from "./entry";
import { HARNESS_KEYS, harness0 } from "./harness0";
import { isPlan, ouroborosPlan } from "./ouroboros";
import { FRONT_MATTER, openMarkdown } from "./zob-agent";
import { zobFactory } from "./zob-factory";
import { RULE_KEYS, zobRules } from "./zob-rules";
import { zobAgent, zobHierarchy, zobTeam } from "./zob-team";

export type Imported = Converted & { warnings: string[] };

const KNOWN =
  "Give a zob-harness team, agent, damage-control-rules.json or factory.json, a harness0 harness.yaml, or a pi-ouroboros plan.";

/** `file` is absolute, and `home` is the folder that holds .muster, or would. */
export async function importFile(file: string, home: string): Promise<Imported> {
  const text = await readText(file);
  if (!text.trim()) throw new Problem(`${file}:1: the file is empty.`, KNOWN);
  const reading = startReading(file);
  const converted = await convert(file, text, reading, home);
  if (converted.settings) parseYaml(`the settings imported from ${file}`, toYaml(converted.settings), ProjectFile);
  return { ...converted, warnings: reading.warnings() };
}

async function convert(file: string, text: string, reading: ImportReader, home: string): Promise<Converted> {
  const front = FRONT_MATTER.exec(text)?.[1] ?? "";
  const isAgent = /^name:/m.test(front) && /^(description|tools|model|thinking):/m.test(front);
  if (isAgent && (/^tools:/m.test(front) || !isPlan(text))) {
    const [entry, body] = openMarkdown(file, text, reading);
    return zobAgent(entry, reading, body);
  }
  const isData = /^(?:\s*(?:#.*|---)\n)*\s*(?:\{|["']?[a-z_][\w-]*["']?:(?:\s|$))/.test(text);
  if (isPlan(text) && (front || !isData)) return ouroborosPlan(file, text, reading);
  const converted = isData ? await convertData(reading.open(file, text), reading, home) : undefined;
  if (converted) return converted;
  throw new Problem(`${file}:1: this is not a kind of file that Muster can import.`, KNOWN);
}

function convertData(
  root: ImportedValue,
  reading: ImportReader,
  home: string,
): Promise<Converted> | Converted | undefined {
  const has = (...keys: string[]): boolean => keys.some((key) => root.get(key).isGiven);
  const isList = (key: string): boolean => Array.isArray(root.get(key).peek);
  const schema = String(root.get("schema").peek);
  const [, format, version] = /^zob\.(zteam|zagent)\.v(\d+)$/.exec(schema) ?? [];
  if (version && version !== "1") root.get("schema").warn(`is ${schema}, and was read as version 1`);
  if (format) return format === "zteam" ? zobTeam(root, reading) : zobAgent(root, reading);
  if (has(...RULE_KEYS)) return zobRules(root, reading);
  if (
    has("name") &&
    (has("requiredStages", "expectedArtifacts") || (isList("stages") && has("defaultMode", "version")))
  )
    return zobFactory(root, reading);
  if (has("name") && (isList("leads") || isList("workers"))) return zobHierarchy(root, reading);
  if (has("schema")) return undefined;
  if (has("name") && isList("stages")) return zobFactory(root, reading);
  if (has("id") && (isList("members") || isList("agents"))) return zobTeam(root, reading);
  if (has("id") && has("promptRef", "defaultMode")) return zobAgent(root, reading);
  const isSection = ([section, keys]: [string, string[]]): boolean =>
    keys.some((key) => key in Object(root.get(section).peek));
  if (has("checks", "policy", "golden")) return undefined;
  const isHarness = Object.entries(HARNESS_KEYS).some(isSection) || has("max_iterations", "checkpoint_enabled");
  return isHarness ? harness0(root, reading, home) : undefined;
}
