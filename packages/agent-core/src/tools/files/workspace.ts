import { realpath } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { exists, isInside, realPath } from "@handrail/basics";
import { Refusal } from "../tool.js";

/** A place inside the workspace, with every symlink resolved. It need not exist. */
export interface Location {
  absolute: string;
  /** From the workspace, with forward slashes. The workspace itself is "". */
  path: string;
}

/** The spellings that some file system takes for `.git`. */
const GIT_FOLDER_NAME = /^(\.git|git~1)[. ]*$/i;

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
    const absolute = await realPath(resolve(root, path));
    if (!isInside(root, absolute)) {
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
    if (state !== undefined && isInside(state, location.absolute)) {
      throw new Refusal(
        `${path} is in the agent's state directory. Use another path.`,
        "inside the state directory",
      );
    }
    return location;
  }

  /** The part of the workspace that holds the agent's state, if any does. */
  async stateFolder(): Promise<string | undefined> {
    const [root, state] = await Promise.all([realpath(this.root), realPath(this.#stateDir)]);
    if (state === root) return join(state, "sessions");
    return isInside(root, state) ? state : undefined;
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
