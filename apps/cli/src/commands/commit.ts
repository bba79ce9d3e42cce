import { resolve } from "node:path";
import type { CommitResult, GitCommitGuard } from "@handrail/commit-guard";
import { actOnRecord, type Declined, type RecordOptions, UNCERTAIN } from "../records/choose-record.js";
import { confirm } from "../terminal/confirm.js";
import { UsageError } from "../terminal/failure.js";
import { listing } from "../terminal/output.js";

interface CommitOptions extends RecordOptions {
  message: string[];
  include?: string[];
  exclude?: string[];
  yes?: boolean;
}

/** `handrail commit`: commits the agent's lines only. */
export function commit(options: CommitOptions): Promise<number> {
  const message = options.message.join("\n\n");
  if (message.trim() === "") throw new UsageError("The commit message is empty. Give one with -m.");
  const include = options.include?.map((path) => resolve(path));
  const exclude = options.exclude?.map((path) => resolve(path));
  return actOnRecord<CommitResult | Declined>(options, describe, async (guard) =>
    options.yes || (await agrees(guard, options))
      ? guard.commit(message, { include, exclude })
      : { status: "declined" },
  );
}

async function agrees(guard: GitCommitGuard, { include, exclude }: CommitOptions): Promise<boolean> {
  const { uncertain, paths } = await guard.changes();
  if (!uncertain || paths.length === 0) return true;
  const lines = [
    ...listing("To commit:", paths),
    ...listing("And, whole:", include),
    ...listing("Except:", exclude),
    UNCERTAIN,
  ];
  return confirm(lines, "Commit?");
}

function describe(result: CommitResult | Declined): string[] {
  switch (result.status) {
    case "committed":
      return [`Committed ${result.sha.slice(0, 12)}`, ...listing("Files:", result.paths), ...leftOut(result)];
    case "nothing":
      return ["Nothing to commit.", ...leftOut(result)];
    case "conflict":
      return [
        ...listing("Nothing was committed. The agent's work is mixed with yours in:", result.paths),
        "Take a file whole with --include PATH, or leave it out with --exclude PATH.",
      ];
    case "refused":
      return [`Nothing was committed. ${result.reason}`];
    case "declined":
      return ["Nothing was committed."];
  }
}

function leftOut({ unclaimed, skipped }: { unclaimed?: string[]; skipped?: string[] }): string[] {
  return [
    ...listing("Left out, as it is unknown who changed them (--include takes one):", unclaimed),
    ...listing("Left out (a submodule, or changed only in the index):", skipped),
  ];
}
