import type { Changes } from "@handrail/commit-guard";
import * as review from "@handrail/review";
import { diffOfRun } from "../background/run-diff.js";
import { asUsageError, fromHere } from "../records/act.js";
import { chooseRecord, NO_RECORD, type RecordOptions } from "../records/choose-record.js";
import { note, report, showLines, showPatch } from "../terminal/output.js";

const NO_CHANGES: Changes = {
  paths: [],
  patch: "",
  conflicts: [],
  unclaimed: [],
  skipped: [],
  uncertain: false,
  hunks: [],
  presumed: [],
  conflictLines: [],
  skipReasons: [],
};

/** `handrail diff`: shows what `commit` would hold. Only the patch goes to stdout, so it can be piped. */
export async function diff(paths: string[], options: RecordOptions & { stat?: boolean }): Promise<number> {
  const [word, ...more] = paths;
  const ofRun = word === undefined ? undefined : await diffOfRun(word, more, options);
  if (ofRun !== undefined) return ofRun;

  const selection = { turns: options.turn, all: options.all, paths: fromHere(paths) };
  const record = await chooseRecord(options);
  const answer = record && (await review.diff(record.desk, selection).catch(asUsageError));
  if (options.json) report(options, { id: null, ...record?.identity, ...(answer?.data ?? NO_CHANGES) }, []);
  else if (record && answer) {
    note(record.heading);
    if (options.stat) showLines(answer.stat);
    else showPatch(answer.data.patch);
    showLines(answer.lines, process.stderr);
  } else note([NO_RECORD]);
  return 0;
}
