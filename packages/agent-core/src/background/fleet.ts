import {
  BackgroundRuns,
  type Execute,
  type RunInfo,
  type ScheduleOptions,
  type StartOptions,
  type StartResult,
} from "@handrail/bg-isolation";
import { envWithoutSecrets } from "../tools/shell.js";
import { count } from "../wording.js";
import { describeRun, describeSchedule, type RunMeta, type RunReport, reportOf } from "./report.js";

interface FleetOptions {
  workspace: string;
  runsDir: string;
  execute: Execute<RunMeta>;
  /** Readies the state directory for its first file. */
  prepare: () => Promise<void>;
  onNotice: (text: string) => void;
  onRunEnd: ((report: RunReport) => unknown) | undefined;
}

/** The agent's background runs, and who has heard of them. */
export class Fleet {
  readonly runs: BackgroundRuns<RunMeta>;
  readonly #options: FleetOptions;
  /** The runs that this process started. */
  readonly #started = new Set<string>();

  constructor(options: FleetOptions) {
    const { workspace, runsDir, execute, onNotice, onRunEnd } = options;
    this.#options = options;
    this.runs = new BackgroundRuns<RunMeta>({
      cwd: workspace,
      stateDir: runsDir,
      shared: true,
      autoSetup: true,
      // A set-up command runs the scripts of the project's dependencies.
      env: envWithoutSecrets(),
      execute,
      onNotice,
      onRunEnd: (run) => onRunEnd?.(reportOf(run)),
    });
  }

  /** Starts a run that {@link waitForStarted} will wait for. */
  async start(options: StartOptions<RunMeta>): Promise<StartResult> {
    await this.#options.prepare();
    return this.#own(await this.runs.start(options));
  }

  async resume(runId: string, signal?: AbortSignal): Promise<StartResult> {
    return this.#own(await this.runs.resume(runId, { signal }));
  }

  /** Stores a schedule, and says in one line when it fires. */
  async schedule(options: ScheduleOptions<RunMeta>): Promise<string> {
    await this.#options.prepare();
    const id = await this.runs.schedule(options);
    const stored = (await this.runs.schedules()).find((schedule) => schedule.id === id);
    return `Scheduled: ${stored ? describeSchedule(stored) : id}. It fires only while this program runs.`;
  }

  /** The id of the checkout's run that `text` is, or starts, whichever app started it. */
  async find(text: string): Promise<string> {
    if (text === "") throw new Error("Name a run. /runs lists them.");
    const ids = (await this.runs.list({ checkout: true })).map(({ runId }) => runId);
    const [id, ...others] = ids.includes(text) ? [text] : ids.filter((known) => known.startsWith(text));
    if (id === undefined) throw new Error(`There is no background run "${text}".`);
    if (others.length > 0) throw new Error(`"${text}" starts ${others.length + 1} run ids. Give more of it.`);
    return id;
  }

  /** Passes on the results that the model at `origin` has not heard, and only then takes them from the inbox. */
  async announce(origin: string | undefined, tell: (text: string) => unknown): Promise<void> {
    const unheard = (await this.runs.results()).filter(({ meta }) => meta?.origin === origin);
    if (unheard.length > 0) await tell(unheard.map(describeRun).join("\n\n"));
    for (const { runId } of unheard) await this.runs.acknowledge(runId);
  }

  /** The runs of `origin` that have not ended. */
  async going(origin: string | undefined): Promise<RunInfo<RunMeta>[]> {
    return (await this.runs.list()).filter(
      ({ meta, status }) => meta?.origin === origin && (status === "queued" || status === "running"),
    );
  }

  /** The reports of the runs that this process started or resumed, once all have ended. */
  async waitForStarted({ signal }: { signal?: AbortSignal }): Promise<RunReport[]> {
    const ended = await Promise.all([...this.#started].map((runId) => this.runs.wait(runId, { signal })));
    return ended.flatMap((run) => (run.status === "not-found" ? [] : [reportOf(run)]));
  }

  /** Reports the runs that ended unseen, with the way on for an interrupted one, and starts firing schedules. */
  async startScheduler(): Promise<void> {
    const advice = new Map(
      (await this.runs.scanResumeCandidates()).map(({ runId, canResume, reason }) => [
        runId,
        canResume ? `\nTo carry on with it: /runs resume ${runId}` : `\n${reason}`,
      ]),
    );
    for (const report of (await this.runs.results()).map(reportOf)) {
      const more = advice.get(report.runId) ?? "";
      await this.#options.onRunEnd?.({
        ...report,
        text: report.text.includes(more) ? report.text : report.text + more,
      });
    }
    const { length } = await this.runs.schedules();
    if (length > 0) this.#options.onNotice(`This workspace has ${count(length, "schedule")}: see /schedule.`);
    await this.runs.startScheduler();
  }

  close(): Promise<void> {
    return this.runs.close();
  }

  #own(result: StartResult): StartResult {
    if (result.status === "started") this.#started.add(result.runId);
    return result;
  }
}
