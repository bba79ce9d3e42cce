import { lstat } from "node:fs/promises";
import { resolve } from "node:path";
import { commit, commitEverything, type Draft, type HunkChoice, type HunkPicker } from "@handrail/review";
import { pathList } from "../wording.js";
import type { Command, CommandContext } from "./command.js";
import { readCommitLine } from "./commit-line.js";
import { writeMessage } from "./commit-message.js";
import { askPerson, deskOf, resultOf } from "./desk.js";

/** What a no means, by the reason that comes with it. Any other reason, such as silence, ends the questions. */
const REASONS = new Map<string, HunkChoice>([
  ["", "no"],
  ["all", "all"],
  ["d", "none"],
  ["k", "back"],
]);

const LIKE_A_PATH = /\/|\.[a-z]\w*$/i;

export const commitCommand: Command = {
  name: "commit",
  usage:
    "[--turn N] [--all] [-p] [--skip-conflicts] [--include PATH] [--exclude PATH] [--everything] [[PATH… -m] MESSAGE | -- PATH…]",
  description: "Commit the agent's lines, and none of yours. Without a message, the model writes one",
  async run(argument, context) {
    const { conversation } = context;
    const {
      message: given,
      patch,
      everything,
      ...selection
    } = await readCommitLine(argument, (word) => isPath(conversation, word));
    if (everything && (patch || selection.turns || selection.include || selection.skipConflicts))
      throw new Error("--everything takes whole files, so it goes only with paths and --exclude.");
    const desk = await deskOf(context);
    const message = given.trim() || ((draft: Draft) => writeMessage(draft, context));
    const request = {
      ...selection,
      message,
      pick: patch ? pickerOf(context) : undefined,
    };
    const answer = await (everything ? commitEverything : commit)(desk, request);
    const { data } = answer;
    if (data.status === "committed")
      await conversation.tell(
        `The person committed ${everything ? "all" : "your"} changes to ${pathList(data.paths)} as ${data.sha}.`,
      );
    return resultOf(answer);
  },
};

/** A mistyped name counts too: taken for part of the message, it would let every file into the commit. */
async function isPath({ workspace, guard }: CommandContext["conversation"], word: string): Promise<boolean> {
  if (LIKE_A_PATH.test(word)) return true;
  // Whatever the failure, such as a name that is too long, the word names nothing.
  if (await lstat(resolve(workspace, word)).catch(() => undefined)) return true;
  if (!(await guard.inRepository())) return false;
  return (await guard.changes()).paths.some((path) => `${path}/`.startsWith(`${word}/`));
}

function pickerOf(context: CommandContext): HunkPicker {
  return async ({ patch }, title) => {
    const approval = await askPerson(context, "hunk", title, patch);
    context.signal?.throwIfAborted();
    return approval.status === "approved" ? "yes" : (REASONS.get(approval.reason ?? "") ?? "quit");
  };
}
