import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { checkCallback, checkChoice, checkPath, demand } from "@handrail/basics";
import {
  checkCall,
  checkContent,
  checkEnd,
  checkGuard,
  checkNumber,
  checkPaths,
  checkSelection,
  checkStep,
  checkString,
  checkText,
  resolvePath,
  resolvePaths,
} from "./arguments.js";
import { readChanges } from "./calls/ask/changes.js";
import { isAgentsCommit, readStashEntries } from "./calls/ask/commits.js";
import { readHistory, readTurn } from "./calls/ask/history.js";
import { readBlame, readPersonsWork, readStatus } from "./calls/ask/status.js";
import { readVersions, restore } from "./calls/ask/versions.js";
import { assign } from "./calls/assign.js";
import { commit } from "./calls/commit/commit.js";
import { recordSave } from "./calls/record/saved.js";
import { closeStep } from "./calls/record/steps.js";
import { begin, track } from "./calls/record/track.js";
import { adopt, readCurrentTurn, readUndone, startTurn, summarizeRecords } from "./calls/record/turns.js";
import { type Resolved, resolveSelection } from "./calls/selection.js";
import { previewUndo, revert } from "./calls/undo/undo.js";
import { type Checkout, findCheckoutRoot, openCheckout } from "./checkout/checkout.js";
import { notARepository, withCodedFaults } from "./faults.js";
import { isRecorded } from "./log/log.js";
import type {
  AssignOptions,
  BeginOptions,
  CallOptions,
  ChangesOptions,
  CheckpointOptions,
  CommitOptions,
  EndOptions,
  GuardOptions,
  HistoryOptions,
  RedoOptions,
  SavedOptions,
  Selection,
  TrackOptions,
  UndoOptions,
} from "./options.js";
import type {
  AssignResult,
  BlameRange,
  Changes,
  CommitResult,
  EndResult,
  FileStatus,
  FileVersion,
  RecordSummary,
  RestoreResult,
  SavedResult,
  StashEntry,
  Turn,
  TurnPatch,
  UndoPreview,
  UndoResult,
} from "./results.js";

/** Records what an agent changes in a checkout, and commits or undoes exactly that. */
export class GitCommitGuard {
  /** The agent's id. */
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
    return (await findCheckoutRoot(this.#workspace)) !== null;
  }

  /** Whether any agent is recorded in this checkout. Runs no git, and writes nothing. */
  async isRecorded(): Promise<boolean> {
    const checkout = await this.#open({});
    return checkout !== undefined && isRecorded(checkout);
  }

  /** Runs `action` as one step, after any step that it could be mixed up with, and returns its value. */
  async track<T>(action: () => T | Promise<T>, options: TrackOptions = {}): Promise<T> {
    demand(typeof action === "function", "action", "a function", action);
    checkStep(options);
    checkCallback("onNotKept", options.onNotKept);
    const outcome = await this.#call(options, (checkout) => track(checkout, action, options));
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  }

  /** Opens a step that `end` closes, perhaps in another process, and returns its id. Never waits for another step. */
  async begin(options: BeginOptions = {}): Promise<string> {
    checkStep(options);
    if (options.stepId !== undefined) checkText("stepId", options.stepId);
    return this.#call(options, (checkout) => begin(checkout, options));
  }

  /** Closes a step that `begin` opened. */
  async end(stepId: string, options: EndOptions = {}): Promise<EndResult> {
    const at = Date.now();
    checkText("stepId", stepId);
    checkEnd(options);
    return this.#call(options, (checkout) => closeStep(checkout, stepId, options, at));
  }

  /** Starts a turn, and gives up the agent's open steps. Runs no git, and does nothing outside a repository. */
  async checkpoint(options: CheckpointOptions = {}): Promise<void> {
    checkString("label", options.label);
    checkString("assistant", options.assistant);
    return this.#inOrder((checkout) => startTurn(checkout, options));
  }

  /** Makes the lines and turns of other ids this agent's too, as for a conversation that follows another. Runs no git. */
  async adopt(ids: readonly string[]): Promise<void> {
    demand(Array.isArray(ids), "ids", "an array of ids", ids);
    for (const id of ids) checkText("ids", id);
    return this.#inOrder((checkout) => adopt(checkout, ids));
  }

  /** The number of the agent's latest turn. Runs no git. */
  async currentTurn(): Promise<number | undefined> {
    const checkout = await this.#open({});
    return checkout && readCurrentTurn(checkout);
  }

  /** Shows what `commit` would do. */
  changes(options: ChangesOptions = {}): Promise<Changes> {
    return this.#select(options, readChanges);
  }

  /** Commits the agent's lines and leaves everything else as it was. Outside a repository it is refused. */
  async commit(message: string, options: CommitOptions = {}): Promise<CommitResult> {
    checkText("message", message);
    if (options.assistedBy !== undefined) checkText("assistedBy", options.assistedBy);
    checkSelection(options);
    checkCall(options);
    if (!(await this.inRepository()))
      return { status: "refused", reason: notARepository(this.#workspace).message };
    return this.#select(options, (checkout, wanted) => commit(checkout, { ...options, message, wanted }));
  }

  /** Shows what `undo` would do. */
  previewUndo(options: UndoOptions = {}): Promise<UndoPreview> {
    return this.#select(options, (checkout, wanted) => previewUndo(checkout, { ...options, wanted }));
  }

  /** Takes back the agent's last turn, or the selection, all or nothing. It keeps what others wrote since. */
  undo(options: UndoOptions = {}): Promise<UndoResult> {
    return this.#select(options, (checkout, wanted) => revert(checkout, { ...options, wanted }));
  }

  /** Brings back what was last undone, or all that was undone of some turns. */
  redo(options: RedoOptions = {}): Promise<UndoResult> {
    return this.#select(options, (checkout, { turns, all }) =>
      revert(checkout, { ...options, wanted: { turns, all, include: [] }, isRedo: true }),
    );
  }

  /** The turns that changed something, the latest first. */
  history(options: HistoryOptions = {}): Promise<Turn[]> {
    return this.#select(options, readHistory);
  }

  /** One turn of any agent's, with what it did at the time. */
  async show(turn: number, options: CallOptions = {}): Promise<TurnPatch> {
    checkNumber("turn", turn);
    return this.#call(options, (checkout) => readTurn(checkout, turn));
  }

  /** The agent's turns that stand undone, the latest undo first. Runs no git. */
  undone(): Promise<{ turn: number; at: number; paths: string[] }[]> {
    return this.#call({}, readUndone);
  }

  /** Who wrote each uncommitted line of a file. */
  blame(path: string, options: CallOptions = {}): Promise<BlameRange[]> {
    return this.#onFile(path, options, readBlame);
  }

  /** Each dirty file of the workspace, with whose work it holds. */
  async status(options: CallOptions & Pick<Selection, "paths"> = {}): Promise<FileStatus[]> {
    const { paths } = options;
    checkPaths("paths", paths);
    return this.#call(options, async (checkout) =>
      readStatus(checkout, paths && (await resolvePaths(checkout, "paths", paths))),
    );
  }

  /** The files with uncommitted work that is not this agent's; with `all`, that is not for certain some agent's. */
  personsWork(options: CallOptions & Pick<Selection, "all"> = {}): Promise<string[]> {
    return this.#call(options, (checkout) => readPersonsWork(checkout, options.all));
  }

  /** Whether `commit`, or an agent's step, made a commit. */
  async isAgentsCommit(revision: string, options: CallOptions = {}): Promise<boolean> {
    checkText("revision", revision);
    return this.#call(options, (checkout) => isAgentsCommit(checkout, revision));
  }

  /** The stash, the newest entry first, with the owner of each. */
  stashes(options: CallOptions = {}): Promise<StashEntry[]> {
    return this.#call(options, readStashEntries);
  }

  /** Every agent in this checkout, the most recently active first. Runs no git. */
  records(): Promise<RecordSummary[]> {
    return this.#call({}, summarizeRecords);
  }

  /**
   * Corrects an owner. The agent gets each file's presumed lines, or else its unclaimed ones, or else, in a named
   * file, the person's. The person gets every agent's lines, and the unclaimed ones.
   */
  async assign(
    selection: Selection,
    to: "agent" | "person",
    options: AssignOptions = {},
  ): Promise<AssignResult> {
    demand(typeof selection === "object" && selection !== null, "selection", "an object", selection);
    checkChoice("to", to ?? null, ["agent", "person"]);
    return this.#select({ ...options, ...selection }, (checkout, wanted) =>
      assign(checkout, wanted, to, options.doubtfulOnly === true),
    );
  }

  /** Reports that the person saved a file. Runs no git, and writes nothing where no agent is recorded. */
  async saved(path: string, content?: string | Uint8Array, options: SavedOptions = {}): Promise<SavedResult> {
    checkPath("path", path);
    checkContent("content", content);
    checkContent("former", options.former);
    checkCall(options);
    const checkout = await this.#open(options);
    if (!checkout) return { status: "not-recorded" };
    return withCodedFaults(checkout, () => recordSave(checkout, path, { content, former: options.former }));
  }

  /** The contents that a file has had, as far as they are kept. */
  versions(path: string, options: CallOptions = {}): Promise<FileVersion[]> {
    return this.#onFile(path, options, readVersions);
  }

  /** Puts one of a file's versions in its place. */
  async restore(path: string, version: number, options: CallOptions = {}): Promise<RestoreResult> {
    checkNumber("version", version);
    return this.#onFile(path, options, (checkout, file) => restore(checkout, file, version));
  }

  /** Later calls wait for the work, whether or not the caller does. Its failure is this call's to report. */
  async #inOrder(work: (checkout: Checkout) => Promise<void>): Promise<void> {
    const done = this.#open({}).then((checkout) => checkout && withCodedFaults(checkout, work));
    this.#lastCheckpoint = Promise.allSettled([done]);
    await done;
  }

  async #select<T>(
    options: CommitOptions,
    work: (checkout: Checkout, wanted: Resolved) => Promise<T>,
  ): Promise<T> {
    checkSelection(options);
    return this.#call(options, async (checkout) => work(checkout, await resolveSelection(checkout, options)));
  }

  async #onFile<T>(
    name: string,
    options: CallOptions,
    work: (checkout: Checkout, path: string) => Promise<T>,
  ): Promise<T> {
    checkPath("path", name);
    return this.#call(options, async (checkout) => work(checkout, await resolvePath(checkout, "path", name)));
  }

  async #open(options: CallOptions): Promise<Checkout | undefined> {
    await this.#lastCheckpoint;
    return openCheckout(this.#workspace, this.#options, options);
  }

  async #call<T>(options: CallOptions, work: (checkout: Checkout) => Promise<T>): Promise<T> {
    checkCall(options);
    const checkout = await this.#open(options);
    if (!checkout) throw notARepository(this.#workspace);
    return withCodedFaults(checkout, work);
  }
}
