import { createHash } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isPath, realPath, stateFolder, unlessMissing } from "@handrail/basics";
import { writeFileAtomic } from "@handrail/durable-file";

const commandsDir = (): string => stateFolder("cli", "runs");

/** Makes a state directory known to the user's other shared hosts, unless it is where they look anyway. */
export async function shareStateDir(stateDir: string): Promise<void> {
  if ([stateFolder(), commandsDir()].includes(stateDir) || dirname(stateDir) === stateFolder("agents"))
    return;
  const name = createHash("sha256").update(stateDir).digest("hex").slice(0, 16);
  const entry = JSON.stringify({ version: 1, stateDir });
  await writeFileAtomic(stateFolder("shared", `${name}.json`), entry, { mode: 0o600 });
}

/** The user's state directories that hold a journal, but for `own`. */
export async function otherStateDirs(own: string): Promise<string[]> {
  const named = await Promise.all((await pathsIn(stateFolder("shared"))).map(readEntry));
  const candidates = [stateFolder(), commandsDir(), ...(await pathsIn(stateFolder("agents"))), ...named];
  const seen = new Set([await realPath(own)]);
  const others: string[] = [];
  for (const dir of candidates) {
    if (!isPath(dir) || !(await holdsOurJournal(dir))) continue;
    const real = await realPath(dir);
    if (!seen.has(real)) others.push(dir);
    seen.add(real);
  }
  return others;
}

/** Where the runs of a state directory have their logs. The `handrail` command's have always been beside it. */
export function logsDir(stateDir: string): string {
  return stateDir === commandsDir() ? stateFolder("cli", "logs") : join(stateDir, "background", "logs");
}

async function pathsIn(folder: string): Promise<string[]> {
  return ((await unlessMissing(readdir(folder))) ?? []).map((name) => join(folder, name));
}

/** A damaged entry is written again at its host's next start. */
function readEntry(path: string): Promise<unknown> {
  return readFile(path, "utf8")
    .then((text) => JSON.parse(text).stateDir)
    .catch(() => undefined);
}

/** A journal names folders that `discard` deletes, and after a restart anyone can take a name in the temp folder. */
async function holdsOurJournal(stateDir: string): Promise<boolean> {
  const stats = await stat(join(stateDir, "background", "journal.jsonl")).catch(() => undefined);
  return stats !== undefined && stats.uid === (process.getuid?.() ?? stats.uid);
}
