import { readlink, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Refusal } from "../tool.js";

/** A place inside the workspace, with every symlink resolved. It need not exist. */
export interface Location {
  absolute: string;
  /** From the workspace, with forward slashes. The workspace itself is "". */
  path: string;
}

/** The spellings that some file system takes for `.git`. */
const GIT_FOLDER_NAME = /^(\.git|git~1)[. ]*$/i;
const MAX_LINKS = 40;

/** The folder that the file tools are kept inside. */
export class Workspace {
  readonly root: string;
  readonly #stateDir: string;

  constructor(root: string, stateDir: string) {
    this.root = resolve(root);
    this.#stateDir = resolve(root, stateDir);
  }

  /** Where `path` leads. Refuses one that leads out of the workspace. */
  async locate(path: string): Promise<Location> {
    const root = await realpath(this.root);
    const absolute = await followLinks(resolve(root, path));
    if (!contains(root, absolute)) {
      throw new Refusal(
        `${path} leads outside the workspace ${root}. Use a path inside it.`,
        "outside the workspace",
      );
    }
    return { absolute, path: relative(root, absolute).split(sep).join("/") };
  }

  /** As {@link locate}, and refuses git's own files and the agent's state too. */
  async locateForWriting(path: string): Promise<Location> {
    const location = await this.locate(path);
    if (await this.#belongsToGit(location.path)) {
      throw new Refusal(`${path} is one of git's own files. Use a git command instead.`, "inside .git");
    }
    const state = await this.stateFolder();
    if (state !== undefined && contains(state, location.absolute)) {
      throw new Refusal(
        `${path} is in the agent's state directory. Use another path.`,
        "inside the state directory",
      );
    }
    return location;
  }

  /** The part of the workspace that holds the agent's state, if any does. */
  async stateFolder(): Promise<string | undefined> {
    const [root, state] = await Promise.all([realpath(this.root), followLinks(this.#stateDir)]);
    if (state === root) return join(state, "sessions");
    return contains(root, state) ? state : undefined;
  }

  /** A git directory can have any name (`--separate-git-dir`, a bare clone), so it is also known by its content. */
  async #belongsToGit(path: string): Promise<boolean> {
    let folder = this.root;
    for (const name of path.split("/")) {
      const marks = await Promise.all(["HEAD", "objects", "refs"].map((mark) => exists(join(folder, mark))));
      if (GIT_FOLDER_NAME.test(name) || marks.every(Boolean)) return true;
      folder = join(folder, name);
    }
    return false;
  }
}

/** Whether `path` is `folder` or lies below it. */
export function contains(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** Whether anything that we may see is at `path`. */
export function exists(path: string): Promise<boolean> {
  return stat(path).then(
    () => true,
    () => false,
  );
}

/** The folders from the root of the checkout down to `folder`, found without git. Outside one, only `folder`. */
export async function foldersFromCheckoutRoot(folder: string): Promise<string[]> {
  const folders: string[] = [];
  for (let current = folder; current !== folders[0]; current = dirname(current)) {
    folders.unshift(current);
    if (await exists(join(current, ".git"))) return folders;
  }
  return [folder];
}

/** `realpath` for a path whose end is missing. A dangling link is followed too, as a write would follow it. */
async function followLinks(path: string, links = 0): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || links > MAX_LINKS) throw error;
  }
  const parent = await followLinks(dirname(path), links);
  const here = join(parent, basename(path));
  // This fails for all but a link.
  const target = await readlink(here).catch(() => undefined);
  return target === undefined ? here : followLinks(resolve(parent, target), links + 1);
}
