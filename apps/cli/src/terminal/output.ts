import { inert as escapeControls } from "@handrail/basics";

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

/** A heading with one path a line, or nothing if there are no paths. */
export function listing(heading: string, paths: readonly string[] = []): string[] {
  const show = (path: string): string => (/[\n\t]|\p{Cs}/u.test(path) ? JSON.stringify(path) : path);
  return paths.length === 0 ? [] : [heading, ...paths.map((path) => `  ${show(path)}`)];
}

/** Prints a patch: as it is into a pipe or file, and harmless on a terminal. */
export function showPatch(patch: string): void {
  write(process.stdout.isTTY ? inert(patch) : patch);
}
