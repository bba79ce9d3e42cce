import { printable, visible } from "./printable.js";

const STYLES = { plain: 0, bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const DIFF_STYLES: [RegExp, Style][] = [
  [/^(diff |index |--- |\+\+\+ )/, "dim"],
  [/^@@/, "cyan"],
  [/^\+/, "green"],
  [/^-/, "red"],
];

const EDIT_LINES = 60;

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 100;
/** How long output must rest before the spinner shows. It waits longer to break a line of the model's. */
const QUIET_MS = { betweenLines: 400, inLine: 3000 };

/** How text is set off. */
export type Style = keyof typeof STYLES;

/** A line being edited, which stays below whatever else is printed. */
interface Pinned {
  draw(): void;
  erase(): void;
}

/** All that is printed goes through here, so no control sequence of a model or a tool reaches the terminal. */
export class Screen {
  /** Whether it is a terminal that can redraw. */
  readonly live: boolean;
  /** What the spinner says is going on, and the last lines that it printed. */
  activity: { description: string; tail(): string[] } | undefined;
  /** What the person has typed meanwhile, to show below the spinner. */
  typed: () => string[] = () => [];
  readonly #stream: NodeJS.WriteStream;
  readonly #coloured: boolean;
  #pinned: Pinned | undefined;
  #askedAbout: string | undefined;
  #inLine = false;
  #spinnerRows = 0;
  #quietSince = 0;

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
    this.live = Boolean(stream.isTTY) && process.env.TERM !== "dumb";
    this.#coloured = this.live && !process.env.NO_COLOR;
  }

  /** Prints a piece of streamed text. */
  write(text: string): void {
    if (text === "") return;
    this.#print(printable(text));
    this.#inLine = !text.endsWith("\n");
  }

  /** Ends the line that streamed text left open. */
  endLine(): void {
    if (this.#inLine) this.write("\n");
  }

  /** Prints whole lines. */
  line(text: string, style: Style = "plain"): void {
    this.verbatim(printable(text), style);
  }

  /** A line with nothing left out, for a command that the person is to judge. */
  verbatim(text: string, style: Style): void {
    this.endLine();
    const shown = visible(text);
    this.#print(
      this.#coloured && style !== "plain" ? `\x1b[${STYLES[style]}m${shown}\x1b[0m\n` : `${shown}\n`,
    );
  }

  /** Prints a unified diff in colour. */
  diff(patch: string, maxLines = Number.POSITIVE_INFINITY): void {
    const lines = patch.replace(/\n$/, "").split("\n");
    for (const line of lines.slice(0, maxLines))
      this.line(line, DIFF_STYLES.find(([start]) => start.test(line))?.[1]);
    if (lines.length > maxLines) this.line(`… and ${lines.length - maxLines} more lines`, "dim");
  }

  /** One file's diff, below a line that names the file. One that was just shown for approval is not repeated. */
  edit(patch: string, { asking = false } = {}): void {
    const maxLines = asking ? undefined : EDIT_LINES;
    if (asking || patch !== this.#askedAbout) this.diff(patch.replace(/^--- .*\n\+\+\+ .*\n/, ""), maxLines);
    this.#askedAbout = asking ? patch : undefined;
  }

  /** Keeps `pinned` as the last line until the returned function is called. */
  pin(pinned: Pinned): () => void {
    this.endLine();
    this.#hideSpinner();
    this.#pinned = pinned;
    pinned.draw();
    return () => {
      this.#pinned = undefined;
      this.#quietSince = now();
    };
  }

  /** Shows a spinner with the elapsed time whenever `work` prints nothing for a while. */
  async whileSpinning<T>(work: () => Promise<T>): Promise<T> {
    this.#quietSince = now();
    const timer = this.live ? setInterval(() => this.#spin(), FRAME_MS) : undefined;
    try {
      return await work();
    } finally {
      clearInterval(timer);
      this.#hideSpinner();
    }
  }

  #print(text: string): void {
    this.#hideSpinner();
    if (this.live) this.#pinned?.erase();
    this.#stream.write(text);
    if (this.live) this.#pinned?.draw();
    this.#quietSince = now();
  }

  #spin(): void {
    const elapsed = now() - this.#quietSince;
    const typed = this.typed();
    const betweenLines = typed.length > 0 ? 0 : QUIET_MS.betweenLines;
    const quiet = this.#inLine ? QUIET_MS.inLine : betweenLines;
    if (this.#pinned || (elapsed < quiet && this.#spinnerRows === 0)) return;
    this.endLine();
    const width = this.#stream.columns || 80;
    const frame = FRAMES[Math.floor(elapsed / FRAME_MS) % FRAMES.length];
    const rows = [
      `${frame} ${Math.floor(elapsed / 1000)}s ${this.activity?.description ?? ""}`,
      ...(this.activity?.tail() ?? []).map((line) => `  │ ${line.slice(0, width)}`),
      ...typed.map((line) => `» ${line.slice(3 - width)}`),
    ].slice(1 - Math.max(2, this.#stream.rows || 24));
    // Wrapping is off while they are drawn, so they take just the rows that are erased.
    this.#stream.write(`${this.#eraseSpinner()}\x1b[?7l${printable(rows.join("\n"))}\x1b[?7h`);
    this.#spinnerRows = rows.length;
  }

  #hideSpinner(): void {
    if (this.#spinnerRows > 0) this.#stream.write(this.#eraseSpinner());
    this.#spinnerRows = 0;
  }

  #eraseSpinner(): string {
    return `\r\x1b[K${"\x1b[A\x1b[K".repeat(Math.max(0, this.#spinnerRows - 1))}`;
  }
}

/** In milliseconds. The first use of `performance` loads nine modules, which the first prompt would wait for. */
function now(): number {
  return process.uptime() * 1000;
}
