// For the scripts that a scenario starts, which have no `node_modules` either.
export { acquireLock, withLock } from "@handrail/durable-file";
export { runProcess } from "@handrail/process-tree";
