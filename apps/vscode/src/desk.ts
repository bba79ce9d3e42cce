import { inert } from "@handrail/basics";
import { GitCommitGuard } from "@handrail/commit-guard";
import { type Desk, findWorkspace } from "@handrail/review";
import { window } from "vscode";

/** The checkout around a folder, if Handrail records an agent there. It runs no git, and writes nothing. */
export async function deskAt(folder: string): Promise<Desk | undefined> {
  const workspace = await findWorkspace(folder);
  if (workspace === null) return undefined;
  const guard = new GitCommitGuard(workspace);
  if (!(await guard.isRecorded())) return undefined;
  return { guard, workspace, by: "person", prefix: "handrail ", confirm };
}

/** Asks in a dialog, whose one button is the question's verb. */
export async function confirm(lines: string[], question: string): Promise<boolean> {
  const detail = inert(lines.join("\n"));
  return (
    (await window.showWarningMessage(question, { modal: true, detail }, question.replace("?", ""))) !==
    undefined
  );
}

/** Text for a notification or a list, in which the editor would make links of `[a](b)` and icons of `$(a)`. */
export function plain(text: string): string {
  return inert(text).replace(/([\]$])\(/g, "$1\u200b(");
}
