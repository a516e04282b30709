// Which Pi to run: the one that $MUSTER_PI names, else the user's own on PATH, else the one that ships with Muster.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join, resolve } from "node:path";
import { Problem } from "../../core/errors";
import { installed } from "../../system/install";

const PACKAGE = "@earendil-works/pi-coding-agent";

/** `version` is null for a program that is not from Pi's package. */
export type PiInstall = { command: [string, ...string[]]; version: string | null };

export function locatePi(): PiInstall {
  const named = process.env.MUSTER_PI;
  if (named) {
    if (existsSync(named)) return { command: [resolve(named)], version: versionOf(named) };
    throw new Problem(
      `The agent program pi is missing: MUSTER_PI names ${named}.`,
      "Correct MUSTER_PI, or unset it to use the Pi that ships with Muster.",
    );
  }
  // Another program may be called pi, and an old Pi lacks what the extension needs.
  for (const path of (process.env.PATH ?? "").split(delimiter).map((folder) => resolve(folder, "pi"))) {
    const version = existsSync(path) ? versionOf(path) : null;
    const isOwn = path === installed("node_modules/.bin/pi");
    if (version && !isOwn && isAtLeast(version, "0.74.2")) return { command: [path], version };
  }
  // A clone's lock file holds the last Pi for Node 20, so its build installs Pi 1.x apart.
  const newer = isAtLeast(process.versions.node, "22.19.0") ? [installed("pi-1/node_modules")] : [];
  for (const folder of [...newer, ...(createRequire(import.meta.url).resolve.paths(PACKAGE) ?? [])]) {
    const bin = manifestIn(join(folder, PACKAGE))?.bin.pi;
    const cli = bin && join(folder, PACKAGE, bin);
    if (cli && existsSync(cli)) return { command: [process.execPath, cli], version: versionOf(cli) };
  }
  throw new Problem(
    "The agent program pi is missing from this install of Muster.",
    `Install Muster again, or run: npm install -g ${PACKAGE}`,
  );
}

/**
 * This install's own Pi as the build bundled it, which starts much sooner; any other Pi as it is.
 * It is for rehearsals only: a user's extension would import a second copy of Pi's modules, with state of its own.
 */
export function bundled(pi: PiInstall): PiInstall {
  const bundle = installed("dist/pi/bundle/pi.cjs");
  const own = installed("node_modules", PACKAGE, "dist/cli.js");
  const program = realpathSync(pi.command[1] ?? pi.command[0]);
  const isOwn =
    existsSync(bundle) && existsSync(own) && program === realpathSync(own) && versionOf(bundle) === pi.version;
  return isOwn ? { ...pi, command: [process.execPath, bundle] } : pi;
}

function isAtLeast(version: string, oldest: string): boolean {
  return version.localeCompare(oldest, "en", { numeric: true }) >= 0;
}

function manifestIn(folder: string): { name: string; version: string; bin: { pi?: string } } | null {
  const file = join(folder, "package.json");
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : null;
}

function versionOf(program: string): string | null {
  for (let folder = dirname(realpathSync(program)); folder !== dirname(folder); folder = dirname(folder)) {
    const manifest = manifestIn(folder);
    if (manifest?.name) return manifest.name === PACKAGE ? manifest.version : null;
  }
  return null;
}
