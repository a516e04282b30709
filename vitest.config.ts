import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { dueGroups, GROUPS } from "./scripts/slow-tests.mjs";

const due = dueGroups();

/** Short files with long tests. */
const SLOW = /e2e\/(install|show-piece|upgrade|other-user|kills|factories)\./;

/** Vitest starts the largest files first. With the unit tests last, no worker idles behind a slow file at the end. */
class SlowestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(SLOW.test(moduleId)) + Number(moduleId.includes("/e2e/"));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}

export default defineConfig({
  test: {
    sequence: { sequencer: SlowestFirst },
    include: ["server/**/*.test.ts", "components/**/*.test.ts", "e2e/**/*.test.ts"],
    tags: Object.keys(GROUPS).map((name) => ({ name, skip: !due.includes(name) })),
    // Tests wait on events; these limits only end one that would never finish.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 90_000 } },
    // Twice as many as CI has cores, since a test spends part of its time waiting.
    maxWorkers: 4,
    // No test mocks a module, so files can share what a worker has loaded.
    isolate: false,
  },
});
