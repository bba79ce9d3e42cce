import * as review from "@handrail/review";
import { actOnRecord, fromHere } from "../records/act.js";
import type { RecordOptions } from "../records/choose-record.js";
import { stoppingCleanly } from "../terminal/signals.js";

interface UndoOptions extends RecordOptions {
  to?: number;
  include?: string[];
  exclude?: string[];
  skipConflicts?: boolean;
  yes?: boolean;
}

/** `handrail undo`: takes back the agent's last turn, or the turns and files that it is given. */
export function undo(paths: string[], options: UndoOptions): Promise<number> {
  const { turn: turns, to, all, skipConflicts, yes } = options;
  const files = {
    paths: fromHere(paths),
    include: fromHere(options.include),
    exclude: fromHere(options.exclude),
  };
  return actOnRecord(options, (desk) =>
    uninterrupted(desk, (calm) => review.undo(calm, { ...files, turns, to, all, skipConflicts, yes })),
  );
}

/** `handrail redo`: brings back what `undo` took. */
export function redo(options: UndoOptions): Promise<number> {
  const { turn: turns, all, skipConflicts } = options;
  return actOnRecord(options, (desk) =>
    uninterrupted(desk, (calm) => review.redo(calm, { turns, all, skipConflicts })),
  );
}

/** Ctrl-C ends a question or a wait at once, but never leaves files half written. */
function uninterrupted<T>(desk: review.Desk, command: (desk: review.Desk) => Promise<T>): Promise<T> {
  return stoppingCleanly((signal) =>
    command({
      ...desk,
      call: { ...desk.call, signal },
      confirm: (...question) =>
        new Promise((resolve, reject) => {
          signal.throwIfAborted();
          signal.addEventListener("abort", () => {
            process.stdin.destroy();
            reject(signal.reason);
          });
          desk.confirm(...question).then(resolve, reject);
        }),
    }),
  );
}
