import { HOST_NAMES, type HostName } from "@handrail/hosts";
import { UsageError } from "../terminal/failure.js";

/** The host that a word on the command line names. */
export function hostName(word: string): HostName {
  const name = HOST_NAMES.find((each) => each === word);
  if (!name)
    throw new UsageError(`HOST must be one of ${HOST_NAMES.join(", ")}, not ${JSON.stringify(word)}.`);
  return name;
}
