export { cleanUp, onCleanUp } from "./clean-up.js";
export { cleanEnv, isolateEnvironment } from "./environment.js";
export { startGitRemote } from "./git-remote.js";
export { type GitShim, gitShim } from "./git-shim.js";
export {
  type HistoryItem,
  type ModelReply,
  type ModelRequest,
  WIRE_FORMATS,
  type WireFormat,
} from "./model/exchange.js";
export type { Maker } from "./model/makers.js";
export { type ModelScript, type ModelServer, startModelServer } from "./model/server.js";
export {
  FEW_REQUESTS,
  type Finished,
  isAlive,
  type ProgramOptions,
  type RunningProgram,
  runProgram,
  startProgram,
  untilItSays,
} from "./program.js";
export { startProxy } from "./proxy.js";
export { type RedisServer, startRedis } from "./redis.js";
export { Repo, tmpRepo } from "./repo.js";
export type { TelegramChat } from "./telegram/chat.js";
export { parseTelegramHtml } from "./telegram/rules.js";
export { startTelegramServer, type TelegramServer } from "./telegram/server.js";
export type { BotMessage } from "./telegram/wire.js";
export { startOnTerminal } from "./terminal.js";
export { waitFor } from "./wait-for.js";
export { type Files, TEMP_ROOT, tmpWorkspace, writeFiles } from "./workspace.js";
