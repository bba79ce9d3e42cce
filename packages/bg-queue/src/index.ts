export type { QueueExecutorOptions } from "./executor/options.js";
export { queueExecutor } from "./executor/queue-executor.js";
export type { Connection, QueueOptions } from "./redis/address.js";
export { withoutPassword } from "./secrets.js";
export type { JobContext, WorkerOptions } from "./worker/options.js";
export { type QueueWorker, startWorker } from "./worker/start-worker.js";
