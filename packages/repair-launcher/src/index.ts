export { launchRepair, relaunchRepair } from "./launch/launch-repair.js";
export { REPAIR_PRESETS } from "./launch/presets.js";
export { runRepairLoop } from "./loop/run-repair-loop.js";
export { defaultProtection } from "./protect/defaults.js";
export { type Receipt, readReceipt } from "./receipt/format.js";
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
  Suppression,
} from "./types.js";
