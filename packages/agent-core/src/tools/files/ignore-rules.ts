import { join, relative, sep } from "node:path";
import { findCheckout } from "@handrail/basics";
import ignore, { type Ignore } from "ignore";
import { foldersFromCheckoutRoot } from "../../paths.js";
import { readTextFile } from "../../settings/text-file.js";
import { fileSize } from "./lines.js";

/** The patterns of one ignore file, and the folder that they start from. */
interface Layer {
  base: string;
  patterns: Ignore;
}

const MAX_BYTES = 1024 * 1024;
const AS_GIT_DOES = { ignorecase: false, allowRelativePaths: true };

/** What git would ignore in one folder, worked out without git. */
export class IgnoreRules {
  /** The deepest comes first, since it has the last word. */
  private constructor(private readonly layers: Layer[]) {}

  /** The rules in `folder`, with those of the folders above it. `folder` itself never counts as ignored. */
  static async of(folder: string): Promise<IgnoreRules> {
    const folders = await foldersFromCheckoutRoot(folder);
    const checkout = await findCheckout(folder);
    const excluded = checkout
      ? await readLayer(checkout.root, join(checkout.commonDir, "info", "exclude"))
      : [];
    let rules = new IgnoreRules(excluded);
    for (const step of folders) rules = await rules.enter(step);
    return rules;
  }

  /** The rules in a subfolder. */
  async enter(folder: string): Promise<IgnoreRules> {
    const own = await readLayer(folder, join(folder, ".gitignore"));
    return new IgnoreRules([...own, ...this.layers.map((layer) => admit(layer, folder))]);
  }

  ignores(path: string, isFolder: boolean): boolean {
    for (const { base, patterns } of this.layers) {
      const { ignored, unignored } = patterns.test(routeFrom(base, path) + (isFolder ? "/" : ""));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** Keeps a pattern for a folder that we entered anyway from hiding all that is in it. */
function admit({ base, patterns }: Layer, folder: string): Layer {
  const route = `${routeFrom(base, folder)}/`;
  if (base === folder || !patterns.ignores(route)) return { base, patterns };
  const exception = `!/${route.replace(/[\\*?[\]]/g, "\\$&")}`;
  return { base, patterns: ignore(AS_GIT_DOES).add(patterns).add(exception) };
}

function routeFrom(base: string, path: string): string {
  return relative(base, path).split(sep).join("/");
}

async function readLayer(base: string, file: string): Promise<Layer[]> {
  const text = await readIfPossible(file);
  return text === undefined ? [] : [{ base, patterns: ignore(AS_GIT_DOES).add(text) }];
}

async function readIfPossible(path: string): Promise<string | undefined> {
  try {
    await fileSize({ absolute: path, path });
    return (await readTextFile(path, MAX_BYTES)).text;
  } catch {
    // Git too goes on without an ignore file that it cannot read.
    return undefined;
  }
}
