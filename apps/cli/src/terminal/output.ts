import { inert as escapeControls } from "@handrail/basics";
import { type Line, patchLines, type Style } from "@handrail/review";

export { listing } from "@handrail/review";

const STYLES: Record<Style, number> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

/** The option of every command that reports. */
export interface JsonOption {
  json?: boolean;
}

/** Text that a terminal shows and does not obey. File names and commands come from an agent. */
export function inert(text: string): string {
  const lines = text.split("\r\n");
  return lines.map((line) => escapeControls(line, (code) => `\\u{${code.toString(16)}}`)).join("\r\n");
}

/** Writes to stdout as it is. */
export function write(data: string | Uint8Array): void {
  outliveReader(process.stdout).write(data);
}

/** A reader that has had enough, such as `head`, or a closed terminal must not stop a commit half way. */
function outliveReader(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  if (stream.listenerCount("error") > 0) return stream;
  return stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "EIO") throw error;
  });
}

/** A command's result as text: `data` for a program, or `lines` for a person. */
export function format({ json }: JsonOption, data: unknown, lines: string[]): string {
  return json ? `${JSON.stringify(data)}\n` : lines.map((line) => `${inert(line)}\n`).join("");
}

/** Prints a command's result. */
export function report(options: JsonOption, data: unknown, lines: string[]): void {
  write(format(options, data, lines));
}

/** Prints lines that are not the result, on stderr. */
export function note(lines: string[]): void {
  for (const line of lines) outliveReader(process.stderr).write(`${inert(line)}\n`);
}

/** Prints a remark on stderr under our name, since it may stand among another program's output. */
export function warn(message: string): void {
  note([`handrail: ${message}`]);
}

/** Prints a patch: as it is into a pipe or file, and harmless and in colour on a terminal. */
export function showPatch(patch: string): void {
  if (process.stdout.isTTY) showLines(patchLines(patch));
  else write(patch);
}

/** Prints lines, in colour on a terminal that takes it. */
export function showLines(lines: readonly Line[], stream: NodeJS.WriteStream = process.stdout): void {
  const coloured = stream.isTTY && stream.hasColors();
  const paint = ({ text, style }: Line): string =>
    coloured && style ? `\x1b[${STYLES[style]}m${inert(text)}\x1b[0m\n` : `${inert(text)}\n`;
  outliveReader(stream).write(lines.map(paint).join(""));
}
