export { type Descriptions, guardTools, ToolRefusedError } from "./guard-tools.js";
export { type PresumedRequest, type PresumedReview, reviewPresumed } from "./presumed.js";
export { ToolGuard } from "./tool-guard.js";
export type {
  Advice,
  AfterOptions,
  BeforeOptions,
  CallOptions,
  CheckOptions,
  Decision,
  ProtectedRoot,
  Refusal,
  Report,
  RunOptions,
  RunResult,
  ToolCall,
  ToolGuardOptions,
} from "./types.js";
