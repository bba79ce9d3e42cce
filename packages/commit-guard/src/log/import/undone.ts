import { pathsOf } from "../../checkout/paths.js";
import type { Seen } from "../entry.js";
import type { AgentRecord, Change } from "./released.js";
import type { Writer } from "./writer.js";

/** Writes a record's redo stack as turns that are then undone, since the record no longer says which edits those were. */
export function writeUndone(writer: Writer, record: AgentRecord, at: number): void {
  const sight = (changes: Change[], side: "before" | "after"): Seen["files"] =>
    changes.map(({ path, [side]: disk }) => {
      const known = writer.files.get(path);
      const head = known?.head ?? writer.inCommit(record.edits.at(-1)?.heads[1], path);
      return [path, { head, index: head, ...known, disk, stashed: undefined }];
    });
  const turns = record.undone.toReversed().map((changes, index) => {
    const scope = pathsOf(changes);
    writer.see(at, sight(changes, "after"));
    const { step, turn } = writer.begin(at, record, `undone ${index}`, { scope, targets: scope });
    writer.see(at, sight(changes, "before"));
    writer.add(at, { type: "ended", step });
    return turn;
  });
  for (const changes of record.undone) {
    writer.see(at, sight(changes, "before"));
    writer.revert(at, turns.splice(-1), record.id, sight(changes, "after"));
  }
  if (record.undone.length === 0) writer.turnOf(at, record.id, record.unit);
}
