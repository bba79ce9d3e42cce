/** The server kept the connection open and sent nothing. */
export class SilenceError extends Error {
  constructor(limitMs: number) {
    super(`sent nothing for ${limitMs / 1000} s`);
  }
}

/**
 * A `fetch` that fails when the server is silent for `limitMs`, before its headers or within its body.
 * It counts bytes, not the SDK's parts, so a keep-alive during long reasoning is a sign of life.
 */
export function fetchUnlessSilent(send: typeof fetch, limitMs: number): typeof fetch {
  return async (input, init) => {
    const silence = new AbortController();
    const signal = init?.signal ? AbortSignal.any([init.signal, silence.signal]) : silence.signal;
    const watched = async <T>(pending: Promise<T>): Promise<T> => {
      const timer = setTimeout(() => silence.abort(new SilenceError(limitMs)), limitMs);
      return untilAborted(pending, signal).finally(() => clearTimeout(timer));
    };
    const response = await watched(send(input, { ...init, signal }));
    const reader = response.body?.getReader();
    if (!reader) return response;

    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const chunk = await watched(reader.read());
        if (chunk.done) controller.close();
        else controller.enqueue(chunk.value);
      },
      cancel: (reason) => reader.cancel(reason),
    });
    return new Response(body, response);
  };
}

/** Node's `fetch` never settles a read that is aborted just as the body ends, and our timer would outlive the turn. */
function untilAborted<T>(pending: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    pending.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}
