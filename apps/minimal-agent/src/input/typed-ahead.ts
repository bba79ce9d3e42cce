import { createInterface, type Interface } from "node:readline";
import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

const CTRL_D = "\x04";
/** A person who has rested this long in the middle of a line is no longer waited for. */
const RESTING_MS = 2000;

/** What the person types while no prompt is shown. A line editor that draws nothing takes it, so Backspace works. */
export class TypedAhead {
  #input = new PassThrough();
  #editor = this.#newEditor();
  #lines: string[] = [];
  #lastKeyAt = 0;

  constructor(private readonly onSuspend: () => void) {}

  /** The finished lines and the unfinished one, to show. */
  get shown(): string[] {
    return [...this.#lines, this.#editor.line].filter((line) => line.trim() !== "" && line !== CTRL_D);
  }

  type(keys: string): void {
    for (const key of keys.replaceAll("\t", "")) {
      if (key === CTRL_D && this.#editor.line === "") this.#lines.push(CTRL_D);
      // An event reaches the editor at once, where a write may wait.
      else this.#input.emit("data", key);
      this.#lastKeyAt = performance.now();
    }
  }

  /** Takes the keys for the next prompt: the first finished line, or else the unfinished one. */
  takeKeys(): string {
    const first = this.#lines.shift();
    if (first !== undefined) return first === CTRL_D ? first : `${first}\n`;
    const { line } = this.#editor;
    this.clear();
    return line;
  }

  /** Takes the finished lines that are `wanted`, once the person has ended the line that they are busy with. */
  async takeLines(wanted: (line: string) => boolean): Promise<string[]> {
    while (this.#editor.line !== "" && performance.now() - this.#lastKeyAt < RESTING_MS) await sleep(50);
    const taken = this.#lines.filter((line) => line !== CTRL_D && line.trim() !== "" && wanted(line));
    this.#lines = this.#lines.filter((line) => !taken.includes(line));
    return taken;
  }

  clear(): void {
    this.#lines = [];
    this.#editor.close();
    this.#input = new PassThrough();
    this.#editor = this.#newEditor();
  }

  #newEditor(): Interface {
    return createInterface({ input: this.#input, terminal: true, historySize: 0 })
      .on("line", (line) => this.#lines.push(line))
      .on("SIGTSTP", () => this.onSuspend());
  }
}
