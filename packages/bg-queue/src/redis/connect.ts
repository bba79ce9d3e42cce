import { fault, messageOf } from "@handrail/basics";
import { Queue, WaitingError, Worker } from "bullmq";
import { Redis } from "ioredis";
import type { Ending, Order } from "../job.js";
import { PASSWORD_VARIABLE } from "../secrets.js";
import type { Address } from "./address.js";

// The only module that loads BullMQ and ioredis. The others import its types, or `import()` it.
export { WaitingError, Worker };

/** An open queue. */
export interface Link {
  queue: Queue<Order, Ending>;
  close(): void;
}

const SILENCE_MS = 10_000;

/** Options for a connection that comes back by itself for as long as it is open. */
export function reconnecting({ redis }: Address) {
  return { ...redis, keepAlive: SILENCE_MS, retryStrategy: (tries: number) => Math.min(tries * 100, 1000) };
}

/** Opens the queue, or throws QUEUE_UNREACHABLE. Later, a call fails at once while Redis is away. */
export async function connect(address: Address, signal?: AbortSignal): Promise<Link> {
  signal?.throwIfAborted();
  const client = new Redis({
    ...reconnecting(address),
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    connectTimeout: SILENCE_MS,
    // After a laptop has slept, its socket may be dead without a sign.
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 0,
  });
  let trouble: unknown;
  client.on("error", (error) => {
    trouble ??= error;
  });
  const close = (): void => client.disconnect();
  signal?.addEventListener("abort", close);
  try {
    await client.connect();
    // ioredis reports a database that does not exist, and goes on in the first one.
    if (trouble) throw trouble;
    // Each call reports its own failure.
    const queue = new Queue<Order, Ending>(address.name, { connection: client }).on("error", () => {});
    await queue.waitUntilReady();
    return { queue, close };
  } catch (error) {
    close();
    signal?.throwIfAborted();
    throw unreachable(address, trouble ?? error);
  } finally {
    signal?.removeEventListener("abort", close);
  }
}

/** It has no `cause`: ioredis puts a failed command's arguments, and so the password, on its errors. */
export function unreachable({ label }: Address, error: unknown): Error {
  const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error).replace(/\.?\s*$/, ".");
  const advice = ADVICE.find(([pattern]) => pattern.test(reason))?.[1] ?? "";
  return fault("QUEUE_UNREACHABLE", `Cannot use the queue at ${label}: ${reason} ${advice}`.trim());
}

const ADVICE: [RegExp, string][] = [
  [/NOAUTH|WRONGPASS/, `Give its password in the URL or in ${PASSWORD_VARIABLE}.`],
  [/certificate/i, "If it has a certificate authority of its own, name that file in NODE_EXTRA_CA_CERTS."],
  [
    /ECONNRESET|ETIMEDOUT|closed|timeout/i,
    "Check the address, and whether it should be redis:// or rediss://.",
  ],
];
