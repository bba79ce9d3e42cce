import { constants } from "node:os";

/** The exit statuses. A signal gives 128 plus its number. */
export const EXIT = { done: 0, failed: 1, setup: 2, interrupted: 130 } as const;

const WIND_DOWN_MS = 15_000;

/** Aborts when the process is told to stop, so that it can end its children and save first. The reason is the exit status. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (signal: NodeJS.Signals): void => {
    const status = 128 + constants.signals[signal];
    controller.abort(status);
    setTimeout(() => process.exit(status), WIND_DOWN_MS).unref();
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, stop);
  // The reader is gone, as after `| head` or a closed terminal.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => stop("SIGPIPE"));
  return controller.signal;
}
