import type { CommandEffect } from "@handrail/checkout-guard";
import type { Harm } from "./harm.js";
import type { PersonsWork, Work } from "./persons-work.js";

type Effect<Type> = Extract<CommandEffect, { type: Type }>;

interface Entry {
  /** As a message shows it. */
  name: string;
  isPersons: boolean;
  /** The person's work that applying it brings back. */
  work(): Promise<Work[]>;
}

/** A repository's stash as a command would leave it, step by step. */
export class Stash {
  #entries: Entry[] | undefined;
  #hasPushedNothing = false;

  constructor(readonly work: PersonsWork) {}

  /** Plays the next use of the stash, and gives its harm, if any. */
  async play(effect: Effect<"stash-push" | "stash-take">): Promise<Harm | undefined> {
    if (await this.work.around.sharesStashWithRun(this.work.checkout))
      return { type: "stash-in-run", operation: effect.operation, paths: [] };
    if (await this.work.around.isScratch(this.work.checkout, "history")) return undefined;
    this.#entries ??= await this.#read();
    return effect.type === "stash-push"
      ? this.#push(effect, this.#entries)
      : this.#take(effect, this.#entries);
  }

  async #read(): Promise<Entry[]> {
    return (await this.work.owners.stashes()).map(({ ref, sha, message, owner }) => ({
      name: `${ref} (${message})`,
      isPersons: owner === "person",
      work: async () => {
        const paths = owner === "person" ? await this.work.checkout.filesOfStash(sha) : [];
        // An entry may put files back in the index too.
        return paths.map((path) => ({
          path,
          staged: true,
          unstaged: true,
          untracked: false,
          doubtful: false,
        }));
      },
    }));
  }

  async #push(
    { folder, pathspecs, untracked, certain }: Effect<"stash-push">,
    entries: Entry[],
  ): Promise<undefined> {
    const isTaken = (file: { untracked: boolean }): boolean => untracked || !file.untracked;
    // With nothing to stash git makes no entry, and the next `drop` takes the one that was there.
    if (!(await this.work.checkout.dirty(folder, pathspecs)).some(isTaken)) {
      this.#hasPushedNothing = true;
      return undefined;
    }
    const files = (await this.work.in(folder, pathspecs)).filter(isTaken);
    if (certain) this.work.setAside(files);
    const below = certain ? undefined : entries[0];
    entries.unshift({
      name:
        files.length === 0 && below
          ? below.name
          : "the entry that this command makes of their uncommitted work",
      isPersons: files.length > 0 || (below?.isPersons ?? false),
      work: async () => [...files, ...((await below?.work()) ?? [])],
    });
    return undefined;
  }

  async #take(
    { operation, entry, applies, drops }: Effect<"stash-take">,
    entries: Entry[],
  ): Promise<Harm | undefined> {
    const taken = typeof entry === "number" ? entries.slice(entry, entry + 1) : [...entries];
    if (drops && typeof entry === "number") entries.splice(entry, 1);
    const persons = taken.filter(({ isPersons }) => isPersons);
    if (!applies && persons.length > 0)
      return { type: "drop-stash", operation, paths: [], entries: persons.map(({ name }) => name) };
    const { gitDir, commonDir } = this.work.checkout;
    // The command means to take back its own entry, and would carry the person's off to another worktree.
    if (this.#hasPushedNothing && persons.length > 0 && gitDir !== commonDir)
      return { type: "stash-in-run", operation, paths: [] };
    for (const each of persons) for (const file of await each.work()) this.work.bring(file);
    return undefined;
  }
}
