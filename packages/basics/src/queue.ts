/** Calls that take effect one at a time, in the order in which they were made. */
export interface CallQueue {
  /** Runs `action` once all earlier calls have settled. Its failure goes to this caller alone. */
  run<T>(action: () => Promise<T>): Promise<T>;
  /** Refuses further calls, and runs `finish` after those under way. A second call gets the result of the first. */
  close(finish: () => Promise<void>): Promise<void>;
}

/** Starts a queue. `closedError` makes the error for a call that comes after `close`. */
export function callQueue(closedError: () => Error): CallQueue {
  let last: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;
  return {
    async run(action) {
      if (closing) throw closedError();
      const done = last.then(action);
      last = done.catch(() => {});
      return done;
    },
    close: (finish) => (closing ??= last.then(finish)),
  };
}
