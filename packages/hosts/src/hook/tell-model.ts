import { findOnPath, shellCommand } from "../install/shell-words.js";
import { addNotes, readNotes } from "./notes.js";
import { guardIn, type Session } from "./session.js";

const PATHS_SHOWN = 10;

/** Three lines on how to commit and undo, unless the model has them already. */
export async function introduce(session: Session, forgot: boolean): Promise<string | undefined> {
  const moment = session.notes.filter(({ type }) => type !== "told").length;
  if (!(await isFirstToTell(session, forgot ? `introduction ${moment}` : "introduction"))) return undefined;
  const { program, env = process.env } = session.options;
  const handrail = program && !(await findOnPath("handrail", env)) ? shellCommand(program) : "handrail";
  return [
    "Handrail records your edits here. The checkout may hold the person's own uncommitted work: do not commit, stash or discard it.",
    `To commit, run \`${handrail} commit -m MESSAGE\` in place of git commit: it takes your lines only. Its \`status\` and \`diff\` show them.`,
    `To take back your last turn, run \`${handrail} undo\`. Where you have Handrail's MCP tools, use those, with the id ${session.id}.`,
  ].join("\n");
}

/** Says which of the agent's turns were undone since it was last told. */
export async function reportUndone(session: Session, workspaces: string[]): Promise<string | undefined> {
  const lines: string[] = [];
  for (const workspace of workspaces) {
    const record = await guardIn(workspace, session).commitGuard();
    for (const { turn, at, paths } of await record.undone()) {
      if (!(await isFirstToTell(session, `undo of ${turn} at ${at}`))) continue;
      lines.push(`Handrail: your changes of turn ${turn} were undone, in ${workspace}: ${some(paths)}.`);
    }
  }
  if (lines.length === 0) return undefined;
  return [...lines, "Read these files again before you edit them, and redo nothing unasked."].join("\n");
}

/** A plugin and a project's hook get the same event at once. Only the one whose note comes first speaks. */
async function isFirstToTell(session: Session, what: string): Promise<boolean> {
  if (session.notes.some((note) => note.type === "told" && note.what === what)) return false;
  const by = Math.random();
  await addNotes(session, { type: "told", what, by });
  const first = (await readNotes(session)).find((note) => note.type === "told" && note.what === what);
  return first?.type !== "told" || first.by === by;
}

function some(paths: string[]): string {
  const shown = paths.slice(0, PATHS_SHOWN).map((path) => JSON.stringify(path));
  return shown.join(", ") + (paths.length > shown.length ? ` and ${paths.length - shown.length} more` : "");
}
