import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { defineConfig, type Options } from "tsup";
import app from "../../tsup.app.js";
import { codeCachePath, compile, PARTS, STAMP_LENGTH } from "./src/start/code-cache.js";

/** V8 caches only the functions that it has compiled, and by default compiles each at its first call. */
async function writeCodeCache(name: string): Promise<void> {
  const path = `dist/${name}.cjs`;
  const built = await readFile(path, "utf8");
  const source = `${built}// ${createHash("sha256").update(built).digest("hex").slice(0, STAMP_LENGTH)}`;
  await writeFile(path, source);
  setFlagsFromString("--no-lazy");
  const script = compile(path, source);
  setFlagsFromString("--lazy");
  await writeFile(codeCachePath(path, source), script.createCachedData());
}

/** Only `install` and `doctor` use these. Without this, their top-level code would come along into a hook. */
const leaveOutUnused: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "leave-out-unused",
  setup({ onResolve }) {
    onResolve({ filter: /^(jsonc-parser|smol-toml|execa)$/ }, () => ({ external: true, sideEffects: false }));
  },
};

export default defineConfig([
  // The two builds run at once, so this one must not clean away the other's files.
  { ...(app as Options), clean: ["!*.cjs"] },
  {
    entry: {
      launch: "src/start/launch.ts",
      quick: "src/start/quick.ts",
      ...Object.fromEntries(PARTS.map((name) => [name, `../../packages/${name}/dist/index.js`])),
    },
    external: PARTS.map((name) => `@handrail/${name}`),
    esbuildPlugins: [leaveOutUnused],
    format: "cjs",
    target: "node20",
    removeNodeProtocol: false,
    // With its blanks minified too, publint takes a bundle for an ES module.
    minifyIdentifiers: true,
    minifySyntax: true,
    esbuildOptions(options) {
      options.supported = { "dynamic-import": false };
    },
    async onSuccess() {
      for (const name of ["quick", ...PARTS]) await writeCodeCache(name);
    },
  },
]);
