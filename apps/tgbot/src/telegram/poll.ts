import { setTimeout as delay } from "node:timers/promises";
import type { Update } from "grammy/types";
import {
  apiCodeOf,
  connect,
  describeError,
  type Endpoint,
  forApi,
  isTemporary,
  retryDelayMs,
} from "./api.js";

interface PollOptions {
  /** How long Telegram may hold a poll open. */
  seconds: number;
  /** Stores the updates; the next poll confirms them. None of them is from before `since`, a time in seconds. */
  onUpdates(updates: Update[], since: number): Promise<void>;
  log(line: string): void;
  signal: AbortSignal;
}

/** The most updates that one poll brings. */
export const BATCH_SIZE = 100;
const MAX_CONFLICTS = 6;
const CONFLICT_WINDOW_MS = 5 * 60_000;
/** For a server that answers at once instead of holding the poll. */
const MIN_IDLE_POLL_MS = 200;

/**
 * Polls until `signal` aborts, and rejects when it cannot go on. grammY's own loops are no use here: one blocks while
 * a handler runs, and the other confirms updates before they are stored.
 */
export async function poll(endpoint: Endpoint, options: PollOptions): Promise<void> {
  const { seconds, onUpdates, log, signal } = options;
  const api = connect(endpoint, seconds + Math.max(2, seconds / 2));
  let offset: number | undefined;
  let caughtUpAt = 0;
  let failures = 0;
  let conflicts: number[] = [];

  async function recover(error: unknown): Promise<void> {
    if (apiCodeOf(error) === 409) {
      // Two pollers win in turn, so a success in between does not clear the count.
      conflicts = [...conflicts.filter((at) => Date.now() - at < CONFLICT_WINDOW_MS), Date.now()];
      if (conflicts.length >= MAX_CONFLICTS) {
        throw new Error(
          `Another program is using this bot's token (${describeError(error)}). Stop it first.`,
        );
      }
    } else if (!isTemporary(error)) {
      throw new Error(
        `Telegram refuses to give updates (${describeError(error)}). Check TELEGRAM_BOT_TOKEN.`,
      );
    }
    if (failures++ === 0) log(`Polling failed (${describeError(error)}). Retrying.`);
    if (apiCodeOf(error) === 409 && /webhook/i.test(describeError(error))) {
      log("Removing the bot's webhook, which rules out polling.");
      // If this fails, the next poll gets the same conflict.
      await api.deleteWebhook({}, forApi(signal)).catch(() => {});
    }
    await pause(retryDelayMs(error, failures), signal);
  }

  while (!signal.aborted) {
    const startedAt = performance.now();
    // After a gap, a poll that does not wait sets apart what piled up from what comes later.
    const timeout = caughtUpAt === 0 || failures > 0 ? 0 : Math.ceil(seconds);
    let updates: Update[];
    try {
      const allowed_updates = ["message", "callback_query"] as const;
      updates = await api.getUpdates({ offset, limit: BATCH_SIZE, timeout, allowed_updates }, forApi(signal));
    } catch (error) {
      if (!signal.aborted) await recover(error);
      continue;
    }
    if (failures > 0) log("Polling works again.");
    failures = 0;
    const since = caughtUpAt;
    // A full batch may have left older updates behind.
    if (updates.length < BATCH_SIZE) caughtUpAt = Date.now() / 1000;

    // The offset is dropped once it has done its work: after a silent week, ids start again anywhere.
    const last = updates.at(-1);
    offset = last && last.update_id + 1;
    if (last) await onUpdates(updates, since);
    else if (timeout > 0) await pause(MIN_IDLE_POLL_MS - (performance.now() - startedAt), signal);
  }
}

async function pause(ms: number, signal: AbortSignal): Promise<void> {
  // It rejects only on abort, which the loop checks for.
  if (ms > 0) await delay(ms, undefined, { signal }).catch(() => {});
}
