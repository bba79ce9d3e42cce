import type { CommitResult, Details, Skip, UndoResult } from "@handrail/commit-guard";
import type { Voice } from "../desk.js";
import { commitAdvice, wordConflicts, wordPresumed, wordSkips, wordUnclaimed } from "./decisions.js";
import { type Line, lines, listing } from "./lines.js";
import { turnList } from "./text.js";

/** Why a commit or an undo did not start: the person said no, or a model has presumed changes to settle. */
export type Stop = { status: "declined" } | { status: "refused"; reason: string; presumed: string[] };

/** The answer to `commit`. */
export function wordCommit(result: CommitResult | Stop, voice: Voice): Line[] {
  switch (result.status) {
    case "committed":
      return lines(
        { text: `Committed ${result.sha.slice(0, 12)}`, style: "green" },
        listing("Files:", result.paths),
        wordCommitRemarks(result, voice),
      );
    case "nothing":
      return lines("Nothing to commit.", result.details?.note, wordCommitRemarks(result, voice));
    case "conflict":
      return lines(
        "Nothing was committed. The agent's work is mixed with other work at:",
        wordConflicts(result.details?.conflictLines ?? [], voice),
        commitAdvice(result.details?.conflictLines ?? [], voice),
      );
    case "refused":
      return lines(`${"presumed" in result ? "" : "Nothing was committed. "}${result.reason}`.split("\n"));
    case "declined":
      return lines("Nothing was committed.");
  }
}

/** The answer to `undo` or `redo`. */
export function wordUndo(verb: "undo" | "redo", result: UndoResult | Stop, voice: Voice): Line[] {
  switch (result.status) {
    case "done": {
      const { turns = [], stashes } = result.details ?? {};
      const done = `${verb === "undo" ? "Undid" : "Redid"} ${turns.length > 0 ? turnList(turns) : "the changes"}`;
      return lines(
        result.paths.length > 0 ? listing(`${done}, in:`, result.paths) : `${done}. No file had to change.`,
        listing("Put back into the stash:", stashes),
        wordDetails(result.details, voice),
        wordSkips("Could not restore:", skipsOf(result.details)),
      );
    }
    case "nothing":
      return lines(`Nothing to ${verb}.`, result.details?.note, wordDetails(result.details, voice));
    case "conflict":
      return lines(
        "No file was changed. The same lines have been edited since, at:",
        wordConflicts(result.details?.conflictLines ?? [], voice),
        `Add --skip-conflicts to ${verb} all but these lines.`,
      );
    case "refused":
      return lines(result.reason.split("\n"));
    case "declined":
      return lines("No file was changed.");
  }
}

function wordCommitRemarks(
  { details, unclaimed }: { details?: Details; unclaimed?: string[] },
  voice: Voice,
): Line[] {
  return lines(
    wordDetails(details, voice),
    wordUnclaimed(unclaimed, voice),
    wordSkips("Left out:", skipsOf(details)),
  );
}

function wordDetails(details: Details | undefined, voice: Voice): Line[] {
  const { conflictLines = [], presumed = [] } = details ?? {};
  return lines(
    conflictLines.length > 0 && lines("Left as they are, in conflict:", wordConflicts(conflictLines, voice)),
    wordPresumed("Taken for the agent's, as they changed while its command ran:", presumed),
  );
}

/** A conflict that was skipped is shown with its texts, and needs no second mention. */
function skipsOf(details: Details | undefined): Skip[] {
  const { skipReasons = [], conflictLines = [] } = details ?? {};
  return skipReasons.filter(
    (skip) => !conflictLines.some(({ path, reason }) => path === skip.path && reason === skip.reason),
  );
}
