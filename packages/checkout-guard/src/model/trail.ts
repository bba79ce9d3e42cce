/** Steps that any command may take. Loops and calls could otherwise make a short one take for ever. */
const BASE_STEPS = 30_000;
const STEPS_PER_CHARACTER = 2;
const STEPS_BETWEEN_PAUSES = 1_000;

/** What a walk has seen so far, and how much further it may go. */
export class Trail {
  /** The text of the command and of every script that it ran. */
  readonly sources = new Set<string>();
  /** The expanded words of each command: hints at where an unknown path may lead. */
  readonly mentions: { cwd: string; words: readonly string[] }[] = [];
  /** What was given to the programs whose output is read but unknown: hints at what that output holds. */
  readonly feeds: { cwd: string; args: readonly string[]; stdin: string }[] = [];
  /** The branches that the command may have made, which the disk does not show. */
  readonly newBranches = new Set<string>();
  /** Something has ended in a way that we cannot tell, so what follows may or may not run. */
  forked = false;
  /** A program has run that may take long, such as the tests. */
  delayed = false;
  /** The answer is known, so the walk unwinds. */
  answered = false;
  #steps = 0;
  #allowed = BASE_STEPS;
  #nextPause = STEPS_BETWEEN_PAUSES;

  get exhausted(): boolean {
    return this.#steps > this.#allowed;
  }

  /** Allows for the length of a command or script file, once. */
  addSource(text: string): void {
    if (!this.sources.has(text)) this.#allowed += text.length * STEPS_PER_CHARACTER;
    this.sources.add(text);
  }

  /** Allows for handling a data file's text several times, so that looking at a large log uses up nothing. */
  addData(text: string): void {
    this.#allowed += text.length / 8;
  }

  spend(steps: number): void {
    this.#steps += steps;
  }

  /** Charges for handling a text, which a variable can make far longer than the command. */
  spendOn(text: string): void {
    this.#steps += text.length / 64;
  }

  /** Whether it is time to let the event loop turn. */
  isPauseDue(): boolean {
    if (this.#steps < this.#nextPause) return false;
    this.#nextPause = this.#steps + STEPS_BETWEEN_PAUSES;
    return true;
  }
}
