export { Agent, type AgentOptions } from "./agent.js";
export type { RunReport } from "./background/report.js";
export type { CommandContext, CommandResult } from "./commands/command.js";
export { COMMANDS, commandName, isCommand, runCommand } from "./commands/run-command.js";
export type { Conversation } from "./conversation.js";
export type { SessionSummary } from "./history/catalogue.js";
export type { PastTurn } from "./history/past-turns.js";
export { type Script, scriptedModel } from "./model/scripted.js";
export { type RepairReport, repair } from "./repair.js";
export { OutputTail } from "./tools/commands/output.js";
export { ToolExecutor } from "./tools/executor.js";
export { localShell, type Shell } from "./tools/shell.js";
export {
  type Approval,
  type ApprovalRequest,
  type Approver,
  QUESTIONS,
  type ToolResult,
} from "./tools/tool.js";
export type { AgentEvent, TurnIo, TurnResult, Usage } from "./turn/events.js";
