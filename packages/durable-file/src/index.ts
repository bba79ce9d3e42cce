export type { Holder } from "./lock/inspect.js";
export {
  acquireLock,
  type Lock,
  LockHeldError,
  type LockOptions,
  lockHolder,
  withLock,
} from "./lock/lock.js";
export type { LogHeader } from "./log/header.js";
export { JsonlLog, type LogContents } from "./log/jsonl-log.js";
export type { LogWriter } from "./log/writer.js";
export { currentOwner, type Owner, type OwnerStatus, ownerStatus } from "./owner/owner.js";
export { type AtomicWriteOptions, writeFileAtomic } from "./write/atomic-write.js";
