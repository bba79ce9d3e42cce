import { stat } from "node:fs/promises";
import { join, posix } from "node:path";
import { ifOutOfReach, readSource } from "../files/read.js";
import { configurationNamedBy, configurationOf, extendedBy, standInsFor } from "./checkers.js";
import { readScripts } from "./fields.js";
import { filesRunBy, scriptsBehind, scriptsRunBy } from "./scripts.js";

/**
 * Follows the gate through package scripts, shell scripts and task files to the checkers that it starts. Gives globs
 * for those files and the checkers' configuration. `manifests` are the paths of the workspace's package.json files.
 */
export async function followGate(cwd: string, gate: string, manifests: string[]): Promise<string[]> {
  const globs = new Set<string>();
  const followed = new Set<string>();
  const isNew = (key: string): boolean => !followed.has(key) && Boolean(followed.add(key));
  const steps = [{ folder: ".", text: gate }];
  for (const { folder, text } of steps) {
    for (const glob of configurationOf(text)) globs.add(glob);
    for (const path of below(folder, [...configurationNamedBy(text), ...standInsFor(text)])) globs.add(path);
    for (const path of below(folder, filesRunBy(text)).filter(isNew)) {
      globs.add(path);
      steps.push({ folder, text: (await readScript(cwd, path)).replace(/^\s*#.*/gm, "") });
    }
    for (const name of scriptsRunBy(text).filter((name) => isNew(`#${name}`))) {
      globs.add(`**/package.json#scripts.${name}`);
      for (const manifest of new Set(["package.json", ...manifests])) {
        const scripts = Object.values(scriptsBehind(name, readScripts(await readScript(cwd, manifest))));
        steps.push(...scripts.map((script) => ({ folder: posix.dirname(manifest), text: String(script) })));
      }
    }
  }
  return [...globs];
}

/** The files that these JSON files extend, and that those extend in turn. */
export async function followExtends(cwd: string, paths: string[]): Promise<string[]> {
  const reached = new Set(paths);
  for (const path of reached) {
    for (const base of below(posix.dirname(path), extendedBy(await readScript(cwd, path)))) reached.add(base);
  }
  return [...reached].slice(paths.length);
}

/** Paths from a folder as paths from the workspace, without those that leave it. */
function below(folder: string, paths: string[]): string[] {
  return paths.map((path) => posix.join(folder, path)).filter((path) => !path.startsWith("../"));
}

async function readScript(cwd: string, path: string): Promise<string> {
  const file = join(cwd, path);
  const stats = await stat(file).catch(ifOutOfReach);
  return (stats && (await readSource(file, stats).catch(ifOutOfReach))) ?? "";
}
