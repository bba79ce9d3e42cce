import { hasCode } from "@handrail/basics";

/** This machine does not let us list its processes, as in a sandbox. Another look would fare no better. */
export class NoListing extends Error {}

/** Rethrows the failure of a listing, as {@link NoListing} unless it comes from a shortage that may pass. */
export function failedListing(cause: unknown): never {
  if (hasCode(cause, "EAGAIN", "EMFILE", "ENFILE", "ENOMEM")) throw cause;
  throw new NoListing("Processes cannot be listed.", { cause });
}
