import type { Advice, Refusal } from "../types.js";
import { listed, shown } from "../wording.js";
import type { Harm } from "./harm.js";

const REASONS: Record<Harm["type"], Refusal["reason"]> = {
  commit: "commit",
  amend: "commit",
  "delayed-commit": "commit",
  "delayed-discard": "irreversible",
  discard: "discard",
  "discard-for-good": "irreversible",
  "clean-ignored": "irreversible",
  "remove-repository": "irreversible",
  "remove-worktree": "irreversible",
  "drop-stash": "irreversible",
  unknown: "irreversible",
  "stash-in-run": "stash",
};

const ASK = "If the person wants this, ask them to run it themselves.";

/** What is at stake, as the rest of a sentence about the operation, and then the ways on. */
function explain(harm: Harm, files: string, advice: Required<Advice>): [stake: string, ...ways: string[]] {
  const claim =
    "doubtful" in harm && harm.doubtful
      ? [
          `Some of it changed while your command ran. If you are sure that you wrote it, use ${advice.claim} first.`,
        ]
      : [];
  switch (harm.type) {
    case "commit":
      return [
        `would take along the person's uncommitted work in ${files}`,
        `To commit only your own lines, use ${advice.commit}; it needs no \`git add\`.`,
        `If the person asked you to commit their work too, use ${advice.commitEverything}.`,
        ...claim,
      ];
    case "amend":
      return [
        "would rewrite a commit that is not yours",
        `Make a new commit instead: use ${advice.commit}.`,
        ASK,
      ];
    case "delayed-commit":
      return [
        "would take along whatever the person saves while the earlier part of this command runs",
        `Run that part by itself first. Then commit in a second command, or use ${advice.commit}.`,
      ];
    case "delayed-discard":
      return [
        "would discard whatever the person saves while the earlier part of this command runs, and undo could not bring it back",
        `Run that part by itself first, and \`${shown(harm.operation)}\` in a second command.`,
      ];
    case "discard":
    case "discard-for-good":
      return [
        `would discard the person's uncommitted work in ${files}${harm.type === "discard" ? "" : ", and undo could not bring it back"}`,
        harm.operation === "git clean"
          ? `Remove the files that you made with \`rm\`, by name, or use ${advice.undo}.`
          : `To take back only your own changes, use ${advice.undo}, or edit the files.`,
        ...claim,
        ASK,
      ];
    case "clean-ignored":
      return [
        `would delete ignored files, which undo cannot bring back: ${files}`,
        "Leave out `-x` and `-X`, or remove what you mean with `rm -r`, by name.",
      ];
    case "remove-repository":
      return [
        `would remove a checkout or its history, which undo cannot bring back: ${files}`,
        "Remove the files that you mean by name, and leave `.git` alone.",
        ASK,
      ];
    case "remove-worktree":
      return [
        `would delete a worktree with uncommitted work, which undo cannot bring back: ${files}`,
        "Commit or remove that work first, then run `git worktree remove` without `--force`.",
      ];
    case "drop-stash":
      return [
        `would drop stashed work of the person's: ${listed(harm.entries)}`,
        "Drop only an entry that holds nothing but your own changes, by its number in `git stash list`.",
        ASK,
      ];
    case "stash-in-run":
      return [
        "would use the person's stash, which this worktree shares with their checkout",
        "To set your changes aside, commit them here, or save them with `git diff > FILE` and take them out with `git apply -R FILE`.",
      ];
    case "unknown":
      return [
        `cannot be shown to spare the person's work, because of a fault: ${shown(harm.cause)}`,
        `To commit your own lines, use ${advice.commit}.`,
      ];
  }
}

/** A harm as a refusal. `paths` are its paths as the caller knows them. */
export function refusalFor(harm: Harm, paths: string[], advice: Required<Advice>): Refusal {
  const [stake, ...ways] = explain(harm, listed(paths), advice);
  const message = [`Blocked: \`${shown(harm.operation)}\` ${stake}.`, "Nothing was run.", ...ways].join(" ");
  return { status: "refused", reason: REASONS[harm.type], message, paths };
}
