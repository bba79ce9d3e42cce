import { count } from "../../wording.js";
import type { Location } from "./workspace.js";

/** The lines of each file that the model has been shown or has written, so that a rewrite drops no others. */
export class SeenLines {
  readonly #byPath = new Map<string, Set<string>>();

  constructor(private readonly redact: (text: string) => string) {}

  add({ path }: Location, lines: readonly string[]): void {
    const seen = this.#byPath.get(path) ?? new Set();
    for (const line of lines) seen.add(line);
    this.#byPath.set(path, seen);
  }

  /** After an edit, the model knows the lines that it made, and no more of the rest than before. */
  addEdit(file: Location, before: string, after: string): void {
    if (this.#byPath.has(file.path)) this.add(file, linesOnlyIn(after, before));
  }

  /** Those of `paths` that the model has read or written. */
  known(paths: readonly string[]): string[] {
    return paths.filter((path) => this.#byPath.has(path));
  }

  /** For files that the model's own command changed: what is new in them is not the person's. */
  forget(paths: readonly string[]): void {
    for (const path of paths) this.#byPath.delete(path);
  }

  /** Throws if the rewrite would drop a line that holds a key, or one that the model missed in a file that it knows. */
  checkRewrite({ path }: Location, before: string, after: string): void {
    const dropped = linesOnlyIn(before, after);
    if (dropped.some((line) => this.redact(line) !== line)) {
      throw new Error(
        `${path} holds a key, which this would overwrite, so nothing was written. You see it as [redacted]. Use edit_file on the text around it.`,
      );
    }
    const seen = this.#byPath.get(path);
    const unseen = seen ? dropped.filter((line) => line.trim() !== "" && !seen.has(line)) : [];
    if (unseen[0] === undefined) return;
    throw new Error(
      `This would drop ${count(unseen.length, "line")} of ${path} that you have not seen, so nothing was written. The first is line ${linesOf(before).indexOf(unseen[0]) + 1}. The file has changed since you read it, or you read only a part. Read it again, or use edit_file.`,
    );
  }
}

/** The lines of `text`, without their endings. */
export function linesOf(text: string): string[] {
  return text.split(/\r?\n/);
}

function linesOnlyIn(text: string, other: string): string[] {
  const others = new Set(linesOf(other));
  return linesOf(text).filter((line) => !others.has(line));
}
