import { basename, dirname } from "node:path";
import { realPath } from "@handrail/basics";
import type { Host } from "../hosts/host.js";
import { findOnPath, shellCommand, shellWord } from "./shell-words.js";

const WORD = String.raw`(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+`;
const OUR_COMMAND = new RegExp(
  String.raw`^(?:PATH=${WORD} )?(?:${WORD} )?(?<script>${WORD}) hook \w+` +
    `(?: --guard| --record-only| --protect ${WORD}| --within (?<within>${WORD}))*` +
    String.raw`(?: \|\| (?:exit 1|true|test -n "\$COPILOT_CLI"))?$`,
);

/** The shell command that a host runs, to have this Node run `script` with `hook`, the host's name and `flags`. */
export async function hookCommand(
  host: Host,
  script: string,
  flags: string[],
  env: NodeJS.ProcessEnv,
): Promise<string> {
  const args = ["hook", host.name, ...flags];
  if (process.platform === "win32") return shellCommand([process.execPath, script, ...args]);
  // A host's PATH is often not the user's, so we add folders. An upgrade deletes Node's own, and under nvm also a
  // global Handrail. So both are named without a folder, and are then found through a stable link or the host's PATH.
  const [node, handrail] = await Promise.all([findOnPath("node", env), findOnPath("handrail", env)]);
  const isOnPath = handrail !== undefined && (await realPath(handrail)) === (await realPath(script));
  const links = [node, isOnPath ? handrail : undefined].filter((link) => link !== undefined);
  const folders = new Set([process.execPath, ...links].map((path) => dirname(path)));
  const path = `PATH=${[...folders].map(shellWord).join(":")}:"$PATH"`;
  const hasUsualName = (await findOnPath("node", { PATH: dirname(process.execPath) })) !== undefined;
  const start = isOnPath
    ? ["handrail"]
    : [hasUsualName || node ? "node" : basename(process.execPath), script];
  return [path, shellCommand([...start, ...args]), host.settings.onFailure].filter(Boolean).join(" ");
}

/** Whether a command runs our hook and nothing else, from wherever Handrail was installed at the time. */
export function isHookCommand(command: string): boolean {
  return /(^|[/'"])handrail(\.js)?['"]?$/.test(OUR_COMMAND.exec(command)?.groups?.script ?? "");
}

/** Whether a hook command is limited to this folder or, without one, to none. */
export function isLimitedTo(command: string, folder: string | undefined): boolean {
  return OUR_COMMAND.exec(command)?.groups?.within === (folder && shellWord(folder));
}
