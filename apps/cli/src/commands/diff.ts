import { chooseRecord, NO_RECORD, type RecordOptions, UNCERTAIN } from "../records/choose-record.js";
import { listing, note, report, showPatch } from "../terminal/output.js";

/** `handrail diff`: shows what `commit` would hold. Only the patch goes to stdout, so it can be piped. */
export async function diff(options: RecordOptions): Promise<number> {
  const record = await chooseRecord(options);
  const changes = await record?.guard.changes();
  if (options.json) {
    const none = {
      id: null,
      paths: [],
      patch: "",
      conflicts: [],
      unclaimed: [],
      skipped: [],
      uncertain: false,
    };
    report(options, { ...none, ...record?.identity, ...changes }, []);
  } else if (record && changes) {
    note(record.heading);
    showPatch(changes.patch);
    note([
      ...(changes.paths.length === 0 ? ["Nothing to commit."] : changes.uncertain ? [UNCERTAIN] : []),
      ...listing("Mixed with your work; commit needs --include or --exclude for:", changes.conflicts),
      ...listing("Changed by you or the agent; committed only with --include:", changes.unclaimed),
      ...listing("Not recorded (a submodule, or changed only in the index):", changes.skipped),
    ]);
  } else note([NO_RECORD]);
  return 0;
}
