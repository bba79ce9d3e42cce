import { GitCommitGuard } from "@handrail/commit-guard";
import { UsageError } from "../terminal/failure.js";
import { type JsonOption, listing, report } from "../terminal/output.js";
import { pickById } from "../terminal/pick-by-id.js";
import { findWorkspace } from "./workspace.js";

/** The options of every command that acts on a record. */
export interface RecordOptions extends JsonOption {
  id?: string;
}

/** The person was asked and did not agree. */
export interface Declined {
  status: "declined";
}

/** One agent's record, and how to tell a program (`identity`) or a person (`heading`) which it is. */
interface ChosenRecord {
  guard: GitCommitGuard;
  identity: { id: string; workspace: string; otherIds: string[] };
  heading: string[];
}

/** What to say when {@link chooseRecord} finds none. */
export const NO_RECORD = "No changes are recorded here. `handrail exec` and `handrail install` record them.";

/** Why `commit` and `undo` ask first. */
export const UNCERTAIN = "Anything that you saved while the agent ran counts as its work.";

const OTHERS_SHOWN = 5;
const FAILURES = new Set(["conflict", "refused", "declined"]);

/** The record that `--id` names, or else the one that changed last. Null if nothing was ever recorded. */
export async function chooseRecord({ id }: RecordOptions): Promise<ChosenRecord | null> {
  const here = await findWorkspace(process.cwd());
  if (here === null) throw new UsageError(`${process.cwd()} is not in a git checkout. Run it inside one.`);
  const records = await new GitCommitGuard(here).records();
  const record = id === undefined ? records[0] : pickById("record", id, records, (each) => each.id);
  if (!record) return null;
  const otherIds = records.filter((other) => other !== record).map((other) => other.id);
  const more = otherIds.length > OTHERS_SHOWN ? [`and ${otherIds.length - OTHERS_SHOWN} older`] : [];
  return {
    guard: new GitCommitGuard(record.workspace, { id: record.id }),
    identity: { id: record.id, workspace: record.workspace, otherIds },
    heading: [
      `Record: ${record.id}`,
      ...listing("Others, for --id:", [...otherIds.slice(0, OTHERS_SHOWN), ...more]),
    ],
  };
}

/** Runs `action` on the chosen record, reports its result, and returns the exit code. */
export async function actOnRecord<Result extends { status: string }>(
  options: RecordOptions,
  describe: (result: Result) => string[],
  action: (guard: GitCommitGuard) => Promise<Result>,
): Promise<number> {
  const record = await chooseRecord(options);
  if (!record) {
    report(options, { id: null, status: "nothing" }, [NO_RECORD]);
    return 0;
  }
  if (!options.json) report(options, null, record.heading);
  const result = await action(record.guard).catch((cause: unknown) => {
    // This is commit-guard's answer to a path outside the workspace.
    throw cause instanceof RangeError ? new UsageError(cause.message, { cause }) : cause;
  });
  report(options, { ...record.identity, ...result }, describe(result));
  return FAILURES.has(result.status) ? 1 : 0;
}
