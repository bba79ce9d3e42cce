import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// The mode is a file's suffix. `*.test.ts` needs only Node and git; `--mode queue` runs `*.queue.ts`, and so on.
export default defineConfig(({ mode }) => ({
  test: {
    include: [
      `{packages,apps}/*/test/**/*.${mode}.ts`,
      `{soak,replay,checks,platforms}/test/**/*.${mode}.ts`,
    ],
    setupFiles: ["./packages/testkit/src/setup.ts"],
    // These are life limits for a busy machine. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // The report names each test that takes longer.
    slowTestThreshold: 10_000,
    // About half of a test's time is spent waiting, so one worker a core would leave the cores half idle.
    maxWorkers: mode === "test" ? availableParallelism() + 3 : "100%",
    // Node reads these certificates at every start, which doubles its cost, and these tests reach only loopback.
    env: mode === "test" ? { NODE_EXTRA_CA_CERTS: "" } : {},
    // What is built, Node loads by itself, as it does for a user.
    server: { deps: { external: [/\/packages\/[\w-]+\/dist\//] } },
  },
}));
