import { dirname } from "node:path";
import { findCheckout, messageOf, realPath } from "@handrail/basics";
import type { BlameRange } from "@handrail/commit-guard";
import { count } from "@handrail/review";
import {
  DecorationRangeBehavior,
  type Disposable,
  OverviewRulerLane,
  RelativePattern,
  type TextEditor,
  type TextEditorDecorationType,
  ThemeColor,
  Uri,
  window,
  workspace,
} from "vscode";
import { deskAt } from "./desk.js";
import { hoverFor } from "./hover.js";

const MARKS = { agent: "charts.green", presumed: "charts.yellow", unclaimed: "descriptionForeground" };
/** In the git directory, what changes when an owner does. */
const OWNER_FILES = "{index,HEAD,handrail/**/*.jsonl}";
const QUIET_MS = 300;

/** Marks the lines that are not the person's, in each visible editor. */
export class Gutter implements Disposable {
  readonly #marks = new Map<string, TextEditorDecorationType>();
  readonly #watchers = new Map<string, Disposable>();
  readonly #status = window.createStatusBarItem("handrail");
  readonly #listeners: Disposable[];
  #timer: NodeJS.Timeout | undefined;
  #drawing = Promise.resolve();

  constructor(extension: Uri) {
    for (const [name, colour] of Object.entries(MARKS)) {
      const mark = window.createTextEditorDecorationType({
        gutterIconPath: Uri.joinPath(extension, "media", `${name}.svg`),
        gutterIconSize: "contain",
        overviewRulerColor: new ThemeColor(colour),
        overviewRulerLane: OverviewRulerLane.Left,
        rangeBehavior: DecorationRangeBehavior.ClosedClosed,
      });
      this.#marks.set(name, mark);
    }
    this.#status.name = "Handrail";
    this.#status.command = "handrail.diff";
    const refresh = (): void => this.refresh();
    this.#listeners = [
      window.onDidChangeVisibleTextEditors(refresh),
      window.onDidChangeActiveTextEditor(refresh),
      window.onDidChangeWindowState(({ focused }) => focused && refresh()),
      workspace.onDidChangeTextDocument(
        ({ document }) => document.uri.scheme === "file" && !document.isDirty && refresh(),
      ),
    ];
    refresh();
  }

  /** Draws again soon, one editor at a time. */
  refresh(): void {
    this.#timer ??= setTimeout(() => {
      this.#drawing = this.#drawing.then(async () => {
        this.#timer = undefined;
        if (window.activeTextEditor?.document.uri.scheme !== "file") this.#status.hide();
        for (const editor of window.visibleTextEditors)
          await this.#draw(editor).catch((error) =>
            this.#say(editor, "$(warning) Handrail", messageOf(error)),
          );
      });
    }, QUIET_MS);
  }

  dispose(): void {
    clearTimeout(this.#timer);
    for (const each of [
      ...this.#listeners,
      ...this.#marks.values(),
      ...this.#watchers.values(),
      this.#status,
    ])
      each.dispose();
  }

  async #draw(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const { version } = document;
    // Owners are known for the file on disk. Until the next save, the editor moves the marks with the text.
    if (document.uri.scheme !== "file" || document.isDirty) return;
    const path = await realPath(document.uri.fsPath);
    await this.#watch(dirname(path));
    const desk = await deskAt(dirname(path));
    const ranges = (await desk?.guard.blame(path)) ?? [];
    if (document.version !== version) return;

    for (const [name, mark] of this.#marks) {
      const marked = ranges.filter((range) => (range.presumed ? "presumed" : range.owner) === name);
      const options = marked.flatMap((range) => {
        const hoverMessage = hoverFor(range, path);
        const shown = linesOf(range).filter((line) => line < document.lineCount);
        return shown.map((line) => ({ range: document.lineAt(line).range, hoverMessage }));
      });
      editor.setDecorations(mark, options);
    }
    const lines = ranges.filter(({ owner }) => owner === "agent").flatMap(linesOf);
    this.#say(editor, desk && `$(shield) ${count(lines.length, "agent line")}`, "Show the agent's changes");
  }

  #say(editor: TextEditor, text: string | undefined, tooltip: string): void {
    if (editor !== window.activeTextEditor) return;
    Object.assign(this.#status, { text: text ?? "", tooltip });
    if (text) this.#status.show();
    else this.#status.hide();
  }

  async #watch(folder: string): Promise<void> {
    const gitDir = (await findCheckout(folder))?.gitDir;
    if (gitDir === undefined || this.#watchers.has(gitDir)) return;
    const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.file(gitDir), OWNER_FILES));
    watcher.onDidCreate(() => this.refresh());
    watcher.onDidChange(() => this.refresh());
    this.#watchers.set(gitDir, watcher);
  }
}

/** The editor counts lines from 0. */
function linesOf({ start, end }: BlameRange): number[] {
  return Array.from({ length: end - start + 1 }, (_, index) => start - 1 + index);
}
