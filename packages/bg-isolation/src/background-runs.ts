import { checkChoice, demand } from "@handrail/basics";
import { checkHostOptions, toRequest } from "./api/check.js";
import type { BackgroundRunsOptions } from "./api/host-options.js";
import type {
  ApplyOptions,
  CallOptions,
  ListOptions,
  LogOptions,
  ScheduleOptions,
  StartOptions,
  WaitOptions,
} from "./api/options.js";
import type {
  ApplyResult,
  CancelResult,
  ClearResult,
  DiffResult,
  DiscardResult,
  ResumeCandidate,
  RunInfo,
  RunResult,
  ScheduleInfo,
  StartResult,
  WaitResult,
} from "./api/results.js";
import { hostOf, listRuns } from "./host/find.js";
import { Host } from "./host/host.js";
import { catchUp, lookAround, scanResumeCandidates } from "./host/recover.js";
import { reportRuns } from "./host/report.js";
import { stoppable } from "./host/stoppable.js";
import { cancelRun, waitForRun } from "./host/wait.js";
import { describeSchedule } from "./journal/describe.js";
import { recallRun } from "./launch/recall.js";
import { resumeRun } from "./launch/resume.js";
import { startRun } from "./launch/start.js";
import { readLog } from "./log/read-log.js";
import { applyRun } from "./review/apply.js";
import { diffRun } from "./review/diff.js";
import { discardApplied, discardRun } from "./review/discard.js";
import { addSchedule } from "./schedule/plan.js";
import { Scheduler } from "./schedule/scheduler.js";

/**
 * Runs work in the background for one workspace, and keeps the record of it. Calls that take an id work on any run
 * in the state directory, or with `shared` in any of the user's, from any process.
 */
export class BackgroundRuns<Meta = unknown> {
  /** The absolute path of the state directory. */
  readonly stateDir: string;
  readonly #host: Host;
  readonly #scheduler: Scheduler;

  constructor(options: BackgroundRunsOptions<Meta>) {
    checkHostOptions(options as BackgroundRunsOptions);
    this.#host = new Host({ ...options } as BackgroundRunsOptions);
    this.#scheduler = new Scheduler(this.#host);
    this.stateDir = this.#host.stateDir;
  }

  /** Records a run, makes its worktree if it is to have one, and queues it. */
  async start(options: StartOptions<Meta>): Promise<StartResult> {
    this.#demandExecute();
    const request = toRequest(options, this.#host.options);
    return this.#host.track(
      stoppable("The start", { signal: options.signal }, (signal) =>
        startRun(this.#host, request, { signal }),
      ),
    );
  }

  /** Resolves when the run has ended, and at once if it has already or does not exist. */
  async wait(runId: string, options: WaitOptions = {}): Promise<WaitResult<Meta>> {
    return waitForRun(await this.#hostOf(runId), runId, options) as Promise<WaitResult<Meta>>;
  }

  /** The inbox: this workspace's runs that have ended, in any way, and are not yet acknowledged. */
  async results(): Promise<RunResult<Meta>[]> {
    const [workspace] = await Promise.all([this.#host.workspace(), lookAround(this.#host)]);
    const held = [...this.#host.journal.state.runs.values()];
    const unread = held.filter((run) => run.cwd === workspace && run.phase === "ended" && !run.acknowledged);
    return reportRuns(unread) as Promise<RunResult<Meta>[]>;
  }

  /** Takes a result out of the inbox. False if it was not there. */
  async acknowledge(runId: string): Promise<boolean> {
    checkId(runId);
    await catchUp(this.#host);
    const run = this.#host.journal.state.runs.get(runId);
    if (run?.phase !== "ended" || run.acknowledged) return false;
    await this.#host.journal.append({ type: "acknowledged", runId });
    return true;
  }

  /** This workspace's runs, or those that `options` name. Oldest first. */
  async list(options: ListOptions = {}): Promise<RunInfo<Meta>[]> {
    return listRuns(this.#host, options) as Promise<RunInfo<Meta>[]>;
  }

  /** What a run has written to its log. Gives nothing for an unknown run. */
  async *log(runId: string, options: LogOptions = {}): AsyncIterable<Buffer> {
    yield* readLog(await this.#hostOf(runId), runId, options);
  }

  /** Stops a queued or running run, and waits until its work is saved. `options` bound only that wait. */
  async cancel(runId: string, options: WaitOptions = {}): Promise<CancelResult> {
    const host = await this.#hostOf(runId);
    return (await recallRun(host, runId, options)) ?? cancelRun(host, runId, options);
  }

  /** The change that a run made, without the person's edits that it started from. */
  async diff(runId: string, options: CallOptions = {}): Promise<DiffResult> {
    return this.#actOn(runId, options, diffRun);
  }

  /** Merges a run's change into the person's files, all or nothing. The branch stays until `discard`. */
  async apply(runId: string, options: ApplyOptions = {}): Promise<ApplyResult> {
    const { skipConflicts, markers, explain } = options;
    for (const [name, value] of Object.entries({ skipConflicts, markers, explain })) {
      checkChoice(name, value, [true, false]);
    }
    return this.#actOn(runId, options, (host, _, signal) => applyRun(host, runId, { ...options, signal }));
  }

  /** Deletes an ended run's work, and acknowledges it. The edits of a run in place stay. */
  async discard(runId: string, options: CallOptions = {}): Promise<DiscardResult> {
    return this.#actOn(runId, options, async (host, _, signal) => {
      await recallRun(host, runId, { signal });
      return discardRun(host, runId, signal);
    });
  }

  /** Discards the checkout's applied runs, but for those that hold more than `apply` could bring. */
  async discardApplied(options: CallOptions = {}): Promise<ClearResult> {
    return this.#host.track(stoppable("The call", options, (signal) => discardApplied(this.#host, signal)));
  }

  /** This workspace's interrupted runs. Also finishes clean-ups that a crash cut short. Runs no git. */
  async scanResumeCandidates(): Promise<ResumeCandidate<Meta>[]> {
    return this.#host.track(scanResumeCandidates(this.#host)) as Promise<ResumeCandidate<Meta>[]>;
  }

  /** Queues an interrupted run of this workspace again, under the same id and with its partial work. */
  async resume(runId: string, options: CallOptions = {}): Promise<StartResult> {
    this.#demandExecute();
    return this.#actOn(runId, options, resumeRun);
  }

  /** Stores a schedule and gives its id. It fires while some host of this workspace has its scheduler on. */
  async schedule(options: ScheduleOptions<Meta>): Promise<string> {
    const id = await addSchedule(this.#host, options);
    void this.#scheduler.wake();
    return id;
  }

  /** This workspace's schedules. A one-shot leaves the list when it fires. */
  async schedules(): Promise<ScheduleInfo<Meta>[]> {
    const { journal } = this.#host;
    const [workspace] = await Promise.all([this.#host.workspace(), lookAround(this.#host)]);
    const own = [...journal.state.schedules.values()].filter(({ cwd }) => cwd === workspace);
    return own.map(describeSchedule) as ScheduleInfo<Meta>[];
  }

  /** Removes a schedule, and leaves its runs alone. False if there is none with this id. */
  async unschedule(id: string): Promise<boolean> {
    demand(typeof id === "string", "id", "a string", id);
    const { journal } = this.#host;
    await journal.refresh();
    if (!journal.state.schedules.has(id)) return false;
    await journal.append({ type: "unscheduled", scheduleId: id });
    return true;
  }

  /** Fires this workspace's schedules, and keeps the process alive, until `close`. */
  async startScheduler(): Promise<void> {
    this.#demandExecute();
    await this.#scheduler.start();
  }

  /** Stops the scheduler, and ends this host's runs as `interrupted` with their work saved. */
  close(): Promise<void> {
    return this.#host.close();
  }

  #actOn<T>(
    runId: string,
    options: CallOptions,
    action: (host: Host, runId: string, signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const what = `The call on run ${checkId(runId)}`;
    return this.#host.track(
      stoppable(what, options, async (signal) => action(await this.#hostOf(runId), runId, signal)),
    );
  }

  #hostOf(runId: string): Promise<Host> {
    return hostOf(this.#host, checkId(runId));
  }

  #demandExecute(): void {
    const { execute } = this.#host.options;
    demand(execute !== undefined, "execute", "a function for a host that carries out runs", execute);
  }
}

function checkId(runId: string): string {
  demand(typeof runId === "string", "runId", "a string", runId);
  return runId;
}
