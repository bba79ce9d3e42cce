import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { defineConfig, type Options } from "tsup";
import app from "../../tsup.app.js";
import { codeCachePath, compile, STAMP_LENGTH } from "./src/start/code-cache.js";

const QUICK = "dist/quick.cjs";

/** V8 caches only the functions that it has compiled, and by default compiles each at its first call. */
async function writeCodeCache(): Promise<void> {
  const built = await readFile(QUICK, "utf8");
  const source = `${built}// ${createHash("sha256").update(built).digest("hex").slice(0, STAMP_LENGTH)}`;
  await writeFile(QUICK, source);
  setFlagsFromString("--no-lazy");
  const script = compile(QUICK, source);
  setFlagsFromString("--lazy");
  await writeFile(codeCachePath(QUICK, source), script.createCachedData());
}

export default defineConfig([
  // The two builds run at once, so this one must not clean away the other's files.
  { ...(app as Options), clean: ["!*.cjs"] },
  {
    entry: ["src/start/launch.ts", "src/start/quick.ts"],
    format: "cjs",
    target: "node20",
    removeNodeProtocol: false,
    // With its blanks minified too, publint takes the bundle for an ES module.
    minifyIdentifiers: true,
    minifySyntax: true,
    onSuccess: writeCodeCache,
  },
]);
