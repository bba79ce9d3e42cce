import type { Presumed } from "@handrail/commit-guard";
import { reviewPresumed } from "@handrail/tool-guard";
import type { Desk } from "./desk.js";
import { UNCERTAIN } from "./wording/changes.js";
import { listing } from "./wording/lines.js";
import type { Stop } from "./wording/results.js";

/** What a commit or an undo would take. */
export interface Stake {
  paths: string[];
  presumed: Presumed[];
  uncertain: boolean;
}

/** Looks at what is at stake now: all of it, or `only` these files. */
type Look = (only?: string[]) => Promise<Stake>;

interface Question {
  paths: string[];
  message: string;
}

const QUESTIONS = { commit: "Commit?", undo: "Undo?" };

/** Gets leave to take changes that may be the person's. It remembers what was agreed, and asks only about the rest. */
export class Consent {
  readonly #settled = new Set<string>();

  /** `yes` is the caller's --yes, which a model cannot give for presumed changes. */
  constructor(
    private readonly desk: Desk,
    private readonly action: keyof typeof QUESTIONS,
    private readonly yes = false,
  ) {}

  /** Notes files that need no question. */
  settle(paths: Iterable<string>): void {
    for (const path of paths) this.#settled.add(path);
  }

  /** Gives the reason to stop, if there is one. The agent may work on during a question, so `look` is called after each. */
  async seek(first: Stake, look: Look): Promise<Stop | undefined> {
    const { desk, action } = this;
    const by = this.yes && desk.by === "person" ? "script" : desk.by;
    const advice = { claim: `\`${desk.prefix}claim PATH\``, exclude: "`--exclude PATH`" };
    for (let stake = first; ; stake = await look()) {
      const review = reviewPresumed(stake.presumed, { action, by, settled: [...this.#settled], advice });
      if (review.status === "refused")
        return { status: "refused", reason: review.message, presumed: review.paths };
      const question = review.status === "ask" ? review : await this.#aboutWholeRun(stake, look);
      if (!question) return undefined;
      if (!(await desk.confirm(question.message.split("\n"), QUESTIONS[action])))
        return { status: "declined" };
      this.settle(question.paths);
    }
  }

  /** `exec` and `repair` record a whole program as one step, so any of its files may hold a save of the person's. */
  async #aboutWholeRun({ paths, presumed, uncertain }: Stake, look: Look): Promise<Question | undefined> {
    const doubted = new Set(presumed.map(({ path }) => path));
    const open = paths.filter((path) => !this.#settled.has(path) && !doubted.has(path));
    if (this.yes || !uncertain || open.length === 0) return undefined;
    // Presumed changes make the whole uncertain, so the rest needs a look of its own.
    if (doubted.size > 0 && !(await look(open)).uncertain) return undefined;
    return { paths: open, message: [...listing(`To ${this.action}:`, open), UNCERTAIN].join("\n") };
  }
}
