import { describeError } from "../telegram/api.js";
import type { Place } from "../telegram/place.js";
import type { Part } from "../text/pieces.js";
import type { Messenger } from "./messenger.js";

const MAX_INLINE_LENGTH = 3000;
const MAX_UPLOAD_BYTES = 50_000_000;
const FILE_NAME = "changes.diff";

/** Returns a short diff as a paragraph. Sends a long one as a file, and returns a line about that. */
export async function showDiff(
  diff: string,
  place: Place,
  { sender, redact }: Pick<Messenger, "sender" | "redact">,
  signal: AbortSignal,
): Promise<Part> {
  if (diff.length <= MAX_INLINE_LENGTH) return { code: diff, language: "diff" };
  if (Buffer.byteLength(diff) > MAX_UPLOAD_BYTES) return "The diff is over 50 MB, more than Telegram takes.";
  try {
    await sender.sendFile(place, FILE_NAME, redact(diff), { signal });
    return `The diff is in ${FILE_NAME}, above.`;
  } catch (error) {
    return `The diff could not be sent as a file (${describeError(error)}).`;
  }
}
