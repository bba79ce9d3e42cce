import { stat } from "node:fs/promises";

const REASONS: Record<string, string> = {
  ENOENT:
    "the program, or the interpreter that its first line names, was not found. Check its name and PATH.",
  EACCES: "it is not an executable file. Check its permissions.",
  E2BIG: "its arguments and environment are too long. Pass large text on stdin or in a file.",
};

/** Says why a program did not start. The system reports a missing folder just as it does a missing program. */
export async function explainSpawnError(
  cause: NodeJS.ErrnoException,
  file: string,
  cwd: string | undefined,
): Promise<NodeJS.ErrnoException> {
  const hasFolder = await stat(cwd || ".").then(
    // A folder that was deleted under us can still be looked at, but has no name.
    (found) => found.isDirectory() && (Boolean(cwd) || found.nlink > 0),
    () => false,
  );
  const reason = hasFolder
    ? (REASONS[cause.code ?? ""] ?? cause.message)
    : `there is no folder ${cwd ? `${cwd} ` : ""}to run it in.`;
  const error = new Error(`Could not start ${file} (${cause.code}): ${reason}`, { cause });
  return Object.assign(error, { code: cause.code });
}

/** The error behind a launcher's complaint. It exits 127 for a missing program and 126 for one that cannot run. */
export function launcherError(complaint: string, exitCode: number | null): NodeJS.ErrnoException {
  return Object.assign(new Error(complaint.trim()), { code: exitCode === 127 ? "ENOENT" : "EACCES" });
}
