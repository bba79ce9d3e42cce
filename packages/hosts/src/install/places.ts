import { createHash } from "node:crypto";
import { rmdir } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { findCheckout } from "@handrail/basics";
import type { Host } from "../hosts/host.js";

/** Which settings `installHooks` and `uninstallHooks` edit. By default, the project's. */
export interface PlaceOptions {
  /** The project. Default: the current folder. */
  cwd?: string;
  /** The user's own settings, which hold in every project. */
  global?: boolean;
  /** This file. */
  file?: string;
  /** Write nothing, and return what would be written. */
  dryRun?: boolean;
  /** Says where hosts keep their settings. Default: this process's. */
  env?: NodeJS.ProcessEnv;
}

/** A file for hooks. */
export interface Place {
  path: string;
  /** Set where a file of the user's holds the hooks of one project. */
  within?: string;
}

/** The file that hooks go into, and then those that an earlier release may have put them in. */
export async function placesFor(host: Host, options: PlaceOptions): Promise<[Place, ...Place[]]> {
  const { cwd = ".", env = process.env } = options;
  if (options.file !== undefined) return [{ path: resolve(cwd, options.file) }];
  if (options.global) return [userPlace(host, env)];
  // Copilot reads the top folder's alone.
  const root = host.name === "copilot" ? (await findCheckout(cwd))?.root : undefined;
  return projectPlaces(host, root ?? resolve(cwd), env);
}

/** The file whose hooks hold everywhere. */
export function userPlace({ settings }: Host, env: NodeJS.ProcessEnv): Place {
  return { path: resolve(settings.home(env), settings.userFile) };
}

/** The files that may hold a project's hooks, today's first. */
export function projectPlaces(host: Host, project: string, env: NodeJS.ProcessEnv): [Place, ...Place[]] {
  const { projectFile, formerProjectFile } = host.settings;
  const user = userPlace(host, env).path;
  if (projectFile === undefined) {
    const suffix = createHash("sha256").update(project).digest("hex").slice(0, 8);
    // A module holds one command, so each project has its own.
    return [{ path: user.replace(/\.js$/, `-${suffix}.js`), within: project }];
  }
  const former = formerProjectFile === undefined ? [] : [{ path: join(project, formerProjectFile) }];
  return [{ path: join(project, projectFile) }, ...former];
}

/** Removes the host's own folders around a file that is gone, such as `.claude`, as far as they are empty. */
export async function removeHostFolders({ settings }: Host, path: string): Promise<void> {
  const usual = dirname(join(settings.projectFile ?? "."));
  if (!dirname(path).endsWith(sep + usual)) return;
  let folder = path;
  for (const _ of usual.split(sep)) {
    folder = dirname(folder);
    await rmdir(folder).catch(() => {});
  }
}
