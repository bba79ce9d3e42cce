import { defineConfig } from "tsup";

/** Builds an app with all that it uses bundled in, split at each `import()` so that start-up loads little. */
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  splitting: true,
  clean: true,
  // BullMQ can use these in place of ioredis, and msgpackr has a native helper that it does without.
  external: ["pg", "@valkey/valkey-glide", "msgpackr-extract"],
  banner: {
    // Bundled CommonJS dependencies still call `require` for Node's own modules.
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
