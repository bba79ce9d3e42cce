import { resolve } from "node:path";
import { checkPath, demand, hasCode } from "@handrail/basics";
import type { Host } from "../hosts/host.js";
import { type HostName, hostNamed } from "../hosts/hosts.js";
import { hideFromGit, isTracked, showToGit } from "./exclude.js";
import { hookCommand } from "./hook-command.js";
import { forgetOriginal, keepOriginal } from "./original.js";
import { type Place, type PlaceOptions, placesFor, removeHostFolders, userPlace } from "./places.js";
import { type Change, planChange } from "./plan.js";
import { writeSettingsFile } from "./settings-file.js";

/** What `installHooks` takes. */
export interface InstallOptions extends PlaceOptions {
  /** The `handrail` command's `bin/handrail.js`, which the hooks run with this Node. */
  script: string;
  /** Have the hooks refuse nothing. */
  recordOnly?: boolean;
  /** Checkouts whose files git must not rewrite at all. */
  protectedRoots?: readonly string[];
}

/** What a dry run would write to `file`. Null would remove it. */
export interface DryRun {
  status: "dry-run";
  file: string;
  text: string | null;
}

/** `nextStep` is what the person must still do, and `warnings` say where the hooks fall short. */
export type InstallResult =
  | { status: "installed" | "unchanged"; file: string; title: string; nextStep: string; warnings: string[] }
  | DryRun;

/** `file` is the first of the `files` that held hooks. */
export type UninstallResult =
  { status: "removed" | "unchanged"; file: string; files: string[]; title: string } | DryRun;

/** Adds our hooks to a host's settings, in place of any older ones. */
export async function installHooks(name: HostName, options: InstallOptions): Promise<InstallResult> {
  const host = hostNamed(name);
  const { script, recordOnly, protectedRoots = [], cwd = ".", env = process.env } = options;
  checkPath("script", script);
  demand(
    !recordOnly || protectedRoots.length === 0,
    "protectedRoots",
    "empty with recordOnly",
    protectedRoots,
  );
  const [place, ...former] = await placesFor(host, options);
  const flags = [
    recordOnly ? "--record-only" : "--guard",
    ...protectedRoots.flatMap((root) => ["--protect", resolve(cwd, root)]),
    ...(place.within ? ["--within", place.within] : []),
  ];
  const command = await hookCommand(host, resolve(script), flags, env);
  const change = await planChange(place, host.settings.hooks, command);
  const changes = [change, ...(await planFormer(former, host, env))].filter(
    ({ file, text }) => text !== file.text,
  );
  if (options.dryRun && changes.length > 0) return { status: "dry-run", file: place.path, text: change.text };
  for (const each of changes) await apply(each, host);
  return {
    status: changes.length > 0 ? "installed" : "unchanged",
    file: place.path,
    title: host.title,
    nextStep: host.settings.nextStep,
    warnings: await warningsFor(host, place, options),
  };
}

/** Takes our hooks out again. */
export async function uninstallHooks(name: HostName, options: PlaceOptions = {}): Promise<UninstallResult> {
  const host = hostNamed(name);
  const places = await placesFor(host, options);
  const planned = await Promise.all(places.map((place) => planChange(place, host.settings.hooks)));
  const changes = planned.filter(({ file, text }) => text !== file.text);
  const [first] = changes;
  if (!first) return { status: "unchanged", file: places[0].path, files: [], title: host.title };
  if (options.dryRun) return { status: "dry-run", file: first.file.path, text: first.text };
  for (const change of changes) await apply(change, host);
  const files = changes.map(({ file }) => file.path);
  return { status: "removed", file: first.file.path, files, title: host.title };
}

/** A file that we no longer write to must not stop an install by being broken. */
async function planFormer(places: Place[], host: Host, env: NodeJS.ProcessEnv): Promise<Change[]> {
  // In the home folder, it is the file that holds the hooks for every project.
  const ofProject = places.filter(({ path }) => path !== userPlace(host, env).path);
  const planned = ofProject.map((place) =>
    planChange(place, host.settings.hooks).catch((error: unknown) => {
      if (hasCode(error, "SETTINGS_UNREADABLE")) return [];
      throw error;
    }),
  );
  return (await Promise.all(planned)).flat();
}

async function apply({ file, text, original, stripped }: Change, host: Host): Promise<void> {
  const addsHooks = text !== original;
  if (addsHooks) await keepOriginal(file.path, original, stripped);
  if (addsHooks && original === null) await hideFromGit(file.path);
  await writeSettingsFile(file, text);
  if (addsHooks) return;
  await forgetOriginal(file.path);
  await showToGit(file.path);
  await removeHostFolders(host, file.path);
}

async function warningsFor(host: Host, { path }: Place, { global }: PlaceOptions): Promise<string[]> {
  const userWide = `\`handrail install ${host.name} --global\``;
  const blind = `Started in a subfolder, ${host.title} loads none of these hooks, and nothing is guarded. Only ${userWide} cures that.`;
  const shared = `${path} is in git, and now names paths of this machine. Do not commit that; or uninstall, and use ${userWide}.`;
  return [
    ...(host.settings.blindInSubfolders && !global ? [blind] : []),
    ...((await isTracked(path)) ? [shared] : []),
  ];
}
