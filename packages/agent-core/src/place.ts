import { realpath, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isInside, realPath } from "@handrail/basics";
import { findSourceCheckout } from "@handrail/checkout-guard";
import { SetupError } from "./settings/setup-error.js";
import type { Shell } from "./tools/shell.js";

/** Where an agent works, as the owner gave it at start-up. */
export interface PlaceOptions {
  workspace: string;
  /** Relative to the workspace. */
  stateDir: string;
  /** Checkouts whose files no command may make git rewrite. */
  protect?: readonly string[];
  /** Lifts the protection of the checkout that this program runs from. Nothing else does. */
  allowSelfUpdate?: boolean;
  /** The app's `import.meta.url`. Default: this module's. */
  entryUrl?: string;
  shell?: Shell;
}

/** The same, checked and with absolute paths. */
export interface Place {
  workspace: string;
  stateDir: string;
  protectedRoots: readonly string[];
  sourceCheckout: string | null;
  shell: Shell | undefined;
}

/** Checks the folders. Runs no git. Throws a SetupError. */
export async function resolvePlace(options: PlaceOptions, warn: (text: string) => void): Promise<Place> {
  const { protect = [], allowSelfUpdate, entryUrl = import.meta.url, shell } = options;
  const workspace = await existingFolder(options.workspace, "The workspace");
  const protectedRoots = await Promise.all(
    protect.map((dir) => existingFolder(dir, "The protected checkout")),
  );
  const ownCheckout = await findSourceCheckout(entryUrl);
  if (ownCheckout && isInside(ownCheckout, workspace)) {
    warn(
      `The workspace is in this program's own source checkout, ${ownCheckout}. To work on a project of yours, pass -C DIR.`,
    );
  }
  return {
    workspace,
    stateDir: await realStateDir(workspace, options.stateDir),
    protectedRoots,
    sourceCheckout: allowSelfUpdate ? null : ownCheckout,
    shell,
  };
}

async function existingFolder(path: string, what: string): Promise<string> {
  const stats = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    const why = cause.code === "ENOENT" ? "does not exist" : `cannot be read (${cause.code})`;
    throw new SetupError(`${what} ${resolve(path)} ${why}.`, { cause });
  });
  if (!stats.isDirectory()) throw new SetupError(`${what} ${resolve(path)} is not a folder.`);
  return realpath(path);
}

/** A repository can ship a symlink under the state directory's name, which would send our writes anywhere. */
async function realStateDir(workspace: string, given: string): Promise<string> {
  const stateDir = resolve(workspace, given);
  if (!isInside(workspace, stateDir)) return realPath(stateDir);
  for (const path of [stateDir, join(stateDir, "sessions"), join(stateDir, "repairs")]) {
    const real = await realPath(path).catch((cause: NodeJS.ErrnoException) => {
      throw new SetupError(
        `${stateDir} cannot be the state directory (${cause.code}). Move it away, or set another.`,
        { cause },
      );
    });
    if (real !== path)
      throw new SetupError(
        `${path} leads through a symlink to ${real}. Remove the link, or set the state directory to its real path.`,
      );
  }
  return stateDir;
}
