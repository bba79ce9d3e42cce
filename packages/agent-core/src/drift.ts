import { createHash } from "node:crypto";
import { readdir, readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { batched } from "./queue.js";

const ADVICE =
  "This program's files have changed on disk since it started. Your session is saved; restart it to run the new version.";

/** Warns, once, when the code on disk is no longer the code that is running. */
export type DriftCheck = (warn: (text: string) => void) => Promise<void>;

type Probe = (path: string) => Promise<string | Buffer>;

const byStat: Probe = (path) => stat(path).then(({ size, ctimeMs }) => `${size} ${ctimeMs}`);

/** Notes what the code beside `entryUrl` is now. */
export async function watchForDrift(entryUrl: string): Promise<DriftCheck> {
  const dir = dirname(fileURLToPath(entryUrl));
  const readStamps = batched(() => fingerprint(dir, byStat));
  let [stamps, content] = await Promise.all([readStamps(), fingerprint(dir, readFile)]);
  let warned = false;

  return async (warn) => {
    const now = warned ? stamps : await readStamps();
    if (now === stamps) return;
    stamps = now;
    // A rebuild often writes the same bytes again.
    if ((await fingerprint(dir, readFile)) === content || warned) return;
    warned = true;
    warn(ADVICE);
  };
}

async function fingerprint(dir: string, probe: Probe): Promise<string> {
  try {
    const hash = createHash("sha1");
    const names = (await readdir(dir)).filter((name) => name.endsWith(".js")).sort();
    for (const part of await Promise.all(names.map((name) => probe(join(dir, name))))) hash.update(part);
    return hash.digest("hex");
  } catch {
    // Files that vanish have changed too.
    return "unreadable";
  }
}
