// Finds changes to what the checks run and to how their tools are configured. Those that a run can judge need nobody.

import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import { LIMITS } from "../core/limits";
import type { Finding, Needs, Seen } from "../core/model/finding";
import { tomlSettings } from "../system/toml";
import { type ChangedFile, digest, type FileChange, load, splitRename, without } from "./changed-file";
import { changedManifest } from "./changed-manifest";
import type { ProverInput } from "./prover";
import { jsonObject, objectOf } from "./reach";
import { asksLess } from "./script-changes";
import { configRole, INSTALLED, isNamedAsTest } from "./test-paths";
import { readTests } from "./test-source";

export const PYTHON_TOOLS =
  /^\[*(tool[.:])?(pytest|coverage|ruff|flake8|mypy|pyright|pylint|tox|poe|pdm\.scripts|hatch\.envs\.[\w-]+\.scripts)\b/;

/** Files of which only some lines configure a check. */
const SETTINGS: [file: RegExp, pick: (text: string) => string[]][] = [
  [
    /(^|\/)composer\.json$/,
    (text) =>
      Object.entries(objectOf(jsonObject(text).scripts))
        .filter(([name]) => /test|unit/.test(name))
        .map(([name, steps]) => `${name}: ${[steps].flat().join("; ")}`),
  ],
  [
    /(^|\/)pom\.xml$/,
    (text) =>
      linesOf(text).filter((line) =>
        /<(skip(Tests)?|maven\.test\.[\w.]+|testFailureIgnore|excludedGroups)>/.test(line),
      ),
  ],
  [
    /\.gradle(\.kts)?$/,
    (text) =>
      linesOf(text).filter((line) =>
        /\b(ignoreFailures|excludeTestsMatching|excludeTags)\b|\btest\.(enabled|onlyIf)/.test(line),
      ),
  ],
  [
    /(^|\/)(setup\.cfg|tox\.ini)$/,
    (text) =>
      text
        .split(/^(?=\[)/m)
        .filter((part) => part.startsWith("[") && PYTHON_TOOLS.test(part))
        .flatMap(linesOf),
  ],
  [/(^|\/)pyproject\.toml$/, settingsMatching(PYTHON_TOOLS)],
  [
    /(^|\/)Cargo\.toml$/,
    settingsMatching(/^[^=]*\.((auto|doc)?tests?|harness) = false$|^workspace\.default-members = /),
  ],
  [
    /(^|\/)\.(npmrc|yarnrc(\.yml)?)$|^pnpm-workspace\.yaml$/,
    (text) =>
      linesOf(text).filter((line) =>
        /^"?(script-?shell|node-?options|ignore-?scripts|if-present|yarn-?path|workspaces?\b)/i.test(line),
      ),
  ],
];

export async function weakenedChecks(input: ProverInput): Promise<Seen[]> {
  const found: Seen[] = [];
  for (const change of input.changes.flatMap(splitRename).filter(({ path }) => !INSTALLED.test(path)))
    found.push(...(await judgeChange(change, input)));
  return found;
}

/** Every line of a TOML file that does not parse counts, since the tool's own parser may still read it. */
function settingsMatching(pattern: RegExp): (text: string) => string[] {
  return (text) => tomlSettings(text)?.filter((setting) => pattern.test(setting)) ?? linesOf(text);
}

async function judgeChange(change: FileChange, { reach, read, testSide }: ProverInput): Promise<Seen[]> {
  const { path } = change;
  const name = posix.basename(path);
  if (/(^|\/)(__)?(fixtures?|testdata)(__)?\//.test(path)) return [];
  if (name === "package.json") return changedManifest(await load(change, read), reach);
  if (`/${path}`.endsWith("/.muster/muster.yaml")) {
    const file = await load(change, read);
    return isDeepStrictEqual(yamlValue(file.base), yamlValue(file.head)) ? [] : changedLines(file, "project", "owner");
  }
  const role = configRole(path, reach.programs);
  if (role) {
    const file = await load(change, read);
    return name === "conftest.py" && onlyAddsFixtures(file) ? [] : changedLines(file, role, "nobody");
  }

  const pick = SETTINGS.find(([file]) => file.test(path))?.[1];
  const isRestored = /^(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(name);
  if (pick) return changedLines(await load(change, read), "settings", isRestored ? "nobody" : "owner", pick);
  if (!reach.files.has(path) || !testSide.has(path)) return [];
  const file = await load(change, read);
  if (isOrdinaryTest(file)) return [];
  const isShell = /\.(ba)?sh$|[mM]akefile$/.test(path) || /^#!.*sh\b/.test(file.base);
  return changedLines(file, "script", isShell && asksLess(file.base, file.head) ? "owner" : "nobody");
}

function yamlValue(text: string): unknown {
  try {
    const document = parseDocument(text);
    return document.errors.length > 0 ? text : document.toJS();
  } catch {
    return text;
  }
}

/** The rules for tests cover these. */
function isOrdinaryTest({ path, status, base }: ChangedFile): boolean {
  return readTests(path, base, true).cases.length > 0 || (status === "added" && isNamedAsTest(path));
}

/** The lines that a file gained, or null if it also lost some. */
function additions({ base, head }: ChangedFile): string[] | null {
  const [before, after] = [linesOf(base), linesOf(head)];
  return without(before, after, String).length === 0 ? without(after, before, String) : null;
}

function onlyAddsFixtures(file: ChangedFile): boolean {
  const steers =
    /collect_ignore|def pytest_|pytest_plugins|autouse|skip|xfail|exit|sys\.modules|^[\w.]+\.\w+ *=|setattr/;
  return additions(file)?.every((line) => !steers.test(line)) ?? false;
}

function linesOf(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^(#(?!!)|\/\/)/.test(line));
}

type Role = Extract<Finding, { kind: "check-file-changed" }>["role"];

function changedLines({ path, status, base, head }: ChangedFile, role: Role, needs: Needs, pick = linesOf): Seen[] {
  const [before, after] = [pick(base), pick(head)];
  if (isDeepStrictEqual(before, after)) return [];
  const gained = without(after, before, String).slice(0, LIMITS.list);
  const lost = without(before, after, String).slice(0, LIMITS.list);
  const line = head.split("\n").findIndex((text) => text.trim() === gained[0]) + 1 || null;
  const what = { deleted: status === "deleted", gained, lost, version: digest(after.join("\n")) };
  return [{ kind: "check-file-changed", needs, path, line, role, ...what }];
}
