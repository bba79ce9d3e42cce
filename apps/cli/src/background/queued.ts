import { messageOf } from "@handrail/basics";
import type { RunInfo } from "@handrail/bg-isolation";
import { type QueueExecutorOptions, queueExecutor, withoutPassword } from "@handrail/bg-queue";
import { UsageError } from "../terminal/failure.js";

/** Where a run is sent, and what goes with it. */
export interface Queued extends QueueExecutorOptions {
  connection: { url: string; password?: string };
}

/** The flags of `handrail bg` that are about a queue. */
export interface QueueFlags extends Partial<Omit<Queued, "connection" | "name">> {
  queue?: string;
  pool?: string;
}

/** What the journal keeps of a run on a queue, and what its worker is told. */
export interface QueuedMeta {
  command: string[];
  queue: Queued;
}

const NEED_A_QUEUE = ["remote", "pool", "retries", "sendUncommitted", "sendIncluded", "sendEnv"] as const;

/** The queue at `url`. The password leaves our environment and our entry in the process list, where children could read it. */
export function takeConnection(url: string): Queued["connection"] {
  const password = process.env.HANDRAIL_QUEUE_PASSWORD;
  delete process.env.HANDRAIL_QUEUE_PASSWORD;
  for (const [name, value] of Object.entries(process.env)) {
    if (value && (value === password || (value.includes(url) && hasPassword(url)))) delete process.env[name];
  }
  if (!hasPassword(url)) return { url, password };
  process.title = ["handrail", ...process.argv.slice(2).map(withoutPassword)].join(" ");
  return { url };
}

/** The queue that the flags name, if any. */
export function queueOfFlags(flags: QueueFlags): Queued | undefined {
  const { queue: url, remote, pool, retries, sendUncommitted, sendIncluded, sendEnv } = flags;
  if (url === undefined) {
    const stray = NEED_A_QUEUE.find((name) => flags[name] !== undefined);
    if (stray) throw new UsageError(`--${stray.replace(/[A-Z]/g, "-$&").toLowerCase()} needs --queue.`);
    return undefined;
  }
  if (remote === undefined)
    throw new UsageError("--queue needs --remote: the git remote that your commits are pushed to.");
  return checked({
    connection: takeConnection(url),
    name: pool,
    remote,
    retries,
    sendUncommitted,
    sendIncluded,
    sendEnv,
  });
}

/** The queue of a run that `handrail bg --queue` started. */
export function storedQueue({ elsewhere, meta }: RunInfo): Queued | undefined {
  return elsewhere ? (meta as Partial<QueuedMeta> | undefined)?.queue : undefined;
}

/** The same with its password, from `url` or the environment. */
export function queueOfRun(run: RunInfo, url?: string): Queued | undefined {
  const queue = storedQueue(run);
  return queue && checked({ ...queue, connection: takeConnection(url ?? queue.connection.url) });
}

/** A run's `meta`, which holds no password. */
export function metaOf(command: string[], queue: Queued): QueuedMeta {
  const { protocol, username, host, pathname } = new URL(queue.connection.url);
  const url = `${protocol}//${username && `${username}@`}${host}${pathname}`;
  return { command, queue: { ...queue, connection: { url }, remote: withoutPassword(queue.remote) } };
}

function hasPassword(url: string): boolean {
  return URL.canParse(url) && new URL(url).password !== "";
}

/** So that a mistake is reported here, and not by the host process. */
function checked(queue: Queued): Queued {
  try {
    queueExecutor(queue);
    return queue;
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}
