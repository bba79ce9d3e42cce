import { join, relative } from "node:path";
import { isInside } from "@handrail/basics";
import type { CommandEffect } from "@handrail/checkout-guard";
import { harmOfClean } from "./clean.js";
import type { Harm } from "./harm.js";
import type { PersonsWork, Work } from "./persons-work.js";
import { Stash } from "./stash.js";

type Effect<Type> = Extract<CommandEffect, { type: Type }>;

/** Plays a command's effects on one checkout, in order and in memory, and says which would harm. */
export class Rehearsal {
  readonly #work: PersonsWork;
  readonly #stash: Stash;
  /** The person's work that the command has staged so far. */
  readonly #staged: Work[] = [];
  /** Whose commit HEAD is, once the command has moved it. */
  #head: "agent" | "unknown" | undefined;
  /** The revisions that the command has reset to, keeping the later changes. To commit after that is to amend. */
  readonly #resets: string[] = [];
  /** The command has staged files as they are after a wait, and not as they are now. */
  #hasStagedLate = false;

  constructor(work: PersonsWork) {
    this.#work = work;
    this.#stash = new Stash(work);
  }

  /** Plays the next effect, and gives its harm, if any. */
  async play(effect: Exclude<CommandEffect, { type: "remove" }>): Promise<Harm | undefined> {
    if (effect.type === "stash-push" || effect.type === "stash-take") return this.#stash.play(effect);
    if (await this.#work.around.isScratch(this.#work.checkout)) return undefined;
    switch (effect.type) {
      case "commit":
        return (await this.#commit(effect)) ?? this.#harmOfDelay(effect);
      case "discard":
      case "clean": {
        const harm = await (effect.type === "clean"
          ? harmOfClean(effect, this.#work)
          : this.#discard(effect));
        // The person can agree to lose the work that is there now, but not what they have yet to save.
        return harm && harm.type !== "discard" ? harm : ((await this.#harmOfDelay(effect)) ?? harm);
      }
      case "stage":
        this.#hasStagedLate ||= effect.delayed;
        this.#staged.push(...(await this.#added(effect)));
        return undefined;
      case "copy":
        await this.#copy(effect);
        return undefined;
      case "move-head":
        this.#head = "unknown";
        if (effect.backTo) this.#resets.push(effect.backTo);
        return undefined;
    }
  }

  /** No look at the checkout can clear an effect that takes files as they are after a wait. */
  async #harmOfDelay(effect: Effect<"commit" | "discard" | "clean">): Promise<Harm | undefined> {
    const { checkout, around } = this.#work;
    const { type, operation, folder, delayed } = effect;
    if (!delayed || (await around.isRuns(checkout))) return undefined;
    if (type === "commit") {
      const readsFiles = effect.pathspecs !== undefined || (effect.index && this.#hasStagedLate);
      return readsFiles ? { type: "delayed-commit", operation, paths: [] } : undefined;
    }
    const writesFiles =
      type === "clean" || (effect.unstaged && (await checkout.tracks(folder, effect.pathspecs)));
    return writesFiles ? { type: "delayed-discard", operation, paths: [] } : undefined;
  }

  async #added({ folder, pathspecs, untracked, ignored }: Effect<"stage">): Promise<Work[]> {
    const changed = (await this.#work.in(folder, pathspecs)).filter((file) => untracked || !file.untracked);
    return [...changed, ...(ignored ? await this.#work.ignoredIn(folder, pathspecs) : [])];
  }

  async #copy({ path, destination }: Effect<"copy">): Promise<void> {
    const { root } = this.#work.checkout;
    if (!isInside(root, destination)) return;
    const pathspecs = [`:(literal)${relative(root, path)}`];
    const files = [
      ...(await this.#work.in(root, pathspecs)),
      ...(await this.#work.ignoredIn(root, pathspecs)),
    ];
    for (const file of files.filter((each) => isInside(path, each.path) || isInside(each.path, path))) {
      const copy = isInside(path, file.path) ? join(destination, relative(path, file.path)) : destination;
      this.#work.bring({ ...file, path: copy, staged: false, unstaged: true, untracked: false });
    }
  }

  async #commit({ operation, folder, index, pathspecs, amend }: Effect<"commit">): Promise<Harm | undefined> {
    const staged = index
      ? [...this.#staged, ...(await this.#work.in(folder, [])).filter((file) => file.staged)]
      : [];
    const added = new Set(this.#staged.map(({ path }) => path));
    const named = pathspecs ? await this.#work.in(folder, pathspecs) : [];
    const taken = [...staged, ...named.filter(({ path, untracked }) => !untracked || added.has(path))];
    if (taken.length > 0) return this.#work.harm("commit", operation, taken);
    const { checkout, owners } = this.#work;
    const replaced = (
      await Promise.all(this.#resets.map((revision) => checkout.commitsSince(revision)))
    ).flat();
    if (amend && !this.#head) replaced.push("HEAD");
    const isAgents = !(amend && this.#head === "unknown") && (await owners.areAgentsCommits(replaced));
    this.#head = "agent";
    return isAgents ? undefined : { type: "amend", operation, paths: [] };
  }

  async #discard({
    operation,
    folder,
    pathspecs,
    staged,
    unstaged,
    source,
  }: Effect<"discard">): Promise<Harm | undefined> {
    const files = await this.#work.in(folder, pathspecs);
    const tracked = files.filter(
      (file) => !file.untracked && ((staged && file.staged) || (unstaged && file.unstaged)),
    );
    const untracked = files.filter((file) => file.untracked);
    const replaced = source ? await this.#work.checkout.heldBy(source, untracked) : [];
    const hidden = unstaged ? await this.#work.hiddenIn(folder, pathspecs) : [];
    return this.#work.discard(operation, [...tracked, ...replaced, ...hidden]);
  }
}
