import { defineConfig, type Options } from "tsup";
import app from "../../tsup.app.js";
import { writeBytecode } from "./build/bytecode.js";
import { PARTS, QUICK_COMMANDS } from "./src/start/bundles.js";

/** Only `install` and `doctor` use these. Without this, their top-level code would come along into a hook. */
const leaveOutUnused: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "leave-out-unused",
  setup({ onResolve }) {
    onResolve({ filter: /^(jsonc-parser|smol-toml|execa)$/ }, () => ({ external: true, sideEffects: false }));
  },
};

export default defineConfig([
  // The two builds run at once, so this one must not clean away the other's files.
  { ...(app as Options), clean: ["!*.cjs", "!*.bundle"] },
  {
    entry: {
      launch: "src/start/launch.ts",
      ...Object.fromEntries(QUICK_COMMANDS.map((name) => [name, `src/start/entries/${name}.ts`])),
      ...Object.fromEntries(PARTS.map((name) => [name, `../../packages/${name}/dist/index.js`])),
    },
    external: PARTS.map((name) => `@handrail/${name}`),
    esbuildPlugins: [leaveOutUnused],
    format: "cjs",
    target: "node20",
    removeNodeProtocol: false,
    minify: true,
    esbuildOptions(options) {
      options.supported = { "dynamic-import": false };
    },
    onSuccess: writeBytecode,
  },
]);
