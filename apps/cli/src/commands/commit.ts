import * as review from "@handrail/review";
import { actOnCheckout, actOnRecord, fromHere } from "../records/act.js";
import type { RecordOptions } from "../records/choose-record.js";
import { UsageError } from "../terminal/failure.js";
import { pickHunk } from "../terminal/pick-hunk.js";

interface CommitOptions extends RecordOptions {
  message: string[];
  include?: string[];
  exclude?: string[];
  patch?: boolean;
  skipConflicts?: boolean;
  everything?: boolean;
  yes?: boolean;
}

/** `handrail commit`: commits the agent's lines only, unless it is told to take `--everything`. */
export function commit(paths: string[], options: CommitOptions): Promise<number> {
  const { turn: turns, all, skipConflicts, yes } = options;
  const message = options.message.join("\n\n");
  if (message.trim() === "") throw new UsageError("The commit message is empty. Give one with -m.");
  const request = { message, paths: fromHere(paths), exclude: fromHere(options.exclude) };
  if (options.everything) return actOnCheckout(options, (desk) => review.commitEverything(desk, request));
  const include = fromHere(options.include);
  const pick = options.patch ? pickHunk : undefined;
  return actOnRecord(options, (desk) =>
    review.commit(desk, { ...request, turns, all, include, skipConflicts, pick, yes }),
  );
}
