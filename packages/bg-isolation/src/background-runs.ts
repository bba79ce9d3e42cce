import type { BackgroundRunsOptions } from "./api/host-options.js";
import type { ScheduleOptions, StartOptions, WaitOptions } from "./api/options.js";
import type {
  ApplyResult,
  CancelResult,
  DiffResult,
  DiscardResult,
  ResumeCandidate,
  RunInfo,
  RunResult,
  ScheduleInfo,
  StartResult,
  WaitResult,
} from "./api/results.js";

export class BackgroundRuns<Meta = unknown> {
  readonly #options: BackgroundRunsOptions<Meta>;
  constructor(options: BackgroundRunsOptions<Meta>) {
    this.#options = options;
  }
  #unbuilt(): never {
    throw new Error(`Background runs are not built yet (${this.#options.cwd}).`);
  }
  async start(_options: StartOptions<Meta>): Promise<StartResult> {
    return this.#unbuilt();
  }
  async wait(_runId: string, _options?: WaitOptions): Promise<WaitResult<Meta>> {
    return this.#unbuilt();
  }
  async results(): Promise<RunResult<Meta>[]> {
    return this.#unbuilt();
  }
  async acknowledge(_runId: string): Promise<boolean> {
    return this.#unbuilt();
  }
  async list(_options?: { all?: boolean }): Promise<RunInfo<Meta>[]> {
    return this.#unbuilt();
  }
  async cancel(_runId: string): Promise<CancelResult> {
    return this.#unbuilt();
  }
  async diff(_runId: string): Promise<DiffResult> {
    return this.#unbuilt();
  }
  async apply(_runId: string): Promise<ApplyResult> {
    return this.#unbuilt();
  }
  async discard(_runId: string): Promise<DiscardResult> {
    return this.#unbuilt();
  }
  async scanResumeCandidates(): Promise<ResumeCandidate<Meta>[]> {
    return this.#unbuilt();
  }
  async resume(_runId: string): Promise<StartResult> {
    return this.#unbuilt();
  }
  async schedule(_options: ScheduleOptions<Meta>): Promise<string> {
    return this.#unbuilt();
  }
  async schedules(): Promise<ScheduleInfo<Meta>[]> {
    return this.#unbuilt();
  }
  async unschedule(_id: string): Promise<boolean> {
    return this.#unbuilt();
  }
  async startScheduler(): Promise<void> {
    return this.#unbuilt();
  }
  async close(): Promise<void> {
    return this.#unbuilt();
  }
}
