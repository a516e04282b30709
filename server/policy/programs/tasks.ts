// The project's own tools, scripts and targets. A package script is followed; anything else is judged by its name.
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { UNKNOWN } from "../effect";
import { does, type Invocation, paths, script, type Use, within } from "./use";

const OUTPUT_FLAG =
  /^(-o|-B|--?(\w+_out|out|output|out-?dir|out-?file|output-?(dir|file|path)|(pack-)?dest(ination)?|(target|build|dist|cache|site)-dir|junit-?xml|basetemp|coverprofile)|DESTDIR|PREFIX)$/i;
const FOLDER_FLAG = /^(--cwd|--root|--rootdir|--project|--manifest-path|--directory)$/;
const REWRITE_FLAG = /^(--(fix|write|apply|in-place|update-?snapshots?)|--autocorrect(-all)?)$/i;
const PUBLISHING = /(^|[:_./-])(deploy|publish|release|upload|push|jib)($|[:_.-](?!(notes|check|test|dry)\b))/i;
const ONLY_CHECKS =
  /(^|[:_.-])(test|spec|(?<!jib:)build|check|lint|assemble|bundle|compile|verify|validate)s?([:_.-]|$)/i;
const DESTROYING =
  /^(db|database|ecto|schema|migrate|doctrine|flyway)\b.*\b(drop|reset|wipe|purge|fresh|refresh|truncate|clean|nuke|load|rollback)|\b(drop|reset|wipe)[:_-]?(db|database|all)\b|^(flush|destroy|downgrade)$/i;
/** Far above any real package.json. */
const MAX_MANIFEST = 1_000_000;
const Manifest = z.object({ scripts: z.record(z.string(), z.unknown()) });

/** A tool that works on the project in the current folder. */
export function tool({ args }: Invocation): Use[] {
  const words = args.flatMap((arg) => {
    if (/^-o[/.]/.test(arg)) return ["-o", arg.slice(2)];
    return /^(-[\w-]+|DESTDIR|PREFIX)=/.test(arg) ? arg.split(/=(.*)/s, 2) : [arg];
  });
  const rewrites = words.some((word) => REWRITE_FLAG.test(word));
  const named = words.flatMap((word, index): Use[] => {
    const flag = words[index - 1] ?? "";
    if (word.startsWith("-") || /^(-t|-k|-run|--grep|--testNamePattern)$/.test(flag)) return [];
    if (OUTPUT_FLAG.test(flag)) return paths("write", [word]);
    if (FOLDER_FLAG.test(flag)) return paths("run", [word]);
    return word.includes(UNKNOWN) || /[\n]/.test(word) ? [] : paths(rewrites ? "write" : "read", [word]);
  });
  return [...paths("run", ["."]), ...paths("write", rewrites ? ["."] : []), ...named];
}

/** Scripts or targets, by their names. */
export function task(names: string[], call: Invocation): Use[] {
  const words = names.map((name) => basename(name).replace(/([a-z])([A-Z])/g, "$1-$2"));
  const named = (pattern: RegExp) =>
    names[
      words.findIndex((word) => pattern.test(word) && (!ONLY_CHECKS.test(word) || /[:_-](and|then)[:_-]/.test(word)))
    ];
  const subject = (name: string) => (call.name.endsWith(basename(name)) ? call.name : `${call.name} ${name}`);
  const [publishing, destroying] = [named(PUBLISHING), named(DESTROYING)];
  const rewrites = words.some((word) => /(^|[:_-])(fix|format|fmt)$/.test(word));
  return [
    ...(publishing ? does("publish", subject(publishing)) : []),
    ...(destroying ? does("administer", subject(destroying)) : []),
    ...(words.some((word) => word.includes(UNKNOWN)) ? does("unresolved", `what ${call.name} would run`) : []),
    ...tool(call),
    ...paths("write", rewrites ? ["."] : []),
  ];
}

/** The words that tell a script with many jobs which one to do, as in `manage.py flush`. */
export function jobsOf(args: string[]): string[] {
  const end = args.findIndex((arg) => !/^[a-z][\w:-]*$/i.test(arg) || /^(test|help)$/.test(arg));
  return args.slice(0, end < 0 ? 3 : Math.min(end, 3));
}

/** What these scripts of the nearest package.json run. `args` go to the one named `main`. */
export function packageScripts(names: string[], main = "", args: string[] = []): Use[] {
  const quoted = args.map((arg) => ` '${arg.replaceAll("'", "'\\''")}'`).join("");
  const uses = (cwd: string): Use[] => {
    const { folder, scripts } = manifestAbove(cwd);
    const sources = names.flatMap((name) => {
      const source = Object.hasOwn(scripts, name) ? scripts[name] : undefined;
      return typeof source === "string" ? [source + (name === main ? quoted : "")] : [];
    });
    return within(
      [folder],
      sources.flatMap((source) => script(source)),
    );
  };
  return [{ kind: "there", uses }];
}

function manifestAbove(folder: string): { folder: string; scripts: Record<string, unknown> } {
  const file = join(folder, "package.json");
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    const isTop = dirname(folder) === folder || statSync(join(folder, ".git"), { throwIfNoEntry: false });
    if (!stats && !isTop) return manifestAbove(dirname(folder));
    // Reading a pipe would never end.
    if (stats?.isFile() && stats.size < MAX_MANIFEST)
      return { folder, ...Manifest.parse(JSON.parse(readFileSync(file, "utf8"))) };
  } catch {
    // A manifest that cannot be read runs no scripts.
  }
  return { folder, scripts: {} };
}
