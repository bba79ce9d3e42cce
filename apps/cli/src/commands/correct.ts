import { resolve } from "node:path";
import * as review from "@handrail/review";
import { actOnCheckout, actOnRecord, fromHere } from "../records/act.js";
import type { RecordOptions } from "../records/choose-record.js";
import type { JsonOption } from "../terminal/output.js";

/** `handrail claim`: gives changes to the agent. */
export function claim(paths: string[], options: RecordOptions): Promise<number> {
  return actOnRecord(options, (desk) => review.assign(desk, "claim", fromHere(paths) ?? []));
}

/** `handrail disown`: gives changes to the person, whichever agent had them. */
export function disown(paths: string[], options: JsonOption): Promise<number> {
  return actOnCheckout(options, (desk) => review.assign(desk, "disown", fromHere(paths) ?? []));
}

/** `handrail restore`: lists a file's versions, or brings one back. */
export function restore(
  path: string,
  options: JsonOption & { list?: boolean; version?: number },
): Promise<number> {
  return actOnCheckout(options, (desk) =>
    options.list
      ? review.listVersions(desk, resolve(path))
      : review.restore(desk, resolve(path), options.version),
  );
}
