import { resolve } from "node:path";
import { type Answer, lines } from "@handrail/review";
import { UsageError } from "../terminal/failure.js";
import { type JsonOption, report, showLines, showPatch } from "../terminal/output.js";
import { chooseRecord, NO_RECORD, type RecordOptions } from "./choose-record.js";
import { deskHere, type Here } from "./desk.js";

/** Paths as they were typed, from the current folder. None at all means no narrowing. */
export function fromHere(paths: readonly string[] = []): string[] | undefined {
  if (paths.includes("")) throw new UsageError('A path is empty. For the current folder, give ".".');
  return paths.length > 0 ? paths.map((path) => resolve(path)) : undefined;
}

/** commit-guard and review answer a path, turn or version that they do not hold with a `RangeError`. */
export function asUsageError(cause: unknown): never {
  throw cause instanceof RangeError ? new UsageError(cause.message, { cause }) : cause;
}

/** Runs a command that is about no one agent, prints its answer, and returns the exit code. */
export async function actOnCheckout(
  options: JsonOption,
  command: (desk: Here) => Promise<Answer>,
): Promise<number> {
  const desk = await deskHere();
  return print(options, { workspace: desk.workspace }, await command(desk).catch(asUsageError));
}

/** The same, on the chosen record. `none` is the data where there is no record. */
export async function actOnRecord(
  options: RecordOptions,
  command: (desk: Here) => Promise<Answer>,
  none: object = { status: "nothing" },
): Promise<number> {
  const record = await chooseRecord(options);
  if (!record) return print(options, { id: null }, { data: none, lines: lines(NO_RECORD) });
  showLines(lines(record.heading));
  return print(options, record.identity, await command(record.desk).catch(asUsageError));
}

function print(options: JsonOption, identity: object, answer: Answer): number {
  if (options.json) report(options, { ...identity, ...answer.data }, []);
  else {
    showLines(answer.lines);
    showPatch(answer.patch ?? "");
  }
  return answer.failed ? 1 : 0;
}
