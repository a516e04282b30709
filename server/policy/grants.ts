// Which of a call's questions a grant answers, and which pattern is offered for them.

import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Grant, GrantCoverage } from "../core/model/grant";
import { isListedHost } from "../core/model/hosts";
import { isWithin } from "../system/paths";
import { type Effect, isKnown } from "./effect";
import type { Objection } from "./objection";
import { matchesWord, startsAs } from "./patterns";
import type { Place } from "./place";
import { ANY } from "./programs/forge";
import { knownPart } from "./project-rules";
import { mask } from "./secrets";

/** Whatever its first words are, such a command can do anything. */
const INTERPRETER =
  /^((ba|z|da|k|c|tc|fi)?sh|node(js)?|deno|tsx|ts-node|(python|pypy|perl|ruby|php|lua|luajit|tclsh)[\d.]*|Rscript|R|julia|elixir|iex|erl|pwsh|osascript|expect|g?awk|eval|source|\.|watch|parallel|tmux|screen|script|psql|mysql|sqlite3|redis-cli|mongosh)$/;
const RUNS_ANYTHING = /^(run|exec|eval|shell|api|-e|-c|--eval|--command)$/;

/** The pattern that would answer all of these; null if one of them can only be approved exactly. */
export function offerFor(asks: Objection[], place: Place): GrantCoverage[] | null {
  const covers = asks.map((ask) => patternOf(ask, place));
  if (covers.includes(null)) return null;
  return [...new Map(covers.flatMap((list) => list ?? []).map((cover) => [JSON.stringify(cover), cover])).values()];
}

function patternOf({ rule, risk, effect }: Objection, place: Place): GrantCoverage[] | null {
  // The sandbox holds a command to the folder that it is given.
  const isHeld = place.sandbox !== undefined && (rule === "outside" || rule === "deletes-outside");
  if (!effect || (risk === "critical" && !isHeld) || rule.startsWith("policy.")) return null;
  if (effect.kind === "start" && effect.repositories)
    return effect.repositories.map((name) => ({ kind: "repository", name }));
  if (effect.kind === "start" && effect.deed === "connect")
    return effect.hosts?.map((host) => ({ kind: "connect", host })) ?? null;
  if (isHeld && effect.kind !== "start") return folderPattern(effect, "change", place);
  if (effect.commands.some(([program = ""]) => INTERPRETER.test(basename(program)))) return null;
  if (effect.kind !== "start")
    return effect.kind === "write" || effect.kind === "run" ? folderPattern(effect, effect.kind, place) : null;
  if (effect.deed === "install")
    return effect.packages?.length ? effect.packages.map((name) => ({ kind: "package", name })) : null;
  const argv = effect.commands.at(-1);
  if (!argv || (effect.deed !== "download" && effect.deed !== "unknown")) return null;
  return /^(curl|wget)$/.test(basename(argv[0] ?? "")) ? hostPattern(argv) : commandPattern(argv);
}

function folderPattern(
  { zone, path, commands }: Extract<Effect, { path: string }>,
  access: Extract<GrantCoverage, { kind: "path" }>["access"],
  { home, repo }: Place,
): GrantCoverage[] | null {
  const isFolder = commands.at(-1)?.[0] === "mkdir" || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const isItself = (access === "run" || (access === "change" && isFolder)) && knownPart(path) === path;
  const folder = isItself ? path : knownPart(dirname(path));
  const isWide = folder === "/" || (folder !== "/tmp" && (isWithin(home, folder) || isWithin(repo, folder)));
  const isOwners = access === "change" && (isWithin(folder, repo) || /^\/(tmp|var\/tmp|etc|usr|var|opt)$/.test(folder));
  return zone !== "outside" || isWide || isOwners ? null : [{ kind: "path", access, folder }];
}

function hostPattern(argv: string[]): GrantCoverage[] | null {
  const urls = argv.filter((word) => word.includes("://"));
  // A word such as `example.org/x` is an address too, and one that is not known may be.
  const isPlain = argv.every(
    (word, at) =>
      isKnown(word) && (urls.includes(word) || !word.includes(".") || /^-\w*[oOH]$/.test(argv[at - 1] ?? "")),
  );
  if (!isPlain || urls.length === 0 || !urls.every((url) => URL.canParse(url))) return null;
  return urls.map((url) => ({ kind: "host", name: new URL(url).host }));
}

/** The program, with up to two words that read as subcommands. */
function commandPattern([program = "", ...args]: string[]): GrantCoverage[] | null {
  const isSubcommand = (word: string): boolean => /^[a-z][a-z-]*$/.test(word);
  const end = args.findIndex((word) => !isSubcommand(word));
  const words = args.slice(0, Math.min(2, end < 0 ? args.length : end));
  const isBehindFlags = words.length === 0 && args.some((word) => isSubcommand(word) || !isKnown(word));
  if (isBehindFlags || args.some((word) => RUNS_ANYTHING.test(word))) return null;
  return [{ kind: "command", text: [program, ...words].join(" ") }];
}

/** The grants that together answer this question; none if it stays open. */
export function grantsAnswering(ask: Objection, fingerprint: string, grants: Grant[], place: Place): Grant[] {
  const whole = grants.find((grant) =>
    grant.kind === "exact"
      ? grant.fingerprint === fingerprint && grant.reasons.includes(mask(ask.reason))
      : grant.kind === "window" && isInWindow(ask, grant.covers),
  );
  if (whole) return [whole];
  const patterns = grants.filter(({ kind }) => kind === "pattern");
  const answering = (form: Objection): Grant[] => {
    const found = (patternOf(form, place) ?? []).map((wanted) =>
      patterns.find(({ covers }) => covers.some((cover) => includes(cover, wanted))),
    );
    return found.every((grant) => grant !== undefined) ? found : [];
  };
  const found = answering(ask);
  if (found.length > 0 || ask.effect?.kind !== "start" || !ask.effect.repositories) return found;
  // Without a sandbox, viewing is remembered by its subcommand.
  const { repositories: _, ...effect } = ask.effect;
  return answering({ ...ask, effect });
}

export function includes(cover: GrantCoverage, wanted: GrantCoverage): boolean {
  if (cover.kind === "connect" && (wanted.kind === "connect" || wanted.kind === "host"))
    return isListedHost([cover.host], wanted.kind === "host" ? wanted.name : wanted.host);
  if (cover.kind === "repository" && wanted.kind === "repository") return [ANY, wanted.name].includes(cover.name);
  if (cover.kind !== "path" || wanted.kind !== "path") return JSON.stringify(cover) === JSON.stringify(wanted);
  return cover.access === wanted.access && isWithin(wanted.folder, cover.folder);
}

/** The owner typed these, so they hold for critical calls too. */
function isInWindow({ effect }: Objection, covers: GrantCoverage[]): boolean {
  if (!effect) return false;
  const isNamed = (name: string): boolean =>
    covers.some((cover) => cover.kind === "package" && matchesWord(cover.name, name));
  if (effect.kind === "start" && effect.packages?.length && effect.packages.every(isNamed)) return true;
  return covers.some((cover) => {
    if (cover.kind === "command") return effect.commands.some((argv) => startsAs(cover.text, argv));
    return (
      cover.kind === "path" &&
      effect.kind !== "start" &&
      effect.zone !== "unknown" &&
      isWithin(effect.path, cover.folder)
    );
  });
}
