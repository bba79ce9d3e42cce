export {
  checkCallback,
  checkChoice,
  checkPath,
  checkRange,
  demand,
  demandRange,
  isPath,
  isWord,
  MAX_TIMER_MS,
  quote,
  toDuration,
} from "./arguments.js";
export { whenFree } from "./busy.js";
export { type CheckoutFolders, findCheckout, gitDirNamedBy, searchedFolders } from "./checkout.js";
export { codeOf, fault, hasCode, messageOf, tolerate, unlessMissing } from "./errors.js";
export { keepOwner } from "./file-owner.js";
export { exists, isInside, pathWithin, realPath } from "./paths.js";
export { callQueue } from "./queue.js";
export { pathKey, readSpelling, type Spelling, spell } from "./spelling.js";
export { listWindowsProcesses, probeProcess, runSystemTool, windowsTool } from "./system-tools.js";
export { inert } from "./terminal.js";
export { configFolders, stateFolder } from "./user-folders.js";
