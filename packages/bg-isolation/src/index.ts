export type { BackgroundRunsOptions } from "./api/host-options.js";
export type {
  CallOptions,
  Execute,
  Isolation,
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
