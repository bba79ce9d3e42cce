/** Runs actions one at a time, in the order in which they came. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();

  /** An abort while it waits rejects at once, and the action never runs. */
  run<T>(action: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const leave = (): void => reject(signal?.reason);
      signal?.addEventListener("abort", leave, { once: true });
      this.#last = this.#last
        .then(() => {
          signal?.removeEventListener("abort", leave);
          signal?.throwIfAborted();
          return action();
        })
        .then(resolve, reject);
    });
  }
}

/** Wraps a costly read so that all who ask while it is under way share the next one. None gets an answer older than its question. */
export function batched<T>(read: () => Promise<T>): () => Promise<T> {
  const queue = new Queue();
  let next: Promise<T> | undefined;
  return () => {
    next ??= queue.run(() => {
      next = undefined;
      return read();
    });
    return next;
  };
}
