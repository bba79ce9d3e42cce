import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "@handrail/basics";
import { object } from "../events/payload.js";
import type { Host } from "../hosts/host.js";
import { isLimitedTo } from "../install/hook-command.js";
import { type FoundHook, findHooks } from "../install/merge.js";
import { commandOfModule } from "../install/module.js";
import { type Place, projectPlaces, userPlace } from "../install/places.js";
import { readSettingsFile } from "../install/settings-file.js";
import { PLUGIN_HOOKS, PLUGIN_ID } from "../plugins/files.js";
import { readJson, readToml } from "./read-config.js";

/** Our hooks in one file. */
export interface Install {
  scope: "project" | "user" | "plugin";
  file: string;
  /** The project's folder, or the plugin's. */
  folder?: string;
  command?: string;
  /** Empty for a module. */
  hooks: FoundHook[];
  /** Why the file could not be read. */
  unreadable?: string;
}

type Candidate = Place & Pick<Install, "scope" | "folder">;

/** Where each host keeps our plugin, while that is switched on. */
const PLUGIN_FOLDERS: Record<string, (home: string) => Promise<string[]>> = {
  async claude(home) {
    const { enabledPlugins } = await readJson(join(home, "settings.json"));
    if (object(enabledPlugins)[PLUGIN_ID] !== true) return [];
    return latestIn(join(home, "plugins/cache/handrail/handrail"));
  },
  async codex(home) {
    const { plugins } = await readToml(join(home, "config.toml"));
    if (object(object(plugins)[PLUGIN_ID]).enabled !== true) return [];
    return latestIn(join(home, "plugins/cache/handrail/handrail"));
  },
  gemini: async (home) => [join(home, "extensions/handrail")],
};

/** The files that hold hooks of ours for an agent in `cwd`. */
export async function findInstalls(host: Host, cwd: string, env: NodeJS.ProcessEnv): Promise<Install[]> {
  const plugins = (await PLUGIN_FOLDERS[host.name]?.(host.settings.home(env))) ?? [];
  const user: Candidate = { ...userPlace(host, env), scope: "user" };
  const ofProjects = foldersUpFrom(cwd).flatMap((folder) =>
    projectPlaces(host, folder, env).map((place): Candidate => ({ ...place, scope: "project", folder })),
  );
  const candidates = [
    ...ofProjects.filter(({ path, within }) => within !== undefined || path !== user.path),
    user,
    ...plugins.map(
      (folder): Candidate => ({ path: join(folder, PLUGIN_HOOKS[host.name] ?? ""), scope: "plugin", folder }),
    ),
  ];
  const found = (await Promise.all(candidates.map((candidate) => readInstall(host, candidate)))).flat();
  return found.filter(
    ({ file, unreadable }, at) => !unreadable || found.findIndex((each) => each.file === file) === at,
  );
}

async function readInstall(host: Host, { path: file, within, scope, folder }: Candidate): Promise<Install[]> {
  try {
    const text = (await readSettingsFile(file)).text ?? "";
    const isModule = "body" in host.settings.hooks;
    const hooks = isModule ? [] : findHooks(text).filter(({ command }) => isLimitedTo(command, within));
    const command = isModule ? commandOfModule(text) : hooks[0]?.command;
    return command === undefined ? [] : [{ scope, file, folder, command, hooks }];
  } catch (error) {
    return [{ scope, file, folder, hooks: [], unreadable: messageOf(error) }];
  }
}

function foldersUpFrom(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];
}

async function latestIn(folder: string): Promise<string[]> {
  const versions = await readdir(folder).catch(() => []);
  versions.sort((first, second) => first.localeCompare(second, "en", { numeric: true }));
  return versions.slice(-1).map((version) => join(folder, version));
}
