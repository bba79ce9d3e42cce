import { readFile, realpath } from "node:fs/promises";
import { defineConfig, type Options } from "tsup";
import library from "../../tsup.library.js";

/**
 * What proper-lockfile gets in place of its own imports. On import, graceful-fs replaces `fs.close` and
 * `process.cwd`, and signal-exit replaces `process.emit` and listens for every fatal signal. We need neither:
 * we pass our own `fs`, and a lock left at exit names a dead owner. `path` is here so that the bundle needs no `require`.
 */
const STAND_INS: Record<string, string> = {
  "graceful-fs": "module.exports = {};",
  "signal-exit": "module.exports = () => {};",
  path: 'export { resolve } from "node:path";',
};

const standIns: NonNullable<Options["esbuildPlugins"]>[number] = {
  name: "stand-ins",
  setup(build) {
    build.onResolve({ filter: /^(graceful-fs|signal-exit|path)$/ }, ({ path }) => ({
      path,
      namespace: "stand-in",
    }));
    build.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => ({ contents: STAND_INS[path] }));
  },
};

export default defineConfig(async () => {
  const bundled = await realpath(new URL("node_modules/proper-lockfile", import.meta.url));
  const licences = await Promise.all([
    readFile(`${bundled}/LICENSE`, "utf8"),
    readFile(`${bundled}/../retry/License`, "utf8"),
  ]);
  return {
    ...(library as Options),
    noExternal: ["proper-lockfile"],
    esbuildPlugins: [standIns],
    footer: { js: `/*! Includes proper-lockfile and retry.\n\n${licences.join("\n")}*/` },
  };
});
