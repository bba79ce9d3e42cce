import { join } from "node:path";
import { findCheckout, isInside, realPath, stateFolder } from "@handrail/basics";
import { isMadeSinceStart } from "../record/notes.js";
import type { Settings } from "../settings.js";
import type { CallOptions } from "../types.js";
import { Checkout } from "./checkout.js";
import { Owners } from "./owners.js";

/** The checkouts around an agent, and what each is to it, for the length of one decision. */
export class Surroundings {
  readonly #checkouts = new Map<string, Checkout>();

  /** `workspace` is the real path of the guard's `cwd`. */
  constructor(
    readonly workspace: string,
    readonly settings: Settings,
    readonly options: CallOptions,
  ) {}

  async checkoutAt(path: string): Promise<Checkout | undefined> {
    const folders = await findCheckout(path);
    if (!folders) return undefined;
    const checkout = this.#checkouts.get(folders.root) ?? new Checkout(folders, this.options);
    this.#checkouts.set(folders.root, checkout);
    return checkout;
  }

  async ownersOf(checkout: Checkout): Promise<Owners> {
    const own = (await this.isOwn(checkout))
      ? { folder: this.workspace, guard: await this.settings.commitGuard() }
      : undefined;
    return new Owners(checkout.root, this.settings.id, own, this.options);
  }

  /** Whether this is the checkout that holds the workspace. */
  async isOwn(checkout: Checkout): Promise<boolean> {
    return checkout === (await this.checkoutAt(this.workspace));
  }

  /** The workspace's checkout, and the protected ones. */
  async guarded(): Promise<Checkout[]> {
    const paths = [this.workspace, ...this.settings.protectedRoots.map(({ path }) => path)];
    const checkouts = await Promise.all(paths.map((path) => this.checkoutAt(path)));
    return checkouts.filter((checkout) => checkout !== undefined);
  }

  /** Whether a checkout's files, or its history, came about while the agent worked elsewhere: its own experiment. */
  async isScratch(checkout: Checkout, part: "files" | "history" = "files"): Promise<boolean> {
    const key = part === "files" ? "root" : "commonDir";
    if ((await this.guarded()).some((each) => each[key] === checkout[key])) return false;
    return isMadeSinceStart(
      this.settings.id,
      part === "files" ? join(checkout.root, ".git") : checkout.commonDir,
    );
  }

  /** Whether the agent works in a background run's worktree of the same repository. */
  async sharesStashWithRun({ commonDir }: Checkout): Promise<boolean> {
    const own = await this.checkoutAt(this.workspace);
    return own?.commonDir === commonDir && this.isRuns(own);
  }

  /** Whether this is the worktree of the background run that the agent works for. No person edits there. */
  async isRuns(checkout: Checkout): Promise<boolean> {
    if (!(await this.isOwn(checkout))) return false;
    const { inRun, env = process.env } = this.settings;
    if (inRun !== undefined || checkout.gitDir === checkout.commonDir) return inRun ?? false;
    return Boolean(env.HANDRAIL_RUN) || isInside(await realPath(stateFolder()), checkout.root);
  }
}
