import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { inspect } from "node:util";
import { LockHeldError } from "@handrail/durable-file";
import { checkCall, checkGuard, checkPaths, checkText, resolvePaths } from "./arguments.js";
import { type Checkout, openCheckout } from "./checkout/checkout.js";
import { locate } from "./checkout/locate.js";
import { forCaller } from "./checkout/paths.js";
import { commit } from "./commit/commit.js";
import { CommitGuardError } from "./error.js";
import type {
  BeginOptions,
  CallOptions,
  CommitOptions,
  GuardOptions,
  TrackOptions,
  UndoOptions,
} from "./options.js";
import { readChanges, readPersonsWork } from "./plan/changes.js";
import type { Changes, CommitResult, EndResult, RecordSummary, UndoPreview, UndoResult } from "./results.js";
import { summarizeRecords } from "./state/summaries.js";
import { closeStep, startUnit } from "./steps/lifecycle.js";
import { begin, track } from "./steps/track.js";
import { previewUndo, redo, undo } from "./undo/undo.js";

/** Records what an agent changes in a checkout, and commits or undoes exactly that. */
export class GitCommitGuard {
  /** The name of the record. */
  readonly id: string;
  readonly #workspace: string;
  readonly #options: GuardOptions & { id: string };
  #lastCheckpoint: Promise<unknown> = Promise.resolve();

  constructor(workspace: string, options: GuardOptions = {}) {
    checkGuard(workspace, options);
    this.id = options.id ?? randomUUID();
    this.#workspace = resolve(workspace);
    this.#options = { ...options, id: this.id, stateDir: options.stateDir && resolve(options.stateDir) };
  }

  /** Whether the workspace is in a git checkout. Runs no git. Elsewhere, calls throw `NOT_A_REPOSITORY`. */
  async inRepository(): Promise<boolean> {
    return (await locate(this.#workspace)) !== undefined;
  }

  /** Runs `action` as one step, after any other step in the checkout, and returns its value. */
  async track<T>(action: () => T | Promise<T>, options: TrackOptions = {}): Promise<T> {
    if (typeof action !== "function")
      throw new TypeError(`action must be a function, not ${inspect(action)}.`);
    checkPaths("paths", options.paths);
    const outcome = await this.#call(options, (checkout) => track(checkout, action, options));
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  /** Opens a step that `end` closes, perhaps in another process, and returns its id. Never waits for another step. */
  async begin(options: BeginOptions = {}): Promise<string> {
    checkPaths("paths", options.paths);
    if (options.stepId !== undefined) checkText("stepId", options.stepId);
    return this.#call(options, (checkout) => begin(checkout, options));
  }

  /** Closes a step that `begin` opened. */
  async end(stepId: string, options: CallOptions = {}): Promise<EndResult> {
    checkText("stepId", stepId);
    return this.#call(options, async (checkout) => {
      const paths = await closeStep(checkout, stepId);
      return paths ? { status: "ended", paths: forCaller(checkout, paths) } : { status: "not-open" };
    });
  }

  /** Shows what `commit` would do. */
  changes(options: CallOptions = {}): Promise<Changes> {
    return this.#call(options, readChanges);
  }

  /** Commits the agent's lines and leaves everything else as it was. Outside a repository it is refused. */
  async commit(message: string, options: CommitOptions = {}): Promise<CommitResult> {
    checkText("message", message);
    checkPaths("include", options.include);
    checkPaths("exclude", options.exclude);
    checkCall(options);
    if (!(await this.inRepository())) return { status: "refused", reason: this.#notARepository().message };
    return this.#call(options, async (checkout) => {
      const include = await resolvePaths(checkout, "include", options.include);
      return commit(checkout, message, {
        include,
        exclude: await resolvePaths(checkout, "exclude", options.exclude),
      });
    });
  }

  /** Starts a new undo unit. Runs no git, and does nothing outside a repository. */
  checkpoint(): Promise<void> {
    const done = this.#open({}).then((checkout) => checkout && startUnit(checkout));
    // Later calls wait for it, whether or not the caller does. Its failure is this call's to report.
    this.#lastCheckpoint = Promise.allSettled([done]);
    return done.then(() => {});
  }

  /** Shows what `undo` would do. */
  async previewUndo(options: UndoOptions = {}): Promise<UndoPreview> {
    checkPaths("include", options.include);
    return this.#call(options, async (checkout) =>
      previewUndo(checkout, await resolvePaths(checkout, "include", options.include)),
    );
  }

  /** Takes back the agent's last unit and keeps what the person wrote since. */
  async undo(options: UndoOptions = {}): Promise<UndoResult> {
    checkPaths("include", options.include);
    return this.#call(options, async (checkout) =>
      undo(checkout, await resolvePaths(checkout, "include", options.include)),
    );
  }

  /** Brings back the unit that was last undone. */
  redo(options: CallOptions = {}): Promise<UndoResult> {
    return this.#call(options, redo);
  }

  /** The workspace's files that hold uncommitted work that is not this agent's. */
  personsWork(options: CallOptions = {}): Promise<string[]> {
    return this.#call(options, readPersonsWork);
  }

  /** Every agent's record in this checkout, the most recently active first. Runs no git. */
  records(): Promise<RecordSummary[]> {
    return this.#call({}, summarizeRecords);
  }

  async #open(options: CallOptions): Promise<Checkout | undefined> {
    await this.#lastCheckpoint;
    return openCheckout(this.#workspace, this.#options, options);
  }

  async #call<T>(options: CallOptions, work: (checkout: Checkout) => Promise<T>): Promise<T> {
    checkCall(options);
    const checkout = await this.#open(options);
    if (!checkout) throw this.#notARepository();
    try {
      return await work(checkout);
    } catch (cause) {
      if (options.signal?.aborted)
        throw new CommitGuardError("ABORTED", `The call in ${this.#workspace} was aborted.`, { cause });
      if (!(cause instanceof LockHeldError)) throw cause;
      const message = `Another step in ${checkout.root} did not end within ${checkout.timeoutMs} ms. ${cause.message}`;
      throw new CommitGuardError("TIMEOUT", message, { cause });
    }
  }

  #notARepository(): CommitGuardError {
    const message = `${this.#workspace} is not in a git repository, so changes there cannot be recorded. Run \`git init\` to make one.`;
    return new CommitGuardError("NOT_A_REPOSITORY", message);
  }
}
