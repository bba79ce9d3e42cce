import { defineConfig } from "tsup";

/** The editor loads an extension with `require`, and provides the module `vscode` itself. */
export default defineConfig({
  entry: ["src/extension.ts"],
  format: "cjs",
  target: "node20",
  external: ["vscode"],
  removeNodeProtocol: false,
  shims: true,
  clean: true,
});
