import { setTimeout as delay } from "node:timers/promises";
import { messageOf } from "@handrail/basics";
// The web build runs on Node's own fetch. The Node build's shims check class names, which bundling changes.
import { Api, GrammyError, HttpError } from "grammy/web";

/** Where the Bot API is, and who we are to it. */
export interface Endpoint {
  baseUrl: string;
  token: string;
  /** Goes through the proxy, if one is set. */
  fetch: typeof fetch;
  /** Where a self-hosted server keeps its files. */
  filesDir: string | undefined;
}

/** The Bot API's calls, and where they go. */
export type Client = Api & { endpoint: Endpoint };

/** The address of Telegram's own server. */
export const TELEGRAM = "https://api.telegram.org";

/** grammY declares its shim's signal, and takes any. */
type ApiSignal = Parameters<Api["getMe"]>[0];

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 30_000;

/** A client whose calls fail after `timeoutSeconds` without an answer. */
export function connect(endpoint: Endpoint, timeoutSeconds: number): Client {
  const { baseUrl, token, fetch } = endpoint;
  return Object.assign(new Api(token, { apiRoot: baseUrl, timeoutSeconds, fetch }), { endpoint });
}

/** Gives a signal the type that grammY's calls ask for. */
export function forApi(signal: AbortSignal): ApiSignal {
  return signal as unknown as ApiSignal;
}

/** The Bot API's error code, if that is what `error` is. */
export function apiCodeOf(error: unknown): number | undefined {
  return error instanceof GrammyError ? error.error_code : undefined;
}

/** The chat's new id, if `error` says that the group has become a supergroup. */
export function movedTo(error: unknown): number | undefined {
  return error instanceof GrammyError ? error.parameters.migrate_to_chat_id : undefined;
}

/** Whether the same call may succeed later. */
export function isTemporary(error: unknown): boolean {
  if (!(error instanceof GrammyError)) return error instanceof HttpError;
  // An answer with no code at all is a proxy's.
  const code = error.error_code ?? 500;
  return code === 429 || code >= 500;
}

/** How long to wait after the `failures`th failure in a row: what Telegram asks for, or a time that doubles. */
export function retryDelayMs(error: unknown, failures: number): number {
  const seconds = error instanceof GrammyError ? error.parameters.retry_after : undefined;
  return seconds ? seconds * 1000 : Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS);
}

/** Makes a call until it succeeds, fails for good, or has had its `attempts`. */
export async function retrying<T>(call: () => Promise<T>, attempts: number, signal: AbortSignal): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await call();
    } catch (error) {
      if (failures >= attempts || !isTemporary(error)) throw error;
      await delay(retryDelayMs(error, failures), undefined, { signal });
    }
  }
}

/** An error's cause in one line. It can hold the token, so it must be redacted before it is shown. */
export function describeError(error: unknown): string {
  if (error instanceof GrammyError) return `${error.error_code} ${error.description}`;
  if (error instanceof HttpError) {
    return error.error instanceof SyntaxError
      ? "the answer was not the Bot API's"
      : describeError(error.error);
  }
  if (error instanceof TypeError && error.cause) return describeError(error.cause);
  if (error instanceof AggregateError) return describeError(error.errors[0]);
  return messageOf(error);
}
