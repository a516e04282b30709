// Plans for tests, and a small project with one check that a plan's tasks can break.
import { join } from "node:path";
import { write } from "./projects";

/** Its check holds while the numbers in `*.n` files add up to 10 or less. */
export const TALLY = {
  "base.n": "1\n",
  "notes.txt": "first\n",
  "tally.sh": "#!/bin/sh\ntest $(cat *.n | awk '{ sum += $1 } END { print sum }') -le 10\n",
  ".muster/muster.yaml": "checks:\n  tally: { run: ./tally.sh, retries: 0 }\n",
};

/** `fields` are the task's own, by their names in a plan. */
export function task(id, fields = {}) {
  const { Verify, ...rest } = {
    Type: "write",
    Agent: "builder",
    "Depends On": "None",
    Verify: `test -f ${id}.n`,
    ...fields,
  };
  const lines = Object.entries(rest).map(([name, value]) => `  **${name}**: ${value}`);
  const verify = Verify
    ? ["  **Verify**:", "  ```bash", ...Verify.split("\n").map((line) => `  ${line}`), "  ```"]
    : [];
  return [`- [ ] ${id} Do ${id}`, ...lines, ...verify].join("\n");
}

export const plan = (...tasks) => `## TaskList\n\n${tasks.join("\n\n")}\n`;

export function planFile(world, ...tasks) {
  world.write(world.dir, { "plan.md": plan(...tasks) });
  return join(world.dir, "plan.md");
}

export const done = { claim: { summary: "feat: do the task" } };

/** The steps that do the task `id`, by writing its number. */
export const does = (id, number = 1) => [write(`${id}.n`, `${number}\n`), done];
