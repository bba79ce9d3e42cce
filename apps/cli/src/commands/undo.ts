import { resolve } from "node:path";
import type { UndoResult } from "@handrail/commit-guard";
import { actOnRecord, type Declined, type RecordOptions, UNCERTAIN } from "../records/choose-record.js";
import { confirm } from "../terminal/confirm.js";
import { listing } from "../terminal/output.js";
import { stoppingCleanly } from "../terminal/signals.js";

/** `handrail undo`: takes back the agent's last unit. */
export function undo(options: RecordOptions & { include?: string[]; yes?: boolean }): Promise<number> {
  const include = options.include?.map((path) => resolve(path));
  return actOnRecord<UndoResult | Declined>(options, describe("undo", "Undid"), async (guard) => {
    const preview = options.yes ? undefined : await guard.previewUndo({ include });
    if (preview?.status === "ready" && preview.uncertain) {
      const agreed = await confirm([...listing("To undo:", preview.paths), UNCERTAIN], "Undo?");
      if (!agreed) return { status: "declined" };
    }
    return stoppingCleanly((signal) => guard.undo({ include, signal }));
  });
}

/** `handrail redo`: brings back what `undo` took. */
export function redo(options: RecordOptions): Promise<number> {
  return actOnRecord(options, describe("redo", "Redid"), (guard) =>
    stoppingCleanly((signal) => guard.redo({ signal })),
  );
}

function describe(verb: string, done: string): (result: UndoResult | Declined) => string[] {
  return (result) => {
    switch (result.status) {
      case "done":
        return [
          ...listing(`${done} the changes to:`, result.paths),
          ...listing(
            "Could not restore (a submodule, too large, or lines that were only staged):",
            result.skipped,
          ),
        ];
      case "nothing":
        return [`Nothing to ${verb}.`];
      case "conflict":
        return listing("No file was changed. The same lines have been edited since in:", result.paths);
      case "declined":
        return ["No file was changed."];
    }
  };
}
