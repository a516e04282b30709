// The environments in which Muster starts other programs.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

export type Env = Record<string, string>;

/** These tie a program to whatever started Muster: an npm script, a git hook, a test runner, a terminal, a queue. */
const INHERITED_BY_ACCIDENT =
  /^(npm_(package|lifecycle)_|npm_config_local_prefix$|INIT_CWD$|NODE_TEST_CONTEXT$|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$|CLAUDECODE$|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|SSE_PORT)$|MUSTER_SEAT$|MUSTER_TEMPORAL_|TMUX|TERM_PROGRAM|OLDPWD$|PWD$)/;

function pick(keep: (name: string) => boolean): Env {
  const entries = Object.entries(process.env);
  return Object.fromEntries(
    entries.flatMap(([name, value]) =>
      value !== undefined && keep(name) ? [[name, name === "PATH" ? absoluteFirst(value) : value]] : [],
    ),
  );
}

/** Programs start in a worktree and outside the sandbox, where an entry such as `.` would find an agent's file first. */
function absoluteFirst(path: string): string {
  const folders = path.split(delimiter);
  return [...folders.filter(isAbsolute), ...folders.filter((folder) => !isAbsolute(folder))].join(delimiter);
}

export function userEnv(): Env {
  return pick((name) => !INHERITED_BY_ACCIDENT.test(name));
}

const FORGE_TOKEN = /^((GITEA|FORGEJO|GH|GITHUB|GITLAB|GLAB)_(\w+_)?(TOKEN|PAT)|OAUTH_TOKEN|CI_JOB_TOKEN)$/i;

export function isForgeToken(name: string): boolean {
  return FORGE_TOKEN.test(name);
}

/** For agents, and for whatever runs their code. Only Muster itself speaks to a forge as the owner. */
export function workEnv(): Env {
  return pick((name) => !INHERITED_BY_ACCIDENT.test(name) && !isForgeToken(name));
}

export function forgeTokens(): Env {
  return pick(isForgeToken);
}

const HARMLESS = /^(PATH|LANG|LC_\w+|TZ|USER|LOGNAME|SHELL|NODE_PATH|JAVA_HOME|GOROOT|VIRTUAL_ENV)$/;

/** Version managers look for their toolchains under the home folder unless these say where they are. */
const TOOLCHAINS = { RUSTUP_HOME: ".rustup", PYENV_ROOT: ".pyenv", VOLTA_HOME: ".volta", ASDF_DATA_DIR: ".asdf" };

/** Built from an allow-list, around a throw-away home: no credential can be in it. */
export function bareEnv(home: string): Env {
  const toolchains = Object.entries(TOOLCHAINS)
    .map(([name, folder]) => [name, process.env[name] ?? join(homedir(), folder)] as const)
    .filter(([, path]) => existsSync(path));
  return {
    ...pick((name) => HARMLESS.test(name)),
    ...Object.fromEntries(toolchains),
    HOME: home,
    npm_config_update_notifier: "false",
  };
}
