import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { checkoutAt, gitDirOf } from "./disk/checkouts.js";
import { Disk } from "./disk/disk.js";
import { Trail } from "./model/trail.js";

/** The folder of the nearest `package.json` at or above `folder`, within the checkout. */
async function packageAt(disk: Disk, folder: string, top: string): Promise<string | undefined> {
  if ((await disk.kindOf(join(folder, "package.json"))) === "file") return folder;
  return folder === top ? undefined : packageAt(disk, dirname(folder), top);
}

/** Whether git's index lists a file. Reading it spares each start-up a child process. */
async function isTracked(disk: Disk, top: string, file: string): Promise<boolean> {
  // A repository in which nothing was ever added has no index.
  const index = await readFile(join(await gitDirOf(disk, top), "index")).catch(() => Buffer.alloc(0));
  const name = Buffer.from(`${relative(top, file)}\0`);
  // Each name follows its own length, which tells it from the end of a longer name.
  return index.includes(Buffer.concat([Buffer.of((name.length - 1) & 0xff), name]));
}

/**
 * The checkout that a module runs from: pass `import.meta.url`. Null for a packaged install, also one that lies
 * in somebody else's repository, such as in its `node_modules` or below a version-controlled home.
 */
export async function findSourceCheckout(moduleUrl: string | URL): Promise<string | null> {
  const url = String(moduleUrl);
  if (!isAbsolute(url) && !URL.canParse(url)) {
    throw new TypeError(`moduleUrl must be a URL such as import.meta.url, not ${JSON.stringify(url)}.`);
  }
  if (!isAbsolute(url) && !url.startsWith("file:")) return null;
  const disk = new Disk(new Trail());
  const { path: file } = await disk.find(isAbsolute(url) ? url : fileURLToPath(url));
  const top = await checkoutAt(disk, dirname(file));
  if (!top || top === (await disk.find(homedir())).path) return null;
  if (relative(top, file).split("/").includes("node_modules")) return null;

  const folder = await packageAt(disk, dirname(file), top);
  if (folder === top || (await isTracked(disk, top, folder ? join(folder, "package.json") : file)))
    return top;
  // A workspace's package that is new, or that a compressed index hides, still has its sources beside it.
  const hasSources = folder !== undefined && (await disk.kindOf(join(folder, "src"))) === "folder";
  return hasSources && (await disk.kindOf(join(top, "package.json"))) === "file" ? top : null;
}
