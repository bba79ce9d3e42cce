import { type Disposable, EventEmitter, Uri, window, workspace } from "vscode";

const patches = new Map<string, string>();
const changed = new EventEmitter<Uri>();

/** Serves the read-only tabs of {@link showPatch}. */
export function patchViewer(): Disposable {
  return workspace.registerTextDocumentContentProvider("handrail", {
    onDidChange: changed.event,
    provideTextDocumentContent: ({ query }) => patches.get(query),
  });
}

/** Shows a patch in its checkout's one tab. */
export async function showPatch(checkout: string, patch: string): Promise<void> {
  const uri = Uri.from({ scheme: "handrail", path: "agent.diff", query: checkout });
  patches.set(checkout, patch);
  changed.fire(uri);
  await window.showTextDocument(uri);
}
