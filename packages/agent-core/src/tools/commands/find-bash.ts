import { access, constants } from "node:fs/promises";
import { posix, win32 } from "node:path";

/** Where Git for Windows installs itself, for all users or for one. */
const GIT_HOMES = { ProgramFiles: "Git", ProgramW6432: "Git", LOCALAPPDATA: "Programs/Git" };
/** The `bash.exe` in these starts WSL, which has other paths and another git. */
const WSL_FOLDER = /[\\/](System32|WindowsApps)[\\/]?$/i;

/** The bash that runs the model's commands, or undefined where there is none, as on Alpine. */
export async function findBash(
  env: NodeJS.ProcessEnv,
  platform: NodeJS.Platform = process.platform,
  canRun: (file: string) => Promise<boolean> = isProgram,
): Promise<string | undefined> {
  const places = platform === "win32" ? await windowsPlaces(env, canRun) : posixPlaces(env);
  for (const file of places) if (await canRun(file)) return file;
  return undefined;
}

/** A relative folder on the PATH would let a project's own file run as the shell. */
function posixPlaces(env: NodeJS.ProcessEnv): string[] {
  const folders = (env.PATH ?? "").split(":").filter(posix.isAbsolute);
  return ["/bin", ...folders].map((folder) => posix.join(folder, "bash"));
}

/** The installer puts only `Git\cmd` on the PATH. `Git\bin\bash.exe` adds the Unix tools to it. */
async function windowsPlaces(
  env: NodeJS.ProcessEnv,
  canRun: (file: string) => Promise<boolean>,
): Promise<string[]> {
  const read = (name: string): string | undefined =>
    Object.entries(env).find(([key, value]) => value && key.toLowerCase() === name.toLowerCase())?.[1];
  const folders = (read("PATH") ?? "").replaceAll('"', "").split(";").filter(win32.isAbsolute);
  const homes: string[] = [];
  for (const folder of folders) {
    if (await canRun(win32.join(folder, "git.exe"))) homes.push(`${folder}/..`, `${folder}/../..`);
  }
  for (const [variable, below] of Object.entries(GIT_HOMES)) {
    if (read(variable)) homes.push(`${read(variable)}/${below}`);
  }
  return [
    ...homes.flatMap((home) => [`${home}/bin`, `${home}/usr/bin`]),
    ...folders.filter((folder) => !WSL_FOLDER.test(folder)),
  ].map((folder) => win32.join(folder, "bash.exe"));
}

function isProgram(file: string): Promise<boolean> {
  return access(file, constants.X_OK).then(
    () => true,
    () => false,
  );
}
