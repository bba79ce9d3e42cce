import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { CheckoutFolders } from "./checkout.js";
import { tolerate, unlessMissing } from "./errors.js";
import { exists } from "./paths.js";

/** Which spellings of a path name one file in a checkout. */
export interface Spelling {
  /** `Readme.md` and `README.md` are one file. */
  ignoresCase: boolean;
  /** "é" as one character and as "e" with an accent are one name, and git reports the first. */
  composes: boolean;
}

/** Asks the disk and git's settings how a checkout spells. Runs no git, and writes nothing. */
export async function readSpelling({ root, commonDir }: CheckoutFolders): Promise<Spelling> {
  // Only git for macOS obeys this setting, which it writes into each new repository.
  const config =
    process.platform === "darwin" ? await unlessMissing(readFile(join(commonDir, "config"), "utf8")) : "";
  return {
    ignoresCase: await exists(join(root, ".GiT")),
    composes: /^\s*precomposeunicode\s*=\s*true/im.test(config ?? ""),
  };
}

/** Equal for two paths exactly when they name the same file. For comparing, never for showing or storing. */
export function pathKey({ ignoresCase, composes }: Spelling, path: string): string {
  const composed = composes ? path.normalize("NFC") : path;
  return ignoresCase ? composed.toLowerCase() : composed;
}

/**
 * A path below `root` as git would report a new file there: what exists in the case that the disk stores, and all of
 * it in git's Unicode form. Has "/" between its parts, and follows no link by itself.
 */
export async function spell(spelling: Spelling, root: string, path: string): Promise<string> {
  const names = spelling.ignoresCase ? await storedNames(spelling, root, path.split("/")) : [path];
  return spelling.composes ? names.join("/").normalize("NFC") : names.join("/");
}

async function storedNames(spelling: Spelling, folder: string, names: string[]): Promise<string[]> {
  const [name, ...rest] = names;
  if (name === undefined) return [];
  const listed = (await tolerate(readdir(folder), "ENOENT", "ENOTDIR", "EACCES")) ?? [];
  const key = pathKey(spelling, name);
  const stored = listed.includes(name) ? name : listed.find((each) => pathKey(spelling, each) === key);
  return stored === undefined
    ? names
    : [stored, ...(await storedNames(spelling, join(folder, stored), rest))];
}
