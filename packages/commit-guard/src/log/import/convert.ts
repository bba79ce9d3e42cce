import { groupBy } from "../../checkout/files.js";
import type { Entry } from "../entry.js";
import type { AgentRecord, OpenStep } from "./released.js";
import { type Trees, Writer } from "./writer.js";

/** The entries that this version would have logged for what the first has stored. */
export function convert(records: AgentRecord[], steps: OpenStep[], trees: Trees): Entry[] {
  const writer = new Writer(trees);
  const moments = records.flatMap((record) => {
    const groups = groupBy(
      record.edits,
      ({ at, owner, unit, reversal, awaits }) => `${at} ${owner} ${unit} ${reversal} ${awaits}`,
    );
    const end = Math.max(record.lastActivity, record.edits.at(-1)?.at ?? 0);
    return [
      ...record.bystanders.map(({ at, ...file }) => ({
        at: at - 0.5,
        write: () => writer.personsFile(file, at),
      })),
      ...[...groups.values()].map((edits) => ({
        at: edits[0]?.at ?? 0,
        write: () => writer.step(record, edits, records, steps),
      })),
      { at: end + 0.5, write: () => writer.finish(record, end) },
    ];
  });
  for (const { write } of moments.sort((a, b) => a.at - b.at)) write();
  for (const step of steps)
    writer.openStep(
      step,
      records.find(({ id }) => id === step.record),
    );
  return writer.entries;
}
