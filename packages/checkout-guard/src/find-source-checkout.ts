import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type CheckoutFolders, demand, exists, findCheckout, pathWithin, realPath } from "@handrail/basics";

/** The folder of the nearest `package.json` at or above `folder`, within the checkout. */
async function packageAt(folder: string, root: string): Promise<string | undefined> {
  if (await exists(join(folder, "package.json"))) return folder;
  return folder === root ? undefined : packageAt(dirname(folder), root);
}

/** Whether git's index lists a file. Reading it spares each start-up a child process. */
async function isTracked({ root, gitDir }: CheckoutFolders, file: string): Promise<boolean> {
  // A repository in which nothing was ever added has no index.
  const index = await readFile(join(gitDir, "index")).catch(() => Buffer.alloc(0));
  const name = Buffer.from(`${pathWithin(root, file)}\0`);
  // Each name follows its own length, which tells it from the end of a longer name.
  return index.includes(Buffer.concat([Buffer.of((name.length - 1) & 0xff), name]));
}

/**
 * The checkout that a module runs from: pass `import.meta.url`. Null for a packaged install, also one that lies
 * in somebody else's repository, such as in its `node_modules` or below a version-controlled home.
 */
export async function findSourceCheckout(moduleUrl: string | URL): Promise<string | null> {
  const url = String(moduleUrl);
  demand(isAbsolute(url) || URL.canParse(url), "moduleUrl", "a URL such as import.meta.url", url);
  if (!isAbsolute(url) && !url.startsWith("file:")) return null;
  const file = await realPath(isAbsolute(url) ? url : fileURLToPath(url));
  const checkout = await findCheckout(dirname(file));
  if (!checkout || checkout.root === (await realPath(homedir()))) return null;
  const { root } = checkout;
  if (pathWithin(root, file)?.split("/").includes("node_modules")) return null;

  const folder = await packageAt(dirname(file), root);
  if (folder === root || (await isTracked(checkout, folder ? join(folder, "package.json") : file)))
    return root;
  // A workspace's package that is new, or that a compressed index hides, still has its sources beside it.
  const hasSources = folder !== undefined && (await exists(join(folder, "src")));
  return hasSources && (await exists(join(root, "package.json"))) ? root : null;
}
