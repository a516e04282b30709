import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["server/**/*.test.ts", "components/**/*.test.ts", "e2e/**/*.test.ts"],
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
