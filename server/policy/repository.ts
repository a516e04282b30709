// What the gate asks of the owner's repository, for the few commands that it bears on.
import { spawnSync } from "node:child_process";

function ask(repo: string, ...args: string[]): string {
  return spawnSync("git", ["-C", repo, ...args], { encoding: "utf8" }).stdout ?? "";
}

/** The addresses of its remotes, by their names. */
export function remotesOf(repo: string): Map<string, string> {
  const entries = ask(repo, "config", "-z", "--get-regexp", "^remote\\..*\\.url$").matchAll(
    /remote\.(.*?)\.url\n([^\0]*)/g,
  );
  return new Map([...entries].map(([, name = "", url = ""]): [string, string] => [name, url]).toReversed());
}

/** Whether it has this branch, and no checkout is on it. Git lets a worktree switch to no other that exists. */
export function hasIdleBranch(repo: string, name: string): boolean {
  const listed = ask(repo, "for-each-ref", "--format=%(refname) %(worktreepath)", `refs/heads/${name}`);
  return listed.split("\n").includes(`refs/heads/${name} `);
}
