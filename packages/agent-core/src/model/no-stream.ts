/** The server answered with success, and sent a document in place of a stream. The message is that document. */
export class NoStreamError extends Error {}

/**
 * A `fetch` that fails for such an answer, whose words the SDK would drop. LM Studio gives its errors for a wrong
 * address in this way, and a proxy its login page.
 */
export function fetchOnlyStreams(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const response = await send(input, init);
    if (!response.ok || response.headers.get("content-type")?.includes("event-stream")) return response;
    // Some servers stream under another type, so the first bytes decide.
    const reader = response.clone().body?.getReader();
    const start = Buffer.from((await reader?.read())?.value ?? []).toString();
    reader?.cancel().catch(() => {});
    if (/^\s*[{[<]/.test(start)) throw new NoStreamError(await response.text());
    return response;
  };
}
