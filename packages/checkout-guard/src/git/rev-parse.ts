import { relative } from "node:path/posix";
import { checkoutAt, commonDirOf, gitDirOf } from "../disk/checkouts.js";
import type { Disk } from "../disk/disk.js";
import type { Program } from "../model/scope.js";
import { ended, endedSomehow } from "../model/state.js";
import { UNKNOWN } from "../model/text.js";
import { pathVariable } from "./call.js";

const ANSWERS = new Map<string, (disk: Disk, top: string, cwd: string) => string | Promise<string>>([
  ["--show-toplevel", (_, top) => top],
  ["--show-cdup", (_, top, cwd) => relative(cwd, top).replace(/\.$/, "./")],
  ["--is-inside-work-tree", () => "true"],
  ["--git-dir", gitDirOf],
  ["--absolute-git-dir", gitDirOf],
  ["--git-common-dir", commonDirOf],
]);

/** `git rev-parse`, for the questions about where the checkout is. */
export const revParse: Program = async (args, state, { disk }) => {
  const questions = args.filter((arg) => !arg.startsWith("--path-format=") && arg !== "-q");
  const answer = questions.length === 1 ? ANSWERS.get(questions[0] ?? "") : undefined;
  const redirected = pathVariable(state, "GIT_DIR") ?? pathVariable(state, "GIT_WORK_TREE");
  if (!answer || redirected || state.cwd.includes(UNKNOWN)) return endedSomehow(state);
  const { path } = await disk.find(state.cwd);
  const top = await checkoutAt(disk, path);
  return top ? ended(state, "ok", `${await answer(disk, top, path)}\n`) : ended(state, "failed");
};
