// A remote on the disk, and a stand-in for `gh` that writes down what it is given.
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";

export const PULL_REQUEST = "https://code.example.invalid/pull/7";

/** Call it before the server starts. */
export function useGitHub(world, repo) {
  const remote = join(world.dir, "hub.git");
  world.git(world.dir, "init", "-q", "--bare", remote);
  world.git(repo, "remote", "add", "origin", remote);
  const script = `#!/bin/sh
[ "$1" = --version ] && exit
cd "$(dirname "$0")"
if [ "$2" = create ] && [ -f args ]; then echo "a pull request for the branch already exists:\n${PULL_REQUEST}" >&2; exit 1; fi
printf '%s\\n' "$@" > args
cat > body
echo ${PULL_REQUEST}
`;
  world.write(world.dir, { "bin/gh": script });
  world.env.PATH = `${join(world.dir, "bin")}${delimiter}${world.env.PATH}`;
  const read = (name) => readFileSync(join(world.dir, "bin", name), "utf8");
  return { remote, asked: () => ({ args: read("args").trimEnd().split("\n"), body: read("body") }) };
}
