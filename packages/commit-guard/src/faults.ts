import { hasCode, messageOf } from "@handrail/basics";
import { LockHeldError } from "@handrail/durable-file";
import type { Checkout } from "./checkout/checkout.js";
import { CommitGuardError } from "./error.js";

/** Runs a call's work, and gives the faults that a caller can act on their codes. */
export async function withCodedFaults<T>(
  checkout: Checkout,
  work: (checkout: Checkout) => Promise<T>,
): Promise<T> {
  try {
    return await work(checkout);
  } catch (cause) {
    if (checkout.signal?.aborted)
      throw new CommitGuardError("ABORTED", `The call in ${checkout.workspace} was aborted.`, { cause });
    if (hasCode(cause, "ENOSPC", "EDQUOT", "EFBIG", "EROFS")) {
      const message = `Could not write to ${checkout.state}, whose disk is full or read-only: ${messageOf(cause)}`;
      throw new CommitGuardError("STATE_UNWRITABLE", message, { cause });
    }
    if (!(cause instanceof LockHeldError)) throw cause;
    const message = `Another call in ${checkout.root} did not end within ${checkout.timeoutMs} ms. ${cause.message}`;
    throw new CommitGuardError("TIMEOUT", message, { cause });
  }
}

/** The error for a workspace that has no checkout around it. */
export function notARepository(workspace: string): CommitGuardError {
  const message = `${workspace} is not in a git repository, so changes there cannot be recorded. Run \`git init\` to make one.`;
  return new CommitGuardError("NOT_A_REPOSITORY", message);
}
