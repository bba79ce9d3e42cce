import { join } from "node:path";
import { findCheckout, pathWithin, realPath } from "@handrail/basics";

/** The folders from the root of the checkout down to `folder`, found without git. Outside one, only `folder`. */
export async function foldersFromCheckoutRoot(folder: string): Promise<string[]> {
  const root = (await findCheckout(folder))?.root;
  const way = root && pathWithin(root, await realPath(folder));
  if (!root || !way) return [folder];
  const names = way === "." ? [] : way.split("/");
  return [root, ...names.map((_, depth) => join(root, ...names.slice(0, depth + 1)))];
}
