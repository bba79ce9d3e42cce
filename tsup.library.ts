import { readFileSync } from "node:fs";
import { defineConfig } from "tsup";

const isPublished = !JSON.parse(readFileSync("package.json", "utf8")).private;

/** Builds a package. Its `dependencies` stay imports; a private package, as a dev dependency, is bundled in. */
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  // A private package's types are its source. `tsc` checks the whole tree once, so the build need not.
  dts: isPublished && { entry: "src/index.ts", compilerOptions: { noCheck: true } },
  clean: true,
});
