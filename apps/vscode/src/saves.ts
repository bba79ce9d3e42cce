import { readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, realPath } from "@handrail/basics";
import { GitCommitGuard } from "@handrail/commit-guard";
import { type Disposable, type Uri, window, workspace } from "vscode";
import { plain } from "./desk.js";

interface Saving {
  waitUntil(work: Promise<void>): void;
}

/** Tells commit-guard of each save. It knows which of them were a hooked agent's, and where nothing is recorded. */
export function reportSaves(onReported: () => void): Disposable[] {
  const formers = new Map<string, Buffer | undefined>();

  const before = (uri: Uri, event: Saving): void => {
    if (uri.scheme !== "file") return;
    // Without the former content, as for a new file, all that changed there is the person's.
    const reading = readFile(uri.fsPath).catch(() => undefined);
    event.waitUntil(reading.then((former) => void formers.set(uri.fsPath, former)));
  };

  const after = async ({ uri }: { uri: Uri }): Promise<void> => {
    if (uri.scheme !== "file") return;
    const former = formers.get(uri.fsPath);
    formers.delete(uri.fsPath);
    try {
      const path = await realPath(uri.fsPath);
      const { status } = await new GitCommitGuard(dirname(path)).saved(path, undefined, { former });
      if (status === "recorded") onReported();
    } catch (error) {
      void window.showWarningMessage(
        plain(`Handrail could not note that you saved ${uri.fsPath}. ${messageOf(error)}`),
      );
    }
  };

  return [
    workspace.onWillSaveTextDocument((event) => before(event.document.uri, event)),
    workspace.onWillSaveNotebookDocument((event) => before(event.notebook.uri, event)),
    workspace.onDidSaveTextDocument(after),
    workspace.onDidSaveNotebookDocument(after),
  ];
}
