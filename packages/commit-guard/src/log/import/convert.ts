import { groupBy } from "../../checkout/files.js";
import type { Entry } from "../entry.js";
import { type Stored, writeBystander, writeEdits } from "./edits.js";
import { writeOpenStep } from "./open-steps.js";
import type { AgentRecord, OpenStep } from "./released.js";
import { writeUndone } from "./undone.js";
import { type Trees, Writer } from "./writer.js";

/** The entries that this version would have logged for what the first has stored. */
export function convert(records: AgentRecord[], steps: OpenStep[], trees: Trees): Entry[] {
  const writer = new Writer(trees);
  const stored: Stored = { records, steps, written: new Set() };
  const moments = records.flatMap((record) => {
    const groups = groupBy(
      record.edits,
      ({ at, owner, unit, reversal, awaits }) => `${at} ${owner} ${unit} ${reversal} ${awaits}`,
    );
    const end = Math.max(record.lastActivity, record.edits.at(-1)?.at ?? 0);
    // Within one millisecond, the person's files come before a step, and the undos after it.
    return [
      ...record.bystanders.map((file) => ({ at: file.at - 0.5, write: () => writeBystander(writer, file) })),
      ...[...groups.values()].map((edits) => ({
        at: edits[0]?.at ?? 0,
        write: () => writeEdits(writer, stored, record, edits),
      })),
      { at: end + 0.5, write: () => writeUndone(writer, record, end) },
    ];
  });
  for (const { write } of moments.sort((a, b) => a.at - b.at)) write();
  for (const step of steps)
    writeOpenStep(
      writer,
      step,
      records.find(({ id }) => id === step.record),
    );
  return writer.entries;
}
