// A throw-away world for one test: a home, a state folder and repositories, with an environment built from nothing.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa, execaSync } from "execa";
import { stringify } from "yaml";
import { serve } from "./server";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The pinned agent programs come first, so that the machine's own are never started. */
const PATH = [join(ROOT, "node_modules/.bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter);

export type World = ReturnType<typeof makeWorld>;

/** Pi as npm installed it, which takes seconds to start. It is for tests of what a user has set up in Pi. */
export const INSTALLED_PI = join(ROOT, "node_modules/.bin/pi");
const BUNDLED_PI = join(ROOT, "dist/pi/bundle/pi.cjs");

const CLI = join(ROOT, "dist/cli.js");

/** With `host`, it is a folder in that world, and uses that world's home and state folder. */
export function makeWorld({ cli = CLI, node = process.execPath, host = undefined } = {}) {
  // Every test runs in a path with a space and an accent.
  const dir = realpathSync(mkdtempSync(join(host?.dir ?? tmpdir(), "muster é-")));
  const [home, state] = [join(host?.dir ?? dir, "home"), join(host?.dir ?? dir, "state")];
  const env: Record<string, string> = { PATH, HOME: home, MUSTER_HOME: state, LANG: "C.UTF-8" };
  // Mutants would multiply the time of every run.
  env.MUSTER_MUTATION_SECONDS = "0";
  // The same Pi on every Node, though a clone prefers Pi 1.x where that can run.
  if (cli === CLI) env.MUSTER_PI = BUNDLED_PI;
  const cleanUps = [];
  let count = 0;

  function write(folder, files) {
    for (const [path, content] of Object.entries<string>(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
    }
  }
  write(home, {
    ".gitconfig": "[user]\nname = Owner\nemail = owner@example.invalid\n",
    ".npmrc": "update-notifier=false\n",
  });

  const git = (repo, ...args) => execaSync("git", args, { cwd: repo, env, extendEnv: false }).stdout;

  const world = {
    dir,
    home,
    state,
    env,
    write,
    git,
    /** The command through which Muster is started, if any. */
    prefix: [],
    cli,
    /** A repository on `main` with one commit of these files. */
    repo(files, name = `repo ${++count}`) {
      const repo = join(dir, name);
      mkdirSync(repo);
      write(repo, files);
      git(repo, "init", "-q", "-b", "main");
      git(repo, "add", "-A");
      git(repo, "commit", "-q", "--allow-empty", "-m", "chore: start");
      return repo;
    },
    /** Writes a YAML file outside every repository, and gives its path. */
    yaml(value) {
      const file = join(dir, `file-${++count}.yaml`);
      writeFileSync(file, typeof value === "string" ? value : stringify(value));
      return file;
    },
    muster(args, options = {}) {
      const [file, ...first] = [...world.prefix, node, world.cli];
      const child = execa(file, [...first, ...args], {
        cwd: dir,
        env,
        extendEnv: false,
        reject: false,
        ...options,
      });
      cleanUps.push(() => (child.kill() ? child : undefined));
      return child;
    },
    /** An unattended rehearsal from the command line. */
    async rehearse(repo, script, ...flags) {
      const args = ["run", repo, "--goal", "Fix the bug", "--rehearse", world.yaml(script), "--unattended", "--json"];
      const { exitCode, stdout, stderr } = await world.muster([...args, ...flags]);
      const result = JSON.parse(stdout);
      return { ...result, exitCode, stderr, codes: result.reasons?.map(({ code }) => code) };
    },
    async serve(args = []) {
      const server = await serve(world, args);
      cleanUps.push(server.close);
      return server;
    },
    async dispose() {
      for (const cleanUp of cleanUps.reverse()) await cleanUp();
      // A program that was told to end may still save its settings. Unlike `rmSync`, `rm` empties the folder again.
      await rm(dir, { recursive: true, force: true, maxRetries: 15 });
    },
  };
  return world;
}
