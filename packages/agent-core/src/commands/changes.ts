import type { GitCommitGuard, UndoResult } from "@handrail/commit-guard";
import type { Conversation } from "../conversation.js";
import { count, pathList } from "../wording.js";
import { takeOptions, unquoted } from "./arguments.js";
import { type Command, type CommandContext, type CommandResult, failed, ok } from "./command.js";

const SETTLE = "/commit --include PATH takes a file whole, and --exclude PATH leaves it.";

export const diffCommand: Command = {
  name: "diff",
  usage: "[RUN]",
  description: "Show what /commit would hold, or a background run's change",
  async run(argument, context) {
    if (argument) return diffOfRun(argument, context);
    const guard = await guardOf(context.conversation);
    const { paths, patch, conflicts, unclaimed, skipped } = await guard.changes({ signal: context.signal });
    const result = ok(
      paths.length > 0 && `The agent changed ${count(paths.length, "file")}: ${pathList(paths)}`,
      paths.length + conflicts.length === 0 && "The agent has no uncommitted changes.",
      conflicts.length > 0 && `In conflict with your own work: ${pathList(conflicts)}. ${SETTLE}`,
      ...leftOut({ unclaimed, skipped }),
    );
    return patch ? { ...result, diff: patch } : result;
  },
};

export const commitCommand: Command = {
  name: "commit",
  usage: "[--include PATH] [--exclude PATH] [MESSAGE]",
  description: "Commit the agent's lines, and none of yours",
  async run(argument, { conversation, signal }) {
    const [{ include, exclude }, rest] = takeOptions(argument, "include", "exclude");
    const guard = await guardOf(conversation);
    const message = unquoted(rest.replace(/^-m\s+/, "")) || (await plainMessage(guard, include, exclude));
    const result = await guard.commit(message, { include, exclude, signal });
    switch (result.status) {
      case "committed":
        await conversation.tell(
          `The person committed your changes to ${pathList(result.paths)} as ${result.sha}.`,
        );
        return ok(`Committed ${result.sha.slice(0, 7)}: ${pathList(result.paths)}`, ...leftOut(result));
      case "nothing":
        return ok("Nothing to commit: the agent has no uncommitted changes.", ...leftOut(result));
      case "conflict":
        return failed(
          `Nothing was committed: the agent's changes conflict with yours in ${pathList(result.paths)}.`,
          SETTLE,
        );
      case "refused":
        return failed(`Nothing was committed. ${result.reason}`);
    }
  },
};

export const undoCommand: Command = {
  name: "undo",
  usage: "[--include PATH]",
  description: "Take back the agent's last turn, and keep what you wrote since",
  async run(argument, { conversation, signal }) {
    const [{ include }, rest] = takeOptions(argument, "include");
    if (rest)
      return failed(`/undo takes back a whole turn, so "${rest}" means nothing to it. Nothing was changed.`);
    const result = await (await guardOf(conversation)).undo({ include, signal });
    return reportUndo(result, conversation, {
      verb: "undo",
      past: "Undid",
      told: "undid your last changes to",
    });
  },
};

export const redoCommand: Command = {
  name: "redo",
  usage: "",
  description: "Bring back what /undo took",
  async run(_argument, { conversation, signal }) {
    const result = await (await guardOf(conversation)).redo({ signal });
    return reportUndo(result, conversation, {
      verb: "redo",
      past: "Redid",
      told: "brought back your changes to",
    });
  },
};

async function guardOf({ guard, workspace }: Conversation): Promise<GitCommitGuard> {
  if (await guard.inRepository()) return guard;
  throw new Error(`${workspace} is not in a git repository, so the agent's changes are not recorded.`);
}

async function diffOfRun(run: string, { agent: { fleet }, signal }: CommandContext): Promise<CommandResult> {
  const runId = await fleet.find(run);
  const result = await fleet.runs.diff(runId, { signal });
  if (result.status === "refused") return failed(result.reason);
  if (result.status === "nothing") return ok(`Run ${runId} has no change to show.`);
  return { ...ok(`Run ${runId} changed ${pathList(result.paths)}`), diff: result.patch };
}

async function plainMessage(guard: GitCommitGuard, include: string[], exclude: string[]): Promise<string> {
  const paths = [...new Set([...(await guard.changes()).paths, ...include])].filter(
    (path) => !exclude.includes(path),
  );
  const named = `Update ${paths.join(", ")}`;
  return named.length <= 72 ? named : `Update ${count(paths.length, "file")}`;
}

function leftOut({
  unclaimed = [],
  skipped = [],
}: {
  unclaimed?: string[];
  skipped?: string[];
}): (string | false)[] {
  return [
    unclaimed.length > 0 &&
      `Left out, since it is not known who changed them: ${pathList(unclaimed)}. --include PATH claims one.`,
    skipped.length > 0 &&
      `Left out, as nested repositories or changed only in the index: ${pathList(skipped)}`,
  ];
}

async function reportUndo(
  result: UndoResult,
  conversation: Conversation,
  { verb, past, told }: { verb: string; past: string; told: string },
): Promise<CommandResult> {
  if (result.status === "nothing") return ok(`Nothing to ${verb}.`);
  if (result.status === "conflict") {
    return failed(
      `Cannot ${verb}: the same lines have changed since in ${pathList(result.paths)}. No file was touched.`,
    );
  }
  await conversation.tell(
    `With /${verb}, the person ${told} ${pathList(result.paths)}. Read them again before you edit them.`,
  );
  return ok(
    `${past} the agent's changes to ${pathList(result.paths)}`,
    result.skipped.length > 0 && `Could not restore: ${pathList(result.skipped)}`,
  );
}
