import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "{soak,checks}/test/**/*.test.ts"],
    setupFiles: ["./packages/testkit/src/setup.ts"],
    // These are life limits for a busy machine. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
});
