import { constants } from "node:os";

/** The reason of an abort by {@link abortOn}. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(name: NodeJS.Signals) {
    super(`Stopped by ${name}.`);
    this.exitCode = exitCodeOf(name);
  }
}

/** Turns the signals that would end us into an abort, so that children end and records close first. */
export function abortOn(...names: NodeJS.Signals[]): AbortSignal {
  const controller = new AbortController();
  for (const name of names) process.on(name, () => controller.abort(new Interrupted(name)));
  return controller.signal;
}

/** Runs `action` to a point of its own choosing after Ctrl-C, where the default would leave files half written. */
export async function stoppingCleanly<T>(action: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signal = abortOn("SIGINT", "SIGTERM", "SIGHUP");
  try {
    return await action(signal);
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  }
}

/** The exit code by which shells report an end by this signal. */
export function exitCodeOf(name: NodeJS.Signals): number {
  return 128 + constants.signals[name];
}
