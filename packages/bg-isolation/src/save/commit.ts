import { GitError } from "@handrail/git-runner";
import type { Git } from "../worktree/git.js";

/** The author's address on our private commits. */
export const OUR_ADDRESS = "handrail@localhost";

const OUR_IDENTITY = {
  GIT_AUTHOR_NAME: "Handrail",
  GIT_AUTHOR_EMAIL: OUR_ADDRESS,
  GIT_COMMITTER_NAME: "Handrail",
  GIT_COMMITTER_EMAIL: OUR_ADDRESS,
};
const MAX_SUBJECT_LENGTH = 72;

/** Makes an unsigned commit in the person's name or, if git does not know it, in ours. */
export function commitWork(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  return git.text(commitTree(tree, parents), { input: `${message}\n` }).catch((error: unknown) => {
    if (!(error instanceof GitError && error.code === "FAILED")) throw error;
    return commitPrivately(git, tree, parents, message);
  });
}

/** Makes an unsigned commit in our name. */
export function commitPrivately(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  return git.text(commitTree(tree, parents), { input: `${message}\n`, env: OUR_IDENTITY });
}

/** The first line of a task, cut to the length of a commit's subject. */
export function subjectOf(task: string): string {
  const [line = ""] = task.trim().split("\n", 1);
  const characters = [...line.replace(/\p{Cc}/gu, " ").trim()];
  const isLong = characters.length > MAX_SUBJECT_LENGTH;
  return isLong ? `${characters.slice(0, MAX_SUBJECT_LENGTH - 1).join("")}…` : characters.join("");
}

function commitTree(tree: string, parents: string[]): string[] {
  return ["commit-tree", "--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), tree];
}
