export type { BackgroundRunsOptions } from "./api/host-options.js";
export type {
  ApplyOptions,
  CallOptions,
  Elsewhere,
  Execute,
  Isolation,
  ListOptions,
  LogOptions,
  RunContext,
  RunSettings,
  ScheduleOptions,
  Setup,
  StartOptions,
  WaitOptions,
  When,
} from "./api/options.js";
export type {
  ApplyResult,
  CancelResult,
  ClearResult,
  Conflict,
  DiffResult,
  DiscardResult,
  EndStatus,
  Refused,
  ResumeCandidate,
  RunInfo,
  RunResult,
  ScheduleInfo,
  StartResult,
  WaitResult,
} from "./api/results.js";
export { BackgroundRuns } from "./background-runs.js";
