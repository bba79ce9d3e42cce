import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, isInside, realPath, tolerate, unlessMissing } from "@handrail/basics";
import { writeFileAtomic } from "@handrail/durable-file";
import { EXTENSION, SESSIONS_FOLDER, sessionLog } from "../format/records.js";
import type { OnWarning } from "../types.js";
import { readGitignore } from "./add-entry.js";
import { hides, linesOf } from "./patterns.js";

/** Names that say nothing of whose a folder is: our temp files and locks, the agent's note, and a file browser's. */
const NEUTRAL =
  /^(\.handrail-tmp.*|.*\.jsonl(\.lease)?\.lock|\.runs-folder|\.DS_Store|Thumbs\.db|desktop\.ini)$/;

/**
 * Hides `root` with a `.gitignore` of its own or, if the user has files there, only its sessions folder.
 * Gives the path of the file that does so. Throws if the sessions folder is the user's too.
 */
export async function ignoreFromInside(root: string, warn: OnWarning): Promise<string> {
  const sessionsDir = join(root, SESSIONS_FOLDER);
  const [outer, inner] = [join(root, ".gitignore"), join(sessionsDir, ".gitignore")];
  if (await hidesItsFolder(outer)) return outer;
  if (await hidesItsFolder(inner)) return inner;
  const sessionsAreOurs = await holdsOnlySessions(sessionsDir);
  if (sessionsAreOurs && (await isOurRoot(root))) await create(outer);
  // Checked even if we did not write it: another process may have, and then put its files in the root.
  if (await hidesItsFolder(outer)) return outer;
  if (sessionsAreOurs) await create(inner);
  if (!(await hidesItsFolder(inner))) throw new Error(`${sessionsDir} holds files that are not sessions.`);
  warn(`${root} is not a folder for sessions alone, so only ${sessionsDir} is hidden from git.`);
  return inner;
}

async function hidesItsFolder(gitignore: string): Promise<boolean> {
  return hides(linesOf(await tolerate(readGitignore(gitignore), "GITIGNORE_UNUSABLE")), "");
}

async function isOurRoot(root: string): Promise<boolean> {
  // A folder that the user works in is theirs even while it is empty.
  if (isInside(await realPath(root), process.cwd())) return false;
  for (const name of await namesIn(root)) {
    // A folder that hides itself, as other state does, loses nothing by being hidden twice.
    if (name !== SESSIONS_FOLDER && !(await hidesItsFolder(join(root, name, ".gitignore")))) return false;
  }
  return true;
}

async function holdsOnlySessions(dir: string): Promise<boolean> {
  for (const name of await namesIn(dir)) {
    if (!name.endsWith(EXTENSION) || (await isForeign(join(dir, name)))) return false;
  }
  return true;
}

async function isForeign(path: string): Promise<boolean> {
  try {
    await sessionLog(path).readHeader();
    return false;
  } catch (error) {
    return codeOf(error) !== "LOG_TOO_NEW";
  }
}

async function namesIn(dir: string): Promise<string[]> {
  return ((await unlessMissing(readdir(dir))) ?? []).filter((name) => !NEUTRAL.test(name));
}

async function create(gitignore: string): Promise<void> {
  // If another process was first, the caller reads what it wrote.
  await tolerate(writeFileAtomic(gitignore, "*\n", { mode: 0o600, overwrite: false }), "EEXIST");
}
