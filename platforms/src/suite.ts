import { cp } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Finished } from "@handrail/testkit";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { GROUPS, type Group } from "./scenarios/index.js";

/** A system on which scenarios run. */
export interface Machine {
  /** An empty folder that its Node can read. */
  folder: string;
  /** Runs a script in that folder with its Node. */
  runNode(script: string, args: string[]): Promise<Finished>;
}

/** The life limit of one scenario. */
export const LIFE_MS = 400_000;
/** The life limit of a machine's set-up, which may have to install and compile. */
export const SET_UP_MS = 3_000_000;

// Bundled CommonJS dependencies call `require`.
const BANNER = 'import { createRequire as __r } from "node:module"; const require = __r(import.meta.url);';
const ours = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** Puts the built apps, and the scenarios with the built packages, in a folder that needs no `node_modules`. */
async function stage(folder: string): Promise<void> {
  for (const app of ["cli", "minimal-agent"])
    for (const part of ["bin", "dist", "package.json"])
      await cp(ours(`../../apps/${app}/${part}`), join(folder, "apps", app, part), { recursive: true });
  await build({
    entryPoints: { main: ours("main.ts"), packages: ours("packages.ts") },
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    banner: { js: BANNER },
    logLevel: "error",
  });
}

/** Makes a test of each scenario in `groups`, which runs in a process of its own on the machine. */
export function testOn(name: string, prepare: () => Promise<Machine>, groups: Group[]): void {
  describe(name, () => {
    let machine: Machine;
    beforeAll(async () => {
      machine = await prepare();
      await stage(machine.folder);
    }, SET_UP_MS);

    for (const group of groups)
      for (const scenario of Object.keys(GROUPS[group]))
        test(`${group}: ${scenario}`, { timeout: 2 * LIFE_MS }, async () => {
          const { stdout, stderr } = await machine.runNode("main.mjs", [group, scenario]);
          expect(stdout.trim(), stderr).toBe("passed");
        });
  });
}
