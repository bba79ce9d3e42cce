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
    maxWorkers: "100%",
  },
}));
