import { dirname, join } from "node:path";
import { messageOf, realPath } from "@handrail/basics";
import * as review from "@handrail/review";
import { CancellationError, commands, type Disposable, window, workspace } from "vscode";
import { confirm, deskAt, plain } from "./desk.js";
import { patchViewer, showPatch } from "./patch.js";

/** A link in a hover names a file and a turn. From the palette, it is the file in front. */
interface Target {
  path?: string;
  turn?: number;
}

type Outcome = review.Answer<{ status?: string }>;
type Action = (desk: review.Desk, target: Target) => Promise<Outcome | undefined>;

const ACTIONS: Record<string, Action> = {
  async diff(desk, { turn }) {
    const { patch, lines } = await review.diff(desk, { all: true, turns: turn ? [turn] : undefined });
    await showPatch(desk.workspace, [review.textOf(lines), patch].filter(Boolean).join("\n\n"));
    return undefined;
  },
  commit(desk, { turn }) {
    const selection = { all: true, turns: turn ? [turn] : undefined };
    return pastConflicts((skipConflicts) =>
      review.commit(desk, { ...selection, skipConflicts, message: askMessage }),
    );
  },
  async undo(desk, { turn }) {
    const turns = [await chooseTurn(desk, "undo", turn)];
    return pastConflicts((skipConflicts) => review.undo(desk, { turns, skipConflicts }));
  },
  async redo(desk) {
    const turns = [await chooseTurn(desk, "redo")];
    return pastConflicts((skipConflicts) => review.redo(desk, { turns, skipConflicts }));
  },
  async disown(desk, { path }) {
    if (path === undefined) throw new Error("Open the file first.");
    return review.assign(desk, "disown", [path]);
  },
};

/** Registers the commands. The editor belongs to no one agent, so they take every agent's work. */
export function offerCommands(onDone: () => void): Disposable[] {
  const offers = Object.entries(ACTIONS).map(([name, action]) =>
    commands.registerCommand(`handrail.${name}`, (target: Target = {}) =>
      run(action, target).finally(onDone),
    ),
  );
  return [...offers, patchViewer()];
}

async function run(action: Action, target: Target): Promise<void> {
  try {
    const front = window.activeTextEditor?.document.uri;
    const path = target.path ?? (front?.scheme === "file" ? await realPath(front.fsPath) : undefined);
    const folder = path ? dirname(path) : await folderInFront();
    const desk = folder && (await deskAt(folder));
    if (!desk) throw new Error("Handrail records no agent here. `handrail install` sets that up.");
    const answer = await action(desk, { ...target, path });
    if (!answer) return;
    const text = plain(review.textOf(answer.lines));
    void (answer.failed ? window.showWarningMessage(text) : window.showInformationMessage(text));
  } catch (error) {
    if (!(error instanceof CancellationError)) void window.showErrorMessage(plain(messageOf(error)));
  }
}

async function folderInFront(): Promise<string | undefined> {
  const shownPatch = window.activeTextEditor?.document.uri;
  if (shownPatch?.scheme === "handrail") return shownPatch.query;
  const [only, ...more] = workspace.workspaceFolders ?? [];
  return (more.length > 0 ? await window.showWorkspaceFolderPick() : only)?.uri.fsPath;
}

async function pastConflicts(
  attempt: (skipConflicts: boolean) => Promise<Outcome>,
): Promise<Outcome | undefined> {
  const answer = await attempt(false);
  if (answer.data.status !== "conflict") return answer;
  return (await confirm([review.textOf(answer.lines)], "Skip the conflicts?")) ? attempt(true) : undefined;
}

async function askMessage({ paths }: review.Draft): Promise<string> {
  if (paths.length === 0) throw new Error("Nothing to commit: the agent has no uncommitted changes.");
  const message = await window.showInputBox({
    title: plain(`Commit the agent's lines in ${review.pathList(paths, 3)}`),
    placeHolder: "Message",
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() === "" ? "A commit needs a message." : undefined),
  });
  if (message === undefined) throw new CancellationError();
  return message;
}

async function chooseTurn(desk: review.Desk, verb: "undo" | "redo", given?: number): Promise<number> {
  const history = await desk.guard.history({ all: true });
  const open = history.filter(
    ({ state }) => state === "partly-undone" || (state === "undone") === (verb === "redo"),
  );
  if (open.length === 0) throw new Error(`Nothing to ${verb}.`);
  const items = open.map((turn) => {
    const [heading, ...rest] = review.wordTurn(turn).map(({ text }) => plain(text.trim()));
    return { turn, label: heading ?? "", detail: rest.join(" · ") };
  });
  const chosen =
    items.find(({ turn }) => turn.turn === given) ??
    (await window.showQuickPick(items, { title: `The turn to ${verb}`, matchOnDetail: true }));
  if (!chosen) throw new CancellationError();

  // The next save of such a file would put back what this changes.
  const edited = workspace.textDocuments.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
  const unsaved = await Promise.all(edited.map(({ uri }) => realPath(uri.fsPath)));
  const inTheWay = chosen.turn.paths.filter((path) => unsaved.includes(join(desk.workspace, path)));
  if (inTheWay.length > 0) throw new Error(`Save ${review.pathList(inTheWay)} first. No file was changed.`);
  return chosen.turn.turn;
}
