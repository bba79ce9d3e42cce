export type {
  AgentRunResult,
  Attempt,
  Command,
  GateResult,
  LaunchOptions,
  RepairFunction,
  RepairLoopOptions,
  RepairLoopResult,
  RepairProgress,
  RepairRequest,
} from "./types.js";
