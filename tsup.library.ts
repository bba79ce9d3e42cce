import { defineConfig } from "tsup";

/** Builds a package. Its `dependencies` stay imports; a private package, as a dev dependency, is bundled in. */
export default defineConfig({
  entry: ["src/index.ts"],
  format: "esm",
  target: "node20",
  removeNodeProtocol: false,
  dts: true,
  clean: true,
});
