import { clearScreenDown, createInterface, type Interface, moveCursor } from "node:readline";
import { PassThrough } from "node:stream";
import type { Screen } from "../screen/screen.js";
import type { Completion } from "./complete.js";
import { MARK_PASTES, Pastes } from "./paste.js";
import { TypedAhead } from "./typed-ahead.js";

const CTRL_C = "\x03";

interface Aids {
  /** Earlier prompts, the latest first. */
  history: Promise<string[]>;
  complete(line: string): Promise<Completion>;
  /** Told of each prompt and message that the person enters. */
  onPrompt(line: string): void;
}

/** The person's keys, from the first prompt to the last. What they type during a turn waits until it is taken. */
export class Keyboard {
  interruptedTwice = false;
  readonly #screen: Screen;
  readonly #pastes = new Pastes();
  readonly #closed = new AbortController();
  readonly #aids: Aids;
  readonly #history: string[] = [];
  readonly #typedAhead = new TypedAhead(() => this.#suspend());
  #interrupt = new AbortController();
  #lastKeyInterrupted = false;
  #editor: PassThrough | undefined;

  constructor(screen: Screen, stop: AbortSignal, aids: Aids) {
    this.#screen = screen;
    this.#aids = aids;
    screen.typed = () => this.#typedAhead.shown;
    this.#setRaw(true);
    void aids.history.then((prompts) => this.#listen(prompts));
    process.stdin.on("end", () => this.close()).on("error", () => this.close());
    // Without raw mode Ctrl-C comes as a signal, and here it must not end the process.
    process.removeAllListeners("SIGINT").on("SIGINT", () => this.#receive(CTRL_C));
    stop.addEventListener("abort", () => this.close());
  }

  /** A signal that aborts at the next Ctrl-C. */
  nextInterrupt(): AbortSignal {
    return AbortSignal.any([this.#interrupt.signal, this.#closed.signal]);
  }

  /** The next prompt, or undefined when the person leaves. */
  async prompt(): Promise<string | undefined> {
    while (!this.#closed.signal.aborted) {
      const signal = this.nextInterrupt();
      const reading = this.ask("> ", signal, this.#history);
      this.#type(this.#typedAhead.takeKeys());
      const line = await reading;
      if (line) this.#aids.onPrompt(line);
      if (line !== undefined || !signal.aborted) return line;
      if (!this.#closed.signal.aborted) this.#screen.line("Press Ctrl-C again, or Ctrl-D, to exit.", "dim");
    }
    return undefined;
  }

  /** Takes the `wanted` lines that were entered during a turn, and shows that they have gone. */
  async takeLines(wanted: (line: string) => boolean): Promise<string[]> {
    return (await this.#typedAhead.takeLines(wanted)).map((line) => {
      const text = this.#pastes.expand(line);
      this.#screen.line(`» ${line}`, "bold");
      this.#history.unshift(line);
      this.#aids.onPrompt(text);
      return text;
    });
  }

  /** Reads one line, or undefined after Ctrl-D or `signal`. Keys typed earlier never answer it. */
  async ask(prompt: string, signal: AbortSignal, history: string[] = []): Promise<string | undefined> {
    if (signal.aborted) return undefined;
    const input = new PassThrough();
    const terminal = this.#screen.live;
    const editor = createInterface({
      input,
      output: process.stdout,
      terminal,
      prompt,
      history,
      historySize: Number.MAX_SAFE_INTEGER,
      completer: (start: string, done: (error: null, result: Completion) => void) =>
        // If the agent could not start, that is reported elsewhere.
        this.#aids.complete(start).then(
          (result) => done(null, result),
          () => done(null, [[], start]),
        ),
      signal,
    });
    const line = new Promise<string | undefined>((resolve) =>
      editor.on("line", resolve).on("close", () => resolve(undefined)),
    );
    editor.on("SIGTSTP", () => {
      this.#suspend();
      draw(editor);
    });
    this.#editor = input;
    const release = this.#screen.pin({ draw: () => draw(editor), erase: () => erase(editor) });

    const text = await line;
    this.#editor = undefined;
    editor.close();
    if (text === undefined) process.stdout.write("\n");
    release();
    return text && this.#pastes.expand(text);
  }

  /** Gives the terminal back as it was. */
  close(): void {
    if (this.#closed.signal.aborted) return;
    this.#closed.abort();
    this.#setRaw(false);
    process.stdin.pause();
  }

  /** Until now the keys have waited in the terminal, so even a first Up finds the earlier prompts. */
  #listen(earlier: string[]): void {
    if (this.#closed.signal.aborted) return;
    this.#history.push(...earlier.map((prompt) => this.#pastes.label(prompt)));
    process.stdin
      .setEncoding("utf8")
      .on("data", (chunk: string) => this.#receive(this.#pastes.collapse(chunk)));
  }

  #receive(keys: string): void {
    for (const part of keys.split(new RegExp(`(${CTRL_C})`)).filter(Boolean)) {
      if (part === CTRL_C) this.#onInterrupt();
      else this.#type(part);
      this.#lastKeyInterrupted = part === CTRL_C;
    }
  }

  #onInterrupt(): void {
    this.#typedAhead.clear();
    this.#editor = undefined;
    this.#interrupt.abort();
    this.#interrupt = new AbortController();
    if (!this.#lastKeyInterrupted) return;
    this.interruptedTwice = true;
    this.close();
  }

  /** The editor gets keys up to the end of its line, and the rest wait. */
  #type(keys: string): void {
    const [line = ""] = (this.#editor && /^[^\r\n]*(\r\n?|\n)?/.exec(keys)) ?? [];
    this.#typedAhead.type(keys.slice(line.length));
    // Given several characters at once, the editor puts them at the end of the line and not at the cursor.
    for (const key of line) this.#editor?.write(key);
    if (/[\r\n]/.test(line)) this.#editor = undefined;
  }

  /** Ctrl-Z stops the whole job, as the terminal would: under `npm start` we are not its only process. */
  #suspend(): void {
    if (process.platform === "win32") return;
    this.#setRaw(false);
    process.kill(0, "SIGTSTP");
    this.#setRaw(true);
  }

  #setRaw(raw: boolean): void {
    if (!this.#screen.live) return;
    process.stdin.setRawMode(raw);
    process.stdout.write(raw ? MARK_PASTES.on : MARK_PASTES.off);
  }
}

/** The editor moves up to where its first row was before it draws, so it is given those rows. */
function draw(editor: Interface): void {
  process.stdout.write("\n".repeat(editor.getCursorPos().rows));
  editor.prompt(true);
}

function erase(editor: Interface): void {
  const { rows, cols } = editor.getCursorPos();
  moveCursor(process.stdout, -cols, -rows);
  clearScreenDown(process.stdout);
}
