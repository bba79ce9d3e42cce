import { APICallError, RetryError } from "ai";
import type { Model } from "./model.js";
import { SilenceError } from "./silence.js";

/** A request that failed. The message is one line with the cause and what to do. */
export class ModelFailure extends Error {
  constructor(
    /** "overflow" and "stale-reasoning" can be cured by sending less. */
    readonly kind: "overflow" | "stale-reasoning" | "other",
    message: string,
    cause: unknown,
  ) {
    super(message, { cause });
  }
}

// Providers have no error class for these, only their wording.
const OVERFLOW =
  /prompt is too long|exceeds the context window|context_length_exceeded|exceeds the available context size|maximum context length/i;
const STALE_REASONING =
  /bound to a different conversation|invalid `?signature`? in `?thinking|invalid_encrypted_content/i;

const LONGEST_DETAIL = 300;

const BY_STATUS: Record<number, [what: string, advice: string]> = {
  401: ["rejected the key", "Check AI_API_KEY."],
  402: ["wants payment", "Check the account's credit."],
  403: ["refused access", "Check that the key may use this model."],
  404: ["has no such model or address", "Check AI_MODEL, and AI_BASE_URL if it is set: most end in /v1."],
  429: ["is limiting the rate", "Wait a little and try again, or check the account's quota."],
};

/** Turns whatever the SDK gave or threw into a ModelFailure. */
export function explainFailure(thrown: unknown, { server }: Model): ModelFailure {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const causes = causesOf(error);
  const detail = oneLine(messageOf(causes.at(-1)));
  const call = APICallError.isInstance(error) ? error : undefined;
  const status = call?.statusCode;
  const wording = `${causes.map(messageOf).join(" ")} ${call?.responseBody ?? ""}`;
  const failure = (kind: ModelFailure["kind"], what: string, advice: string): ModelFailure =>
    new ModelFailure(kind, `The model server at ${server} ${what}. ${advice}`, error);

  if (status === 413 || OVERFLOW.test(wording)) {
    return failure(
      "overflow",
      `found the request too long (${detail})`,
      "Send a shorter prompt, or lower AI_CONTEXT_LIMIT.",
    );
  }
  if (STALE_REASONING.test(wording)) {
    return failure(
      "stale-reasoning",
      `rejected the earlier reasoning (${detail})`,
      "Start a new conversation.",
    );
  }
  if (causes.some((cause) => cause instanceof SilenceError)) {
    return failure(
      "other",
      `stalled: it ${detail}`,
      "Try again, or raise AI_STALL_SECONDS for a slow model.",
    );
  }
  if (call && status === undefined) {
    return failure("other", `cannot be reached (${detail})`, "Check the network and AI_BASE_URL.");
  }
  if (status === undefined || status < 300)
    return failure("other", `broke off its answer (${detail})`, "Try again.");
  const [what, advice] =
    BY_STATUS[status] ??
    (status >= 500 ? ["failed", "Try again later."] : ["rejected the request", "Check AI_MODEL."]);
  return failure("other", `${what} (${status}: ${detail})`, advice);
}

function causesOf(error: unknown): unknown[] {
  const inner =
    error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
  return inner === undefined ? [error] : [error, ...causesOf(inner)];
}

/** An error inside a stream arrives as the provider's own JSON, with the text at some depth. */
function messageOf(error: unknown): string {
  if (typeof error !== "object" || error === null) return String(error);
  if ("message" in error) return String(error.message);
  return "error" in error ? messageOf(error.error) : JSON.stringify(error);
}

function oneLine(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  // Cutting between words cannot leave half of a key, which redaction would miss.
  return line.length <= LONGEST_DETAIL ? line : line.slice(0, LONGEST_DETAIL).replace(/\S*$/, "…");
}
