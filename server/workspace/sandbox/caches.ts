// Package managers keep caches in the home folder, which the sandbox makes read-only. Each repository gets its own instead.

import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { mask } from "../../policy/secrets";
import type { Env } from "../../system/environment";
import { sha256 } from "../../system/hash";
import { privateFolder } from "../../system/home";

const FOLDERS = {
  XDG_CACHE_HOME: "cache",
  XDG_STATE_HOME: "state",
  npm_config_cache: "npm",
  // Elsewhere node-gyp follows XDG_CACHE_HOME.
  ...(process.platform === "darwin" && { npm_config_devdir: "node-gyp" }),
  PNPM_HOME: "pnpm",
  YARN_GLOBAL_FOLDER: "yarn",
  YARN_CACHE_FOLDER: "yarn-cache",
  BUN_INSTALL_CACHE_DIR: "bun",
  PIP_CACHE_DIR: "pip",
  UV_CACHE_DIR: "uv",
  GOCACHE: "go-build",
  GOPATH: "go",
  GOMODCACHE: "go/pkg/mod",
  CARGO_HOME: "cargo",
  GRADLE_USER_HOME: "gradle",
  MAVEN_USER_HOME: "maven-wrapper",
  COMPOSER_CACHE_DIR: "composer",
  GEM_HOME: "gems",
  GEM_SPEC_CACHE: "gem-specs",
  BUNDLE_USER_CACHE: "bundler",
  DOTNET_CLI_HOME: "dotnet",
  NUGET_PACKAGES: "nuget/packages",
  NUGET_HTTP_CACHE_PATH: "nuget/http",
  NUGET_PLUGINS_CACHE_PATH: "nuget/plugins",
};

/** Settings, and downloads too large to repeat, are linked in from the user's own; the links are read-only. */
const LINKED = {
  "cache/ms-playwright": ".cache/ms-playwright",
  "cache/Cypress": ".cache/Cypress",
  "cargo/config.toml": ".cargo/config.toml",
  "cargo/config": ".cargo/config",
  "dotnet/.nuget/NuGet/NuGet.Config": ".nuget/NuGet/NuGet.Config",
};

/** `npmrc` is where to keep a copy of the user's npm settings without their credentials. */
export function cacheEnv(folder: string, npmrc: string): Env {
  // Once a command has written here, Muster never does again: any name may be a link by then.
  if (mkdirSync(folder, { recursive: true })) {
    for (const [name, source] of Object.entries(LINKED).filter(([, path]) => existsSync(join(homedir(), path)))) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      symlinkSync(join(homedir(), source), join(folder, name));
    }
  }
  const env: Env = Object.fromEntries(Object.entries(FOLDERS).map(([name, path]) => [name, join(folder, path)]));
  // The gems that the user has stay in reach. An empty last entry stands for Ruby's own folders.
  if (process.env.GEM_HOME) env.GEM_PATH = `${process.env.GEM_HOME}:${process.env.GEM_PATH ?? ""}`;
  const unsplit = withoutSpaces(folder);
  if (unsplit) env.MAVEN_OPTS = `${process.env.MAVEN_OPTS ?? ""} -Dmaven.repo.local=${join(unsplit, "maven")}`.trim();

  const settings = join(homedir(), ".npmrc");
  if (!existsSync(settings)) return env;
  const lines = readFileSync(settings, "utf8").split("\n");
  const harmless = lines.filter((line) => !/_auth|_password|^\s*key\b/i.test(line) && mask(line) === line).join("\n");
  if (!existsSync(npmrc) || readFileSync(npmrc, "utf8") !== harmless) writeFileSync(npmrc, harmless);
  return { ...env, npm_config_userconfig: npmrc };
}

/** Maven splits its options at spaces, quoted or not, so it is given a link. Null where none can be made. */
function withoutSpaces(folder: string): string | null {
  if (!/\s/.test(folder)) return folder;
  try {
    const links = privateFolder(`/var/tmp/muster-links-${process.getuid?.()}`, "Remove it.");
    const link = join(links, sha256(folder).slice(0, 12));
    if (existsSync(link)) return link;
    for (const name of readdirSync(links))
      if (!existsSync(join(links, name))) rmSync(join(links, name), { force: true });
    symlinkSync(folder, link);
    return link;
  } catch {
    // Only Maven needs it, so every other command still runs.
    return null;
  }
}
